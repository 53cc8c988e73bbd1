package gateway

import (
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleUpdates(api *http.ServeMux, updater engine.Updater) {
	api.Handle("GET /api/about", route(func(*http.Request, none) (protocol.About, error) { return updater.About(), nil }))
	api.Handle("POST /api/update/check", route(func(r *http.Request, _ none) (protocol.Update, error) { return updater.Check(r.Context()) }))
	api.Handle("POST /api/update", route(func(r *http.Request, _ none) (protocol.Update, error) { return updater.Update(r.Context()) }))
}
