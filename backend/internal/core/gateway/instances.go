package gateway

import (
	"sync/atomic"
	"time"

	"runboard/backend/api"
	"runboard/backend/hub"
	"runboard/backend/mcpconfig"
)

// idleLifetime is how long a worktree's own server outlives its last call.
const idleLifetime = 10 * time.Minute

// instanceKey names a server in a working tree.
type instanceKey struct{ name, root string }

// instance is a started server. A stopped one is kept until it has ended, so that its successor can wait for it.
type instance struct {
	*hub.Server
	fingerprint string
	stopped     bool
	// target is what it last connected to.
	target atomic.Pointer[hub.Target]
}

// lease counts those who use a server in a working tree.
type lease struct {
	users, forwards int
	linger          time.Duration
	expiry          *time.Timer
}

// fingerprint changes when a server has to reconnect.
func fingerprint(k *known) string {
	spec := k.outline.Spec
	spec.AllowedTools, spec.DisallowedTools, spec.TimeoutMS = nil, nil, 0
	return hashOf(spec, k.outline.Digest)
}

// keyFor gives a worktree its own server only if the entry depends on the tree.
func (s *servers) keyFor(k *known, root string) instanceKey {
	if !k.outline.PerTree {
		root = s.project.Root
	}
	return instanceKey{k.Name, root}
}

// reconcile starts and stops servers to match the list. It needs the state lock, and waits for nothing.
func (s *servers) reconcile() {
	wanted := map[instanceKey]*known{}
	want := func(k *known, root string) {
		if s.live && !s.closed && k.usable() && len(k.outline.Asks) == 0 {
			wanted[s.keyFor(k, root)] = k
		}
	}
	for _, k := range s.known {
		if !s.OnDemand {
			want(k, s.project.Root)
		}
	}
	for key := range s.leases {
		if k, err := s.find(key.name); err == nil {
			want(k, key.root)
		}
	}
	for key, running := range s.instances {
		if k := wanted[key]; !running.stopped && (k == nil || fingerprint(k) != running.fingerprint) {
			running.stopped, s.catalog = true, nil
			ended := running.Stop()
			s.working.Go(func() {
				<-ended
				s.state.Lock()
				defer s.state.Unlock()
				if s.instances[key] == running {
					delete(s.instances, key)
				}
			})
		}
	}
	for key, k := range wanted {
		var predecessor *hub.Server
		if running := s.instances[key]; running != nil && !running.stopped {
			continue
		} else if running != nil {
			predecessor = running.Server
		}
		started := &instance{fingerprint: fingerprint(k)}
		started.Server = s.hub.Start(k.Name, predecessor, func() (hub.Target, error) { return s.prepare(k, key.root, started) }, s.changed)
		s.instances[key], s.catalog = started, nil
	}
}

// prepare resolves an entry with the real secrets, just before they are needed.
func (s *servers) prepare(k *known, root string, started *instance) (hub.Target, error) {
	options := s.options()
	resolved := k.Resolve(s.variables(options.Places, root, s.vault.Value))
	for _, value := range resolved.Hidden {
		s.Masker.Add(value)
	}
	refuse := func(message string) (hub.Target, error) {
		return hub.Target{}, &hub.Fault{Message: message, Remedy: api.Remedy{Kind: api.RemedyEdit, Text: "Look at the entry again."}}
	}
	switch {
	case api.IsCode(resolved.Err, api.CodeUnavailable):
		return hub.Target{}, hub.KeychainFault(resolved.Err)
	case resolved.Err != nil:
		return refuse(resolved.Err.Error())
	case resolved.Digest != k.outline.Digest:
		return refuse("A file that the entry reads has changed since it was accepted.")
	case mcpconfig.IsBuiltIn(resolved.Spec, k.Name, options.Listen):
		return refuse("It points at Runboard's own server.")
	}
	target := hub.Target{Spec: resolved.Spec, Words: resolved.Words, Root: root, LoginEnv: s.Login.Get(s.project.Root).Env}
	if target.Spec.Transport != api.TransportStdio {
		target.Account = s.accounts.For(target.Spec.URL)
	}
	started.target.Store(&target)
	return target, nil
}

// running needs the state lock. It gives nil for a server that is not started.
func (s *servers) running(k *known, root string) *instance {
	if found := s.instances[s.keyFor(k, root)]; found != nil && !found.stopped {
		return found
	}
	return nil
}

// serving finds the instance that answers calls in root, or says why there is none.
func (s *servers) serving(name, root string) (*known, *instance, error) {
	s.state.Lock()
	defer s.state.Unlock()
	k, err := s.find(name)
	if err != nil {
		return nil, nil, err
	}
	cause := "is not running, because Runboard is not serving this project"
	switch found := s.running(k, root); {
	case found != nil:
		return k, found, nil
	case k.Spec.Disabled:
		cause = "is switched off"
	case !k.accepted:
		cause = "waits for the owner's acceptance (`runboard trust`)"
	case len(k.outline.Asks) > 0:
		cause = "needs the secret " + k.outline.Asks[0]
	}
	return nil, nil, api.Errorf(api.CodeRefused, "Server %q %s.", name, cause)
}

// hold keeps a server running in a working tree until release, and for its linger after that.
func (s *servers) hold(key instanceKey, adjust func(*lease)) (release func(adjust func(*lease))) {
	s.state.Lock()
	defer s.state.Unlock()
	held := s.leases[key]
	if held == nil {
		held = &lease{}
		s.leases[key] = held
		s.reconcile()
	}
	held.users++
	adjust(held)
	return func(adjust func(*lease)) {
		s.state.Lock()
		defer s.state.Unlock()
		held.users--
		adjust(held)
		if held.expiry == nil {
			held.expiry = time.AfterFunc(held.linger, func() { s.expire(key, held) })
		} else {
			held.expiry.Reset(held.linger)
		}
	}
}

func (s *servers) expire(key instanceKey, held *lease) {
	s.state.Lock()
	defer s.state.Unlock()
	if held.users == 0 && s.leases[key] == held {
		delete(s.leases, key)
		s.reconcile()
	}
}

func unchanged(*lease) {}

// reconnect restarts the instances that match.
func (s *servers) reconnect(match func(key instanceKey, running *instance) bool) {
	var chosen []*instance
	s.state.Lock()
	for key, running := range s.instances {
		if !running.stopped && match(key, running) {
			chosen = append(chosen, running)
		}
	}
	s.state.Unlock()
	for _, running := range chosen {
		running.Reconnect()
	}
}
