package treekill

import (
	"os"

	"runboard/backend/internal/proctable"
)

// askToEnd can only kill, since Windows has no signal that asks a console program to end.
func askToEnd(members []proctable.Entry) { kill(members) }

func kill(members []proctable.Entry) {
	for _, member := range members {
		if process, err := os.FindProcess(member.PID); err == nil {
			_ = process.Kill() // It may have just ended.
			_ = process.Release()
		}
	}
}
