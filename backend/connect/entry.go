package connect

import (
	"cmp"
	"fmt"
	"net/url"

	"runboard/backend/api"
	"runboard/backend/mcpconfig"
)

// entry is what a file has under the exec server's name.
type entry struct {
	exists, ours, stdio, disabled bool
	spec                          api.ServerSpec
}

func (v *view) entry(at spot) (e entry) {
	text := func(key string) string {
		value, _ := v.get(at.at(key)).(string)
		return value
	}
	e.spec = api.ServerSpec{Transport: api.TransportHTTP, URL: cmp.Or(text("httpUrl"), text("url"))}
	if words := texts(v.get(at.at("command"))); len(words) > 0 {
		e.stdio = true
		e.spec = api.ServerSpec{Transport: api.TransportStdio, Command: words[0], Args: append(words[1:], texts(v.get(at.at("args")))...)}
	}
	e.exists = v.get(at) != nil
	e.disabled = v.get(at.at("enabled")) == false || v.get(at.at("disabled")) == true
	// An address that Runboard wrote is its own even after it has moved.
	e.ours = e.exists && (mcpconfig.IsBuiltIn(e.spec, serverName, v.listen()) || v.wrote(at))
	return e
}

func (v *view) wrote(at spot) bool {
	if record := v.ledger.Files[at.file]; record != nil {
		for _, c := range record.Claims {
			if s := c.Setting; hasPrefix(s.Key, at.key) && (s.Key[len(s.Key)-1] == "url" || s.Key[len(s.Key)-1] == "httpUrl") {
				if s.Kind == kindValue && v.open(at.file).has(s) {
					return true
				}
			}
		}
	}
	return false
}

func (v *view) listen() string {
	address, err := url.Parse(v.URL)
	if err != nil {
		return ""
	}
	return address.Host
}

// obstacle says why an entry does not lead the agent here, or gives "".
func (v *view) obstacle(e entry, s setup) string {
	file := v.shown(s.entry.file)
	switch {
	case !e.ours:
		return fmt.Sprintf("The server %q in %s is not this Runboard. Rename or remove it, then connect.", serverName, file)
	case e.disabled:
		return fmt.Sprintf("The server %q is turned off in %s. Connect again to turn it on.", serverName, file)
	case !e.stdio && !mcpconfig.IsBuiltIn(e.spec, "", v.listen()):
		return fmt.Sprintf("The address in %s is not Runboard's, which is %s. Connect again.", file, v.URL)
	case e.stdio && v.LookPath(e.spec.Command) == "":
		return fmt.Sprintf("%s starts %s, which your login shell does not find. Put it on PATH.", file, mcpconfig.Redact(e.spec).Command)
	}
	return s.obstacle
}

// texts reads a string, or the strings of a list.
func texts(value any) (found []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			found = append(found, texts(item)...)
		}
	}
	return found
}

// switchedOn takes back the flags that turn an entry off.
func (v *view) switchedOn(at spot) []setting {
	var settings []setting
	if flag := at.at("enabled"); v.get(flag) == false || v.ledger.Files[at.file].made(flag.key...) {
		settings = append(settings, flag.is(true))
	}
	if flag := at.at("disabled"); v.get(flag) == true || v.ledger.Files[at.file].made(flag.key...) {
		settings = append(settings, flag.is(false))
	}
	return settings
}
