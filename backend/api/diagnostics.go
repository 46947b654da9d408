package api

// GetDiagnostics collects garbage first, so that two answers can be compared.
var GetDiagnostics = query[None, Diagnostics]("app.diagnostics", noTopic)

// Diagnostics are what the app's process holds.
type Diagnostics struct {
	Goroutines int   `json:"goroutines"`
	HeapBytes  int64 `json:"heap_bytes"`
}
