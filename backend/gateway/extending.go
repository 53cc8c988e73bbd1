package gateway

import (
	"net/http"
	"strconv"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleExtending(api *http.ServeMux, e *engine.Engine) {
	api.Handle("GET /api/user-tools", route(func(r *http.Request, _ none) ([]protocol.UserTool, error) { return e.UserTools().List(r.Context()) }))
	api.Handle("POST /api/user-tools", route(func(r *http.Request, tool protocol.NewUserTool) (protocol.UserTool, error) {
		return e.UserTools().Add(r.Context(), tool)
	}))
	api.Handle("PATCH /api/user-tools/{name}", route(func(r *http.Request, change protocol.UserToolChange) (protocol.UserTool, error) {
		return e.UserTools().Trust(r.Context(), r.PathValue("name"), change.Trusted)
	}))
	api.Handle("DELETE /api/user-tools/{name}", route(func(r *http.Request, _ none) (protocol.UserTool, error) {
		return e.UserTools().Remove(r.Context(), r.PathValue("name"))
	}))
	hook := func(r *http.Request) int {
		number, _ := strconv.Atoi(r.PathValue("number")) // no hook has the number 0
		return number
	}
	api.Handle("GET /api/hooks", route(func(*http.Request, none) ([]protocol.Hook, error) { return e.Hooks().List() }))
	api.Handle("POST /api/hooks", route(func(_ *http.Request, added protocol.NewHook) (none, error) { return none{}, e.Hooks().Add(added) }))
	api.Handle("PATCH /api/hooks/{number}", route(func(r *http.Request, change protocol.HookChange) (none, error) {
		return none{}, e.Hooks().Enable(hook(r), change.Enabled)
	}))
	api.Handle("DELETE /api/hooks/{number}", route(func(r *http.Request, _ none) (protocol.Hook, error) { return e.Hooks().Remove(hook(r)) }))
	api.Handle("GET /api/script-languages", route(func(*http.Request, none) ([]protocol.ScriptLanguage, error) { return engine.ScriptLanguages(), nil }))
}
