package desktop

import (
	"encoding/json"
	"net/url"
	"os"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"runboard/backend/rpc"
)

// Bridge is what the page can call, as window.go.desktop.Bridge.
type Bridge struct{ window *window }

// Call performs an operation, with JSON in and out.
func (b *Bridge) Call(operation, input string) json.RawMessage {
	w := b.window
	<-w.started
	reply, _ := w.app.Router.Serve(w.ctx, rpc.Actor{Name: "owner (window)"}, operation, []byte(input))
	return reply
}

// FirstProject is the project that the window was started on, or "".
func (b *Bridge) FirstProject() string { return b.window.firstProject }

// PickFolder shows the system's picker, and gives "" if it is cancelled.
func (b *Bridge) PickFolder() (string, error) {
	home, _ := os.UserHomeDir()
	return runtime.OpenDirectoryDialog(b.window.ctx, runtime.OpenDialogOptions{Title: "Open a project", DefaultDirectory: home})
}

// OpenURL opens a web link in the system browser, and no other kind.
func (b *Bridge) OpenURL(link string) {
	if parsed, err := url.Parse(link); err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https" || parsed.Scheme == "mailto") {
		runtime.BrowserOpenURL(b.window.ctx, parsed.String())
	}
}

// SetFocused tells whether the owner is looking at the window, and so needs no notification.
func (b *Bridge) SetFocused(focused bool) { b.window.notices.focused.Store(focused) }
