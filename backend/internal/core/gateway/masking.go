package gateway

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"runboard/backend/api"
)

const (
	// maskingWait is how long after a start calls and agents wait for the keychain.
	maskingWait = 3 * time.Second
	// keychainRetry is the pause between looks at a keychain that could not be read.
	keychainRetry = 2 * time.Second
)

// startMasking reads the stored secrets, so that they are masked. An app that
// starts at login may find the keychain absent or locked. It then keeps looking,
// without bringing up a dialog, and so does each call before it runs.
func (g *Gateway) startMasking() {
	ctx, stop := context.WithCancel(context.Background())
	g.stopMasking = stop
	stopWaiting := sync.OnceFunc(func() { close(g.masked) })
	g.Masker.SetSource(func() {
		<-g.masked
		g.vault.CatchUp()
	})
	if !g.Projects.Live {
		stopWaiting()
		return
	}
	time.AfterFunc(maskingWait, stopWaiting)
	go func() {
		err := g.vault.MaskAll()
		stopWaiting()
		if err != nil {
			slog.Warn("read the secrets to mask them", "error", err)
			g.awaitKeychain(ctx)
		}
	}()
}

func (g *Gateway) awaitKeychain(ctx context.Context) {
	for retry := time.Tick(keychainRetry); ; {
		select {
		case <-ctx.Done():
			return
		case <-retry:
		}
		if g.vault.CatchUp() {
			g.resumeAfterKeychain()
			return
		}
	}
}

// resumeAfterKeychain reconnects the servers that had given up for want of it.
func (g *Gateway) resumeAfterKeychain() {
	for _, s := range g.all() {
		s.reconnect(func(_ instanceKey, running *instance) bool {
			fault := running.Status().Fault
			return fault != nil && fault.Final && fault.Remedy.Kind == api.RemedyReconnect
		})
	}
}

// maskValuesOf hides the tokens that an entry holds or refers to, as soon as it
// is read. They are just as secret while the entry is off or waits for
// acceptance. The choices of its prompts are in its file for all to read.
func (s *servers) maskValuesOf(k *known) {
	for _, use := range k.outline.Uses {
		for _, choice := range use.Options {
			s.Masker.Exempt(choice)
		}
	}
	for _, value := range k.outline.Hidden {
		s.Masker.Add(value)
	}
}
