package holder

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"runboard/backend/internal/sandbox/layout"
)

const (
	writable = unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_NODEV
	readOnly = writable | unix.MOUNT_ATTR_RDONLY
)

// view is the file system as runs see it, built below a folder that only the holder's namespace fills.
type view struct {
	dir string
	// root is a descriptor of the view's top.
	root int
	// standIns counts what was made in the scratch folder.
	standIns int
	inForce  map[string]mounted
}

// mounted is a rule that was applied, and the mount that did it.
type mounted struct {
	rule layout.Rule
	id   uint64
}

const (
	// stage is where the view is built. Any folder would do that always exists, and
	// that no rule or grant can include. The owner's terminals are not missed.
	stage   = "/dev/pts"
	scratch = stage + "/scratch"
	// Root is the top of the view, as a path in the holder's mount namespace.
	Root = stage + "/root"
)

// newView starts with everything read-only, and with processes and devices of its own.
func newView(dir string) (*view, error) {
	// The caches' layers must not serve two holders at once, and an earlier one may still be ending.
	lock, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err == nil {
		err = unix.Flock(lock, unix.LOCK_EX)
	}
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", dir, err)
	}
	v := &view{dir: dir, inForce: map[string]mounted{}}
	for _, step := range []struct {
		what string
		do   func() error
	}{
		{"separate the mounts", func() error { return unix.Mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, "") }},
		{"mount a folder in memory", func() error { return mountNew("tmpfs", stage, unix.MS_NODEV, "mode=0700") }},
		// Without this, the view would hold a copy of the stage.
		{"set the view apart", func() error { return unix.Mount("", stage, "", unix.MS_UNBINDABLE, "") }},
		{"mount a folder in memory", func() error { return mountNew("tmpfs", scratch, unix.MS_NODEV, "mode=0700") }},
		{"make the files read-only", func() error { return errors.Join(os.Mkdir(Root, 0o700), bind("/", Root, readOnly)) }},
		{"mount /proc", showProcesses},
		{"make /dev", func() error { return makeDevices(Root + "/dev") }},
		// Runs hold copies of these mounts. Sharing them is what carries a later cover to those copies.
		{"share the mounts", func() error { return unix.Mount("", Root, "", unix.MS_REC|unix.MS_SHARED, "") }},
	} {
		if err := step.do(); err != nil {
			return nil, fmt.Errorf("%s: %w", step.what, err)
		}
	}
	v.root, err = unix.Open(Root, unix.O_PATH, 0)
	return v, err
}

// showProcesses mounts a /proc that lists only the processes inside.
func showProcesses() error {
	err := mountNew("proc", Root+"/proc", unix.MS_NODEV|unix.MS_NOEXEC, "")
	if os.Getuid() != 0 {
		return err
	}
	// Root may write the kernel's settings even with no privileges left.
	for _, name := range []string{"sys", "sysrq-trigger", "irq", "bus"} {
		if path := layout.Real(Root + "/proc/" + name); path != "" {
			err = errors.Join(err, bind(path, path, readOnly))
		}
	}
	return err
}

// makeDevices leaves out disks, cameras and the owner's terminals.
func makeDevices(dev string) error {
	if err := mountNew("tmpfs", dev, 0, "mode=0755"); err != nil {
		return err
	}
	err := errors.Join(
		mountNew("devpts", dev+"/pts", unix.MS_NOEXEC, "newinstance,ptmxmode=0666,mode=0620"),
		mountNew("tmpfs", dev+"/shm", unix.MS_NODEV, "mode=1777"),
	)
	for _, name := range []string{"null", "zero", "full", "random", "urandom", "tty"} {
		err = errors.Join(err, os.WriteFile(dev+"/"+name, nil, 0o600), bind("/dev/"+name, dev+"/"+name, unix.MOUNT_ATTR_NOSUID))
	}
	for name, target := range map[string]string{
		"ptmx": "pts/ptmx", "fd": "/proc/self/fd", "stdin": "/proc/self/fd/0", "stdout": "/proc/self/fd/1", "stderr": "/proc/self/fd/2",
	} {
		err = errors.Join(err, os.Symlink(target, dev+"/"+name))
	}
	return err
}

// apply mounts each rule that is not in force. A mount is lost when the owner
// replaces the file below it, as git does with its config, so each is checked.
func (v *view) apply(rules layout.Layout) error {
	for i, rule := range rules {
		id, err := v.mountAt(rule.Path)
		if err == nil && v.inForce[rule.Path] == (mounted{rule, id}) {
			continue
		}
		if err == nil {
			err = v.mount(rule, rules[i+1:])
		}
		// What is gone, lies below a hidden folder or is out of the owner's reach needs no rule.
		isAbsent := errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.EACCES)
		if err != nil && !isAbsent {
			return fmt.Errorf("mount %s: %w", rule.Path, err)
		}
		if err == nil {
			id, _ = v.mountAt(rule.Path)
			v.inForce[rule.Path] = mounted{rule, id}
		}
	}
	return nil
}

func (v *view) mountAt(path string) (id uint64, err error) {
	var status unix.Statx_t
	err = unix.Statx(v.root, "."+path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_MNT_ID, &status)
	return status.Mnt_id, err
}

