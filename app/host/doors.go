package host

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"os"
	"time"

	"runboard/backend/api"
	"runboard/backend/client"
	"runboard/backend/httpd"
	"runboard/backend/loopback"
	"runboard/backend/rpc"
	"runboard/frontend"
)

const (
	listenSetting        = "listen"
	browserListenSetting = "browser_listen"
	anyPort              = "127.0.0.1:0"
)

type browserDoor struct {
	handler *httpd.Browser
	server  *http.Server
	address string
}

func (h *Host) operations() httpd.Operations {
	return httpd.Operations{Router: h.Router, Bus: h.Bus, Supervisor: h.Supervisor}
}

// CommandLine is a client for the command that opened the data itself.
func (h *Host) CommandLine() client.Client {
	return client.Local(h.Router, rpc.Actor{Who: httpd.CommandLineActor(os.Getpid())})
}

func (h *Host) openDoors() error {
	if h.Mode == Passive {
		return nil
	}
	if h.Mode == Service {
		h.listen = cmp.Or(h.Listen, h.listen)
		if h.listenError = h.Exec.Listen(h.listen); h.listenError == nil {
			h.listen = h.Exec.Address()
		} else if h.ShowWindow == nil {
			return api.Errorf(api.AsError(h.listenError).Code,
				"%v Choose another, as in `runboard serve --listen 127.0.0.1:8766`, and save it in Settings to keep it.", h.listenError)
		}
	}
	// The owner's buttons still need the server, so it takes a port that nobody is told.
	if h.Exec.Address() == "" {
		if err := h.Exec.Listen(anyPort); err != nil {
			return err
		}
	}
	socket, cleanup, err := h.Dir.Listen()
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle("POST "+api.ExecPath, h.backend.Shell)
	routes.Handle("/", h.operations().Socket())
	server := serve(socket, routes)
	h.OnClose(func() {
		h.mu.Lock()
		browser := h.browser
		h.mu.Unlock()
		if browser != nil {
			shutDown(browser.server)
		}
		shutDown(server)
		cleanup()
	})
	return nil
}

func serve(listener net.Listener, handler http.Handler) *http.Server {
	server := loopback.NewServer(handler)
	go func() { _ = server.Serve(listener) }() // It ends with shutDown.
	return server
}

// shutDown leaves a moment for the answer to a quit, and does not wait for event streams.
func shutDown(server *http.Server) {
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		_ = server.Close()
	}
}

func (h *Host) moveExecServer(address string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.Exec.Listen(address); err != nil {
		return err
	}
	h.listen, h.listenError = h.Exec.Address(), nil
	h.Bus.Changed("", api.TopicStatus, api.TopicConnections)
	return h.DB.SaveSetting(listenSetting, h.listen)
}

// ExecURL is where agents find the exec server, or will once the app runs.
func (h *Host) ExecURL() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return "http://" + h.listen + "/mcp"
}

// ownAddresses lists the ports of the doors, which no confined run may reach.
func (h *Host) ownAddresses() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	addresses := []string{h.listen, h.Exec.Address()}
	if h.browser != nil {
		addresses = append(addresses, h.browser.address)
	}
	return addresses
}

// BrowserURL serves the page, if it is not yet served, and gives a link that
// signs a browser in. With no address, it takes the port it had last time, or a free one.
func (h *Host) BrowserURL(address string) (string, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.browser == nil {
		handler, err := httpd.NewBrowser(h.operations(), h.DB, frontend.Assets())
		if err != nil {
			return "", err
		}
		listener, err := h.listenForBrowser(address)
		if err != nil {
			return "", err
		}
		h.browser = &browserDoor{handler, serve(listener, handler), listener.Addr().String()}
	}
	key, err := h.browser.handler.NewKey()
	return "http://" + h.browser.address + "/#key=" + key, err
}

func (h *Host) listenForBrowser(address string) (net.Listener, error) {
	remembered := anyPort
	if err := h.DB.Setting(browserListenSetting, &remembered); err != nil {
		return nil, err
	}
	listener, err := loopback.Listen(cmp.Or(address, remembered))
	if err != nil && address == "" {
		listener, err = loopback.Listen(anyPort)
	}
	if err != nil {
		return nil, api.Errorf(api.AsError(err).Code, "%v Choose another with --ui-listen.", err)
	}
	if taken := listener.Addr().String(); taken != remembered {
		err = h.DB.SaveSetting(browserListenSetting, taken)
	}
	return listener, err
}
