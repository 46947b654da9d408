package desktop

import (
	"encoding/json"
	"os"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"runboard/backend/api"
	"runboard/backend/rpc"
)

// Bridge is what the page can call, as window.go.desktop.Bridge.
type Bridge struct{ window *window }

// Call performs an operation, with JSON in and out.
func (b *Bridge) Call(operation, input string) json.RawMessage {
	w := b.window
	<-w.started
	reply, _ := w.app.Router.Serve(w.ctx, rpc.Actor{Who: api.Actor{Kind: api.ActorOwner, Door: api.DoorWindow}}, operation, []byte(input))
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
	if err := openLink(link); err != nil {
		b.window.app.Workspace.Notify(api.Notice{Message: "The link could not be opened: " + err.Error() + "."})
	}
}

// SaveText asks where to save a text, offering name, and writes it there. It gives
// the path, or "" if the owner cancels. The window has no downloads of its own.
func (b *Bridge) SaveText(name, text string) (string, error) {
	home, _ := os.UserHomeDir()
	path, err := runtime.SaveFileDialog(b.window.ctx, runtime.SaveDialogOptions{
		Title: "Save as", DefaultDirectory: home, DefaultFilename: name, CanCreateDirectories: true})
	if err != nil || path == "" {
		return "", err
	}
	return path, os.WriteFile(path, []byte(text), 0o600)
}

// SetFocused tells whether the owner is looking at the window, and so needs no notification.
func (b *Bridge) SetFocused(focused bool) { b.window.notices.focused.Store(focused) }
