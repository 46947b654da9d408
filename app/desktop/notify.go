package desktop

import (
	"cmp"
	"html"
	"log/slog"
	"os/exec"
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

// notifier tells the owner of requests, and of work that waits for them, while they are not looking at the window.
// A notification only leads to the dialog: it cannot show enough to approve from.
type notifier struct {
	focused atomic.Bool
	// latest is the event that the last notification was about.
	latest atomic.Pointer[api.Event]
}

func (n *notifier) run(w *window) {
	reader := w.app.Bus.Subscribe()
	defer reader.Close()
	sender := sync.OnceValue(func() sendFunc { return n.connect(w) })
	var sent time.Time
	for {
		batch, err := reader.Next(w.ctx)
		if err != nil {
			return
		}
		for _, event := range batch {
			if event.Type != api.EventRequest && event.Type != api.EventWork && event.Type != api.EventAgentWaits || n.focused.Load() || time.Since(sent) < noticeInterval {
				continue
			}
			sent = time.Now()
			n.latest.Store(&event)
			send := sender()
			if err := send(describe(event, w.app.Masker.String)); err != nil {
				slog.Warn("send a notification", "error", err)
			}
		}
	}
}

type sendFunc func(runtime.NotificationOptions) error

// connect prepares the system's notifications, and gives the function that sends
// one. It may ask for the owner's permission, so it waits for the first request.
func (n *notifier) connect(w *window) sendFunc {
	err := runtime.InitializeNotifications(w.ctx)
	if err != nil && goruntime.GOOS == "darwin" {
		return sendByAppleScript
	}
	if err == nil {
		runtime.OnNotificationResponse(w.ctx, func(result runtime.NotificationResult) {
			if event := n.latest.Load(); result.Error == nil && event != nil {
				w.show()
				w.app.Bus.Publish(api.Event{Type: api.EventShow, Project: event.Project, Request: event.Request, Work: event.Work})
			}
		})
		_, err = runtime.RequestNotificationAuthorization(w.ctx)
	}
	if err != nil {
		return func(runtime.NotificationOptions) error { return err }
	}
	return func(notice runtime.NotificationOptions) error { return runtime.SendNotification(w.ctx, notice) }
}

// sendByAppleScript serves a program that runs outside Runboard.app, since macOS
// takes notifications only from a bundle. A click on one does not lead to the request.
// The texts are arguments of the script, so that they are never read as code, and
// follow a fixed one, so that they are never read as options.
func sendByAppleScript(notice runtime.NotificationOptions) error {
	return exec.Command("/usr/bin/osascript",
		"-e", "on run argv",
		"-e", "display notification (item 3 of argv) with title (item 1 of argv) subtitle (item 2 of argv)",
		"-e", "end run",
		"Runboard", notice.Title, notice.Body).Run()
}

var workHeadlines = map[api.Stage]string{
	api.StageInReview: "Work waits for your review", api.StageStuck: "A card is stuck", api.StagePaused: "The queue is paused",
}

func describe(event api.Event, mask func(string) string) runtime.NotificationOptions {
	var id, headline, subject string
	if request := event.Request; request != nil {
		id, headline, subject = request.ID, request.Client+" needs you", cmp.Or(request.Command, request.Tool)
		if request.Need != "" {
			subject = request.Need + ", for " + subject
		}
	} else if agent := event.Agent; agent != nil {
		id, headline, subject = agent.ID, agent.Name+" needs you", "It waits in its terminal. "+agent.Asks
	} else {
		id, headline, subject = event.Work.Card, workHeadlines[event.Work.Stage], event.Work.Card+" "+event.Work.Title
	}
	body := []rune(mask(subject))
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
	return runtime.NotificationOptions{ID: id, Title: headline + " in " + filepath.Base(event.Project), Body: text}
}
