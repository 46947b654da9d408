package shellworker

import "github.com/shirou/gopsutil/v4/process"

// On Windows the app's Job Object does the work of a process group.
func leadGroup() {}

func groupMembers() []*process.Process { return nil }

func startedAfter(child, parent *process.Process) bool {
	childTime, err := child.CreateTime()
	parentTime, parentErr := parent.CreateTime()
	return err == nil && parentErr == nil && childTime >= parentTime
}
