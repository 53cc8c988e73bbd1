package gateway

import (
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleInbox(api *http.ServeMux, box engine.Inbox) {
	api.Handle("GET /api/inbox", route(func(*http.Request, none) (protocol.Inbox, error) { return box.List() }))
	api.Handle("POST /api/inbox/seen", action(func(*http.Request) error { return box.SeeAll() }))
	api.Handle("POST /api/inbox/{number}/seen", numbered(func(_ *http.Request, item int) error { return box.See(item) }))
	api.Handle("DELETE /api/inbox", action(func(*http.Request) error { return box.Clear() }))
	api.Handle("DELETE /api/inbox/{number}", numbered(func(_ *http.Request, item int) error { return box.Dismiss(item) }))
}
