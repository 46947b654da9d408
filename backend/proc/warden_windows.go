package proc

// warden is empty: Windows ends a job's processes when the app's handle to it closes.
type warden struct{}

// PostWarden has nothing to do on Windows, where no child outlives the app.
func (s *Supervisor) PostWarden(string) error { return nil }

// WardenIfAsked returns at once on Windows, which needs no warden.
func WardenIfAsked() {}
