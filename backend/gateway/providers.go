package gateway

import (
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleProviders(api *http.ServeMux, e *engine.Engine) {
	profiles := e.Providers()
	api.Handle("GET /api/providers", route(func(*http.Request, none) (protocol.Providers, error) { return profiles.List() }))
	api.Handle("GET /api/providers/nearby", route(func(r *http.Request, _ none) ([]protocol.Nearby, error) { return profiles.Nearby(r.Context()), nil }))
	api.Handle("POST /api/providers", route(func(r *http.Request, draft protocol.ProviderDraft) (protocol.Provider, error) {
		if err := e.CanChooseModel(); draft.Use && err != nil {
			return protocol.Provider{}, err
		}
		return profiles.Save(r.Context(), draft)
	}))
	api.Handle("POST /api/providers/discover", route(func(r *http.Request, draft protocol.ProviderDraft) (protocol.Connection, error) {
		return profiles.Discover(r.Context(), draft)
	}))
	api.Handle("POST /api/providers/test", route(func(r *http.Request, draft protocol.ProviderDraft) (protocol.Connection, error) {
		return profiles.Test(r.Context(), draft)
	}))
	api.Handle("DELETE /api/providers/{name...}", action(func(r *http.Request) error { return profiles.Remove(r.Context(), r.PathValue("name")) }))
}
