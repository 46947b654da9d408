package core

import (
	"context"

	"runboard/backend/internal/core/confinement"
	"runboard/backend/internal/sandbox"
)

// letOut hands the gate a command that wants to leave the sandbox. The sandbox is made before the gate, but no run starts before both exist.
func (c *Core) letOut(ctx context.Context, run *confinement.Run, call *sandbox.Call) sandbox.Answer {
	return c.Gate.LetOut(ctx, run, call)
}
