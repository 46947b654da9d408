package connections

import (
	"runboard/backend/api"
	"runboard/backend/loopback"
)

// portFault says why the app does not have its address, or could not take it now. It gives "" if all is well.
func portFault(status api.Status) string {
	if status.Running {
		return status.ListenError
	}
	listener, err := loopback.Listen(status.Listen)
	if err != nil {
		return err.Error()
	}
	_ = listener.Close()
	return ""
}
