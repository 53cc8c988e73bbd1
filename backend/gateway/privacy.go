package gateway

import (
	"net/http"
	"strconv"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handlePrivacy(api *http.ServeMux, e *engine.Engine) {
	api.Handle("POST /api/privacy/try", route(func(r *http.Request, trial protocol.FilterTrial) (protocol.FilteredText, error) {
		return e.TryFilter(r.Context(), trial.Text)
	}))
	api.Handle("GET /api/privacy/sent", route(func(*http.Request, none) ([]protocol.SentRequest, error) { return e.Privacy().Sent() }))
	api.Handle("GET /api/privacy/sent/{number}", route(func(r *http.Request, _ none) (protocol.FilteredText, error) {
		id, _ := strconv.Atoi(r.PathValue("number")) // none is 0
		return e.Privacy().Request(id)
	}))
	api.Handle("DELETE /api/privacy/sent", action(func(*http.Request) error { return e.Privacy().ClearSent() }))
}
