package shellworker

// leadGroup has nothing to do on Windows, where the app's Job Object does the work of a process group.
func leadGroup() {}
