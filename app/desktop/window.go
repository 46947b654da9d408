package desktop

import (
	"context"
	"net/http"
	"os"
	"os/signal"
	goruntime "runtime"
	"syscall"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"
	"golang.org/x/term"

	"runboard/app/host"
	"runboard/backend/api"
	"runboard/backend/httpd"
	"runboard/build/icons"
	"runboard/frontend"
)

type window struct {
	app    *host.Host
	hidden bool
	// firstProject is the one named on the command line.
	firstProject string

	// ctx is Wails's, and is set when started closes.
	ctx     context.Context
	started chan struct{}
	notices notifier
}

func newWindow(hidden bool) *window { return &window{hidden: hidden, started: make(chan struct{})} }

func (w *window) run() error {
	return wails.Run(&options.App{
		Title: "Runboard", Width: 1440, Height: 900, MinWidth: 900, MinHeight: 600,
		StartHidden: w.hidden, HideWindowOnClose: true,
		AssetServer: &assetserver.Options{Assets: frontend.Assets(), Middleware: withContentPolicy},
		Menu:        platformMenu(),
		Bind:        []any{&Bridge{w}},
		OnStartup:   w.startup, OnBeforeClose: w.beforeQuit,
		// No GPU, as is Wails's default: with some drivers WebKitGTK otherwise shows a blank window.
		Linux: &linux.Options{Icon: icons.PNG, ProgramName: "runboard", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:   &mac.Options{About: &mac.AboutInfo{Title: "Runboard " + api.Version, Icon: icons.PNG}},
	})
}

// platformMenu gives macOS the menus without which copy, paste and quit have no keys.
func platformMenu() *menu.Menu {
	if goruntime.GOOS != "darwin" {
		return nil
	}
	return menu.NewMenuFromItems(menu.AppMenu(), menu.EditMenu(), menu.WindowMenu())
}

func withContentPolicy(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !hotReload {
			w.Header().Set("Content-Security-Policy", httpd.PagePolicy)
		}
		next.ServeHTTP(w, r)
	})
}

func (w *window) startup(ctx context.Context) {
	w.ctx = ctx
	close(w.started)
	go w.forwardEvents()
	go w.notices.run(w)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		select {
		case <-signals:
			w.app.Quit()
		case <-w.app.Quitting():
		}
		go runtime.Quit(ctx)
		// An open native dialog keeps the toolkit's loop from ending.
		w.app.Close()
		time.AfterFunc(time.Second, func() { os.Exit(0) })
	}()
}

func (w *window) forwardEvents() {
	reader := w.app.Bus.Subscribe()
	defer reader.Close()
	_ = reader.Pump(w.ctx, func(batch []byte) error {
		runtime.EventsEmit(w.ctx, "events", string(batch))
		return nil
	})
}

// beforeQuit asks first when the system's own Quit would cut agents or runs off.
func (w *window) beforeQuit(ctx context.Context) (prevent bool) {
	select {
	case <-w.app.Quitting():
		return false
	default:
	}
	busy := w.app.Busy()
	// Only macOS has a Quit of its own. Elsewhere this is a signal, which must not wait for an answer.
	if busy == "" || goruntime.GOOS != "darwin" {
		return false
	}
	answer, _ := runtime.MessageDialog(ctx, runtime.MessageDialogOptions{
		Type: runtime.QuestionDialog, Title: "Quit Runboard?", Message: busy, Buttons: []string{"Quit", "Cancel"}, CancelButton: "Cancel",
	})
	return answer != "Quit"
}

func (w *window) show() {
	go func() {
		<-w.started
		runtime.Show(w.ctx)
		runtime.WindowShow(w.ctx)
		runtime.WindowUnminimise(w.ctx)
	}()
}

// showFailure tells someone who has no terminal why the app did not start.
func showFailure(cause error) {
	if info, err := os.Stderr.Stat(); err == nil && (info.Mode()&os.ModeNamedPipe != 0 || term.IsTerminal(int(os.Stderr.Fd()))) {
		return
	}
	_ = wails.Run(&options.App{
		Title: "Runboard", StartHidden: true,
		AssetServer: &assetserver.Options{Handler: http.NotFoundHandler()},
		OnStartup: func(ctx context.Context) {
			_, _ = runtime.MessageDialog(ctx, runtime.MessageDialogOptions{Type: runtime.ErrorDialog, Title: "Runboard cannot start", Message: cause.Error()})
			runtime.Quit(ctx)
		},
	})
}
