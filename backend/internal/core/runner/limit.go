package runner

import (
	"context"
	"errors"
	"time"
)

var errTimedOut = errors.New("timed out")

// withTimeLimit ends a context with errTimedOut once the app has been awake for limit. Zero is no limit.
//
// A plain deadline would pass while the app is suspended, and on waking would race
// with the news that the run ended long ago. So the time is counted in short steps,
// of which a suspension uses up only one. A step does not count if the run is held
// at its end, which it is while it waits for the owner.
func withTimeLimit(ctx context.Context, limit time.Duration, held func() bool) (context.Context, context.CancelFunc) {
	const (
		longestStep = time.Second
		// A step that ends this late may have been suspended, and one more lets the news arrive.
		suspiciouslyLate = 100 * time.Millisecond
	)
	if limit <= 0 {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	steps := (limit + longestStep - 1) / longestStep
	step := limit / steps
	sleep := func(pause time.Duration) (late time.Duration) {
		began := time.Now()
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
		return time.Since(began) - pause
	}
	go func() {
		var late time.Duration
		for steps > 0 && ctx.Err() == nil {
			late = sleep(step)
			if !held() {
				steps--
			}
		}
		if late > suspiciouslyLate {
			sleep(longestStep)
		}
		cancel(errTimedOut)
	}()
	return ctx, func() { cancel(nil) }
}