func (v *view) mount(rule layout.Rule, later layout.Layout) error {
	target, err := openExactly(v.root, "."+rule.Path)
	if err != nil {
		return err
	}
	defer unix.Close(target)
	source, attributes := rule.Path, uint64(readOnly)
	switch rule.Kind {
	case layout.Pinned:
		return attach(target, target, 0, 0)
	case layout.ReadOnly:
		return attach(target, target, readOnly, 0)
	case layout.Writable:
		attributes = writable
	case layout.Cache:
		attributes = writable
		source, err = v.layerOver(rule.Path)
	case layout.Private:
		attributes = writable
		source, err = v.standIn(target, rule, later)
	case layout.Hidden, layout.Redacted:
		source, err = v.standIn(target, rule, later)
	}
	if err != nil {
		return err
	}
	from, err := openExactly(unix.AT_FDCWD, source)
	if err != nil {
		return err
	}
	defer unix.Close(from)
	return attach(from, target, attributes, unix.AT_RECURSIVE)
}

func (v *view) nextScratch() string {
	v.standIns++
	return filepath.Join(scratch, strconv.Itoa(v.standIns))
}

// standIn makes what is shown in a path's place. A folder is empty, but for the
// places where later rules show something, such as a worktree in the data folder.
func (v *view) standIn(target int, rule layout.Rule, later layout.Layout) (string, error) {
	path := v.nextScratch()
	var status unix.Stat_t
	if err := unix.Fstat(target, &status); err != nil {
		return "", err
	}
	if status.Mode&unix.S_IFMT != unix.S_IFDIR {
		return path, os.WriteFile(path, []byte(rule.Content), 0o600)
	}
	err := os.Mkdir(path, 0o700)
	for _, inner := range later {
		if !layout.Within(rule.Path, inner.Path) || inner.Kind > layout.Private || inner.Kind == layout.Pinned {
			continue
		}
		place := path + strings.TrimPrefix(inner.Path, rule.Path)
		if info, missing := os.Stat(inner.Path); missing == nil && !info.IsDir() {
			err = errors.Join(err, os.MkdirAll(filepath.Dir(place), 0o700), os.WriteFile(place, nil, 0o600))
		} else {
			err = errors.Join(err, os.MkdirAll(place, 0o700))
		}
	}
	return path, err
}

var overlayEscapes = strings.NewReplacer(`\`, `\\`, `,`, `\,`, `:`, `\:`)

// layerOver gives a folder that reads as the cache, and keeps changes in the holder's folder.
func (v *view) layerOver(cache string) (string, error) {
	sum := sha256.Sum256([]byte(cache))
	layer := filepath.Join(v.dir, "caches", fmt.Sprintf("%s-%x", filepath.Base(cache), sum[:4]))
	upper, work, merged := layer+"/changes", layer+"/work", v.nextScratch()
	if err := errors.Join(os.MkdirAll(upper, 0o700), os.MkdirAll(work, 0o700)); err != nil {
		return "", err
	}
	options := fmt.Sprintf("userxattr,lowerdir=%s,upperdir=%s,workdir=%s",
		overlayEscapes.Replace(cache), overlayEscapes.Replace(upper), overlayEscapes.Replace(work))
	if mountNew("overlay", merged, unix.MS_NODEV, options) == nil {
		return merged, nil
	}
	// Some file systems, such as NFS, cannot be layered. A cache then starts cold,
	// unless it also holds the tools themselves: those must stay, if only to be read.
	if layout.Real(cache+"/bin") != "" || layout.Real(cache+"/toolchains") != "" {
		return "", unix.ENOENT
	}
	return layer + "/cold", os.MkdirAll(layer+"/cold", 0o700)
}

// openExactly follows no link, because a run may have put one on the way.
func openExactly(from int, path string) (int, error) {
	return unix.Openat2(from, path, &unix.OpenHow{Flags: unix.O_PATH | unix.O_NOFOLLOW, Resolve: unix.RESOLVE_NO_SYMLINKS})
}

func mountNew(kind, path string, flags uintptr, options string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	return unix.Mount(kind, path, kind, flags|unix.MS_NOSUID, options)
}

func bind(source, target string, attributes uint64) error {
	from, err := unix.Open(source, unix.O_PATH, 0)
	if err != nil {
		return err
	}
	defer unix.Close(from)
	to, err := unix.Open(target, unix.O_PATH, 0)
	if err != nil {
		return err
	}
	defer unix.Close(to)
	return attach(from, to, attributes, unix.AT_RECURSIVE)
}

// attach mounts source, with the mounts below it, on target. The attributes are
// set first, so there is no moment without them. With AT_RECURSIVE as depth they also hold below.
func attach(source, target int, attributes uint64, depth uint) error {
	tree, err := unix.OpenTree(source, "", unix.OPEN_TREE_CLONE|unix.AT_RECURSIVE|unix.AT_EMPTY_PATH)
	if err != nil {
		return err
	}
	defer unix.Close(tree)
	// A drive that the owner mounts later would otherwise appear in the view, writable.
	if err := unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &unix.MountAttr{Propagation: unix.MS_PRIVATE}); err != nil {
		return err
	}
	if err := unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH|depth, &unix.MountAttr{Attr_set: attributes}); err != nil {
		return err
	}
	return unix.MoveMount(tree, "", target, "", unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_EMPTY_PATH)
}
