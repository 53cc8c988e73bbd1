package gateway

import (
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleWeb(api *http.ServeMux, e *engine.Engine) {
	browsers := e.Browsers()
	api.Handle("GET /api/search", route(func(*http.Request, none) (protocol.SearchSetup, error) { return e.Search() }))
	api.Handle("PUT /api/search", route(func(r *http.Request, choice protocol.SearchChoice) (none, error) {
		return none{}, e.ChooseSearch(r.Context(), choice)
	}))
	api.Handle("GET /api/browser", route(func(*http.Request, none) (protocol.Browser, error) { return browsers.Describe() }))
	api.Handle("POST /api/browser/download", action(func(r *http.Request) error { return browsers.Install(r.Context()) }))
	api.Handle("POST /api/browser/sites", route(func(_ *http.Request, site protocol.Site) (none, error) {
		_, err := browsers.Keep(site.URL)
		return none{}, err
	}))
	api.Handle("DELETE /api/browser/sites/{site}", action(func(r *http.Request) error { return browsers.Forget(r.PathValue("site")) }))
	api.Handle("POST /api/browser/login", route(func(r *http.Request, site protocol.Site) (none, error) {
		_, err := browsers.Login(r.Context(), site.URL)
		return none{}, err
	}))
}
