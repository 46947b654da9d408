package board

import (
	"testing"

	"runboard/backend/api"
)

func TestHistoryHoldsNoProcessID(t *testing.T) {
	p := newProject(t, places[0].path, ticket("a", "Doing", ""))
	card := p.edit("a", Edit{}, Event{Kind: api.TimelineNote, Actor: "owner (command line, from zsh, pid 4242)", Summary: "Handed over"})
	equal(t, p.History(card)[0].Actor, "owner (command line, from zsh)")
}

func TestHistoryOfAnUnusualIDStaysWhereItWas(t *testing.T) {
	p := newProject(t, places[0].path, ticket("日本/語", "Doing", ""))
	equal(t, p.card("日本/語").historyPath()[:len(historyDir+"/card-")], historyDir+"/card-")
}
