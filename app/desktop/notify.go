package desktop

import (
	"cmp"
	"html"
	"log/slog"
	"path/filepath"
	goruntime "runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"runboard/backend/api"
)

const (
	maxNoticeLength = 200
	// A burst of requests gives one notification; the inbox has them all.
	noticeInterval = 2 * time.Second
)

// notifier tells the owner of requests while they are not looking at the window.
// A notification only leads to the dialog: it cannot show enough to approve from.
type notifier struct {
	focused atomic.Bool
	latest  atomic.Pointer[api.Request]
}

func (n *notifier) run(w *window) {
	reader := w.app.Bus.Subscribe()
	defer reader.Close()
	ready := sync.OnceValue(func() error {
		if err := runtime.InitializeNotifications(w.ctx); err != nil {
			return err
		}
		runtime.OnNotificationResponse(w.ctx, func(result runtime.NotificationResult) {
			if request := n.latest.Load(); result.Error == nil && request != nil {
				w.show()
				w.app.Bus.Publish(api.Event{Type: api.EventShow, Project: request.Project, Request: request})
			}
		})
		_, err := runtime.RequestNotificationAuthorization(w.ctx)
		return err
	})
	var sent time.Time
	for {
		batch, err := reader.Next(w.ctx)
		if err != nil {
			return
		}
		for _, event := range batch {
			if event.Type != api.EventRequest || n.focused.Load() || time.Since(sent) < noticeInterval {
				continue
			}
			sent = time.Now()
			n.latest.Store(event.Request)
			if err = ready(); err == nil {
				err = runtime.SendNotification(w.ctx, describe(*event.Request, w.app.Masker.String))
			}
			if err != nil {
				slog.Warn("send a notification", "error", err)
			}
		}
	}
}

func describe(request api.Request, mask func(string) string) runtime.NotificationOptions {
	body := []rune(mask(cmp.Or(request.Command, request.Tool)))
	if len(body) > maxNoticeLength {
		body = append(body[:maxNoticeLength], '…')
	}
	text := strings.Map(func(r rune) rune {
		if strconv.IsPrint(r) {
			return r
		}
		return ' '
	}, string(body))
	if goruntime.GOOS == "linux" { // Its notification servers read the body as markup.
		text = html.EscapeString(text)
	}
	return runtime.NotificationOptions{ID: request.ID, Title: request.Client + " needs you in " + filepath.Base(request.Project), Body: text}
}
