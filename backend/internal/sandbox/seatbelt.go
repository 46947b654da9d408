package sandbox

import (
	"fmt"
	"strconv"
	"strings"

	"runboard/backend/internal/sandbox/layout"
)

// profile is what one run may do, in Seatbelt's language. There, the last rule that matches decides.
// It is built on every system so that it is tested on every system.
type profile struct {
	rules       layout.Layout
	closedPorts []int
	callSocket  string
}

// profileBase leaves out the services that would act for a run: the keychain,
// the pasteboard, Apple events, launchd, Launch Services and name lookups.
const profileBase = `(version 1)
(deny default)
(allow process-fork process-exec)
(allow signal process-info* mach-priv-task-port (target same-sandbox))
(allow sysctl-read user-preference-read ipc-posix-sem ipc-posix-shm ipc-sysv-sem ipc-sysv-shm pseudo-tty)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow iokit-get-properties)
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.system.notification_center") (global-name "com.apple.system.logger") (global-name "com.apple.logd")
  (global-name "com.apple.bsd.dirhelper") (global-name "com.apple.trustd.agent") (global-name "com.apple.FSEvents")
  (global-name "com.apple.fonts") (global-name "com.apple.PowerManagement.control"))
(allow file-read*)
(allow file-write-data file-ioctl
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/tty") (literal "/dev/ptmx") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
(deny file-read* (regex #"^/dev/ttys"))
(allow file-read* file-write-data file-ioctl (require-all (regex #"^/dev/ttys") (extension "com.apple.sandbox.pty")))
(allow system-socket (socket-domain AF_UNIX))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
`

// seatbeltRules say the same as each kind of rule. A hidden folder's own details
// stay readable, because a worktree below it could not be reached otherwise.
var seatbeltRules = map[layout.Kind]string{
	layout.Writable: "(allow file-read* file-read-data file-write* network-bind network-outbound (subpath PATH))\n(deny file-write-unlink (literal PATH))",
	layout.Pinned:   "(deny file-write-unlink (literal PATH))",
	layout.Shown:    "(allow file-read-data (subpath PATH))\n(deny file-write* (subpath PATH))",
	layout.Cache:    "(deny file-write* (subpath PATH))",
	layout.ReadOnly: "(deny file-write* (subpath PATH))",
	layout.Private:  seatbeltHidden,
	layout.Redacted: seatbeltHidden,
	layout.Hidden:   seatbeltHidden,
}

const seatbeltHidden = "(deny file-read-data file-write* network-outbound (subpath PATH))"

// arguments pass each path as a parameter, so that no name can be read as part of the profile.
func (p profile) arguments() []string {
	argv := []string{"sandbox-exec"}
	var text strings.Builder
	text.WriteString(profileBase)
	add := func(rule, path string) {
		name := "P" + strconv.Itoa(len(argv)/2)
		argv = append(argv, "-D", name+"="+path)
		text.WriteString(strings.ReplaceAll(rule, "PATH", `(param "`+name+`")`) + "\n")
	}
	for _, rule := range p.rules {
		add(seatbeltRules[rule.Kind], rule.Path)
	}
	add("(allow network-outbound (literal PATH))", p.callSocket)
	for _, port := range p.closedPorts {
		fmt.Fprintf(&text, "(deny network-outbound (remote ip \"localhost:%d\"))\n", port)
	}
	return append(argv, "-p", text.String())
}
