// Package actor makes the values of api.Actor that the core needs.
package actor

import "runboard/backend/api"

// App is Runboard acting by itself.
var App = api.Actor{Kind: api.ActorApp}

// Agent is the agent that goes by name.
func Agent(name string) api.Actor { return api.Actor{Kind: api.ActorAgent, Name: name} }

// Owner is the owner where only their wording is known, as in a stored record.
func Owner(wording string) api.Actor { return api.Actor{Kind: api.ActorOwner, Name: wording} }
