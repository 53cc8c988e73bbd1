package gateway

import (
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleMCP(api *http.ServeMux, servers *engine.MCPServers) {
	name := func(r *http.Request) string { return r.PathValue("name") }
	api.Handle("GET /api/mcp", route(func(*http.Request, none) ([]protocol.MCPServer, error) { return servers.List() }))
	api.Handle("POST /api/mcp", route(func(r *http.Request, addition protocol.MCPAddition) (protocol.MCPAdded, error) {
		return servers.Add(r.Context(), addition)
	}))
	api.Handle("PATCH /api/mcp/{name}", route(func(r *http.Request, change protocol.MCPChange) (none, error) {
		return none{}, servers.Change(name(r), change)
	}))
	api.Handle("DELETE /api/mcp/{name}", action(func(r *http.Request) error { return servers.Remove(r.Context(), name(r)) }))
	api.Handle("POST /api/mcp/{name}/restart", route(func(r *http.Request, _ none) (protocol.MCPServer, error) {
		return servers.Check(r.Context(), name(r))
	}))
	api.Handle("GET /api/mcp/{name}/log", route(func(r *http.Request, _ none) (protocol.MCPLog, error) { return servers.Log(name(r)) }))
	api.Handle("POST /api/mcp/{name}/sign-in", action(func(r *http.Request) error { return servers.SignIn(r.Context(), name(r), func(string) {}) }))
	api.Handle("DELETE /api/mcp/{name}/sign-in", action(func(r *http.Request) error { return servers.SignOut(r.Context(), name(r)) }))
}
