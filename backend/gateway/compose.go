package gateway

import (
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleComposing(api *http.ServeMux, e *engine.Engine) {
	api.Handle("GET /api/drafts/{key}", route(func(r *http.Request, _ none) (protocol.Message, error) { return e.Composer().Draft(r.PathValue("key")) }))
	api.Handle("PUT /api/drafts/{key}", route(func(r *http.Request, draft protocol.Message) (none, error) {
		return none{}, e.Composer().SaveDraft(r.PathValue("key"), draft)
	}))
	api.Handle("GET /api/files", route(func(r *http.Request, _ none) ([]protocol.Location, error) {
		return e.Composer().FindFiles(r.Context(), r.URL.Query().Get("chat"), "", r.URL.Query().Get("q"))
	}))
}
