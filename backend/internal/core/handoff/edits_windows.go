package handoff

// hasOtherNames assumes the worst. Windows has no sandbox, so every edit asks there anyway.
func hasOtherNames(string) bool { return true }
