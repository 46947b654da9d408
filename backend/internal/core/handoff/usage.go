package handoff

import (
	"cmp"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/store"
)

// noteContext takes how full the model's context is, and the cost so far. An update with no cost leaves the last one.
func (c *conversation) noteContext(update *acp.SessionUsageUpdate) {
	before := c.snapshot().Usage
	usage := before
	usage.ContextUsed, usage.ContextSize = max(update.Used, 0), max(update.Size, 0)
	if cost := update.Cost; cost != nil && cost.Amount > 0 {
		usage.Cost, usage.Currency = cost.Amount, c.clip(cost.Currency, 8)
	}
	if usage != before {
		c.change(func(r *store.Conversation) {
			r.Usage.ContextUsed, r.Usage.ContextSize, r.Usage.Cost, r.Usage.Currency = usage.ContextUsed, usage.ContextSize, usage.Cost, usage.Currency
		})
	}
}

// addTokens counts a turn's tokens. What was written to the model's cache was input too.
func addTokens(r *store.Conversation, turn *acp.Usage) {
	if turn == nil {
		return
	}
	count := func(tokens *int64) int64 { return max(*cmp.Or(tokens, new(int64)), 0) }
	r.Usage.InputTokens += count(&turn.InputTokens) + count(turn.CachedWriteTokens)
	r.Usage.OutputTokens += count(&turn.OutputTokens)
	r.Usage.CachedTokens += count(turn.CachedReadTokens)
}
