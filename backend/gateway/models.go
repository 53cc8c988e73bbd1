package gateway

import (
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleModels(api *http.ServeMux, library *engine.Library) {
	api.Handle("GET /api/models", route(func(r *http.Request, _ none) (protocol.Models, error) { return library.Overview(r.Context()) }))
	api.Handle("DELETE /api/models/{name...}", action(func(r *http.Request) error { return library.Remove(r.PathValue("name")) }))
	api.Handle("GET /api/downloads", route(func(*http.Request, none) ([]protocol.Download, error) { return library.Downloads(), nil }))
	api.Handle("POST /api/downloads", route(func(r *http.Request, request protocol.DownloadRequest) (protocol.Download, error) {
		return library.Start(r.Context(), request)
	}))
	api.Handle("POST /api/downloads/{id}/pause", action(func(r *http.Request) error { return library.Pause(r.Context(), r.PathValue("id")) }))
	api.Handle("POST /api/downloads/{id}/resume", action(func(r *http.Request) error { return library.Resume(r.PathValue("id")) }))
	api.Handle("DELETE /api/downloads/{id}", action(func(r *http.Request) error { return library.Discard(r.Context(), r.PathValue("id")) }))
}
