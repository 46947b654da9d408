package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"runboard/backend/internal/sandbox/capture"
	"runboard/backend/proc"
)

// checkSystem looks for the programs that the self-test needs.
func checkSystem(s *Sandbox) error {
	bwrap := systemPath.Find("bwrap")
	if bwrap == "" {
		return Status{Cause: "bubblewrap is not installed.", Remedy: "Install it: sudo apt install bubblewrap, or your system's equivalent."}
	}
	version, _ := capture.Output(context.Background(), s.options.Supervisor, proc.Spec{Path: bwrap, Argv: []string{"bwrap", "--version"}, Dir: "/", Env: []string{}})
	var major, minor int
	if _, err := fmt.Sscanf(version, "bubblewrap %d.%d", &major, &minor); err == nil && major == 0 && minor < 8 {
		return Status{Cause: strings.TrimSpace(version) + " is too old.", Remedy: "Install bubblewrap 0.8 or later."}
	}
	if systemPath.Find("nsenter") == "" {
		return Status{Cause: "nsenter is not installed.", Remedy: "Install util-linux."}
	}
	return nil
}

func diagnose(err error) Status { return diagnoseWith(os.DirFS("/proc/sys"), err) }

// diagnoseWith finds the cause of a failed self-test in the kernel's settings.
func diagnoseWith(settings fs.FS, err error) Status {
	is := func(name, value string) bool {
		text, _ := fs.ReadFile(settings, name)
		return strings.TrimSpace(string(text)) == value
	}
	// bubblewrap's failures reach us only as text.
	denied := errors.Is(err, fs.ErrPermission) || strings.Contains(err.Error(), "not permitted") || strings.Contains(err.Error(), "Permission denied")
	const off = "User namespaces are turned off on this system."
	switch {
	case is("user/max_user_namespaces", "0"):
		return Status{Cause: off, Remedy: "Turn them on: sudo sysctl user.max_user_namespaces=15000, and keep that in /etc/sysctl.d."}
	case denied && is("kernel/unprivileged_userns_clone", "0"):
		return Status{Cause: off, Remedy: "Turn them on: sudo sysctl kernel.unprivileged_userns_clone=1, and keep that in /etc/sysctl.d."}
	case denied && is("kernel/apparmor_restrict_unprivileged_userns", "1"):
		return Status{
			Cause: "AppArmor lets only programs with a profile make user namespaces, and this copy of Runboard has none.",
			Remedy: "Install Runboard's .deb, which brings the profile. For a copy outside /usr/bin and /usr/local/bin, put its path in " +
				"share/runboard/apparmor-profile, save that as /etc/apparmor.d/runboard, and run: sudo apparmor_parser -r /etc/apparmor.d/runboard. Then start Runboard again.",
		}
	case errors.Is(err, syscall.ENOSYS):
		return failedSelfTest(err, "The sandbox needs Linux 5.12 or later.")
	case denied:
		return failedSelfTest(err, "This system forbids namespaces, as most containers do. Run Runboard outside the container, or allow it user namespaces and an unmasked /proc.")
	}
	return failedSelfTest(err, "Check that bubblewrap works for your user: bwrap --unshare-user --ro-bind / / true")
}
