package host

import "runboard/backend/core/kanban"

func (h *Host) wireBoard() *kanban.Kanban {
	boards := kanban.New(h.Gate)
	boards.Register(h.Router)
	h.Exec.AddCardTools(boards)
	return boards
}
