package gateway

import (
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleAgents(api *http.ServeMux, e *engine.Engine) {
	name := func(r *http.Request) string { return r.PathValue("name") }
	api.Handle("GET /api/agents", route(func(*http.Request, none) ([]protocol.Agent, error) { return e.Agents().List(), nil }))
	api.Handle("POST /api/agents", route(func(_ *http.Request, from protocol.AgentImport) (protocol.Agent, error) {
		return e.Agents().Import(from)
	}))
	api.Handle("PUT /api/agents/{name}", route(func(r *http.Request, edit protocol.AgentEdit) (none, error) {
		return none{}, e.Agents().Save(name(r), edit)
	}))
	api.Handle("DELETE /api/agents/{name}", action(func(r *http.Request) error {
		_, err := e.Agents().Remove(name(r))
		return err
	}))
	api.Handle("GET /api/agents/{name}/export", route(func(r *http.Request, _ none) (export protocol.AgentImport, err error) {
		export.Text, err = e.Agents().Export(name(r))
		return export, err
	}))
	api.Handle("POST /api/agents/{name}/export", route(func(r *http.Request, to protocol.Location) (none, error) {
		return none{}, e.Agents().ExportTo(name(r), to.Path)
	}))
	api.Handle("GET /api/agent-revisions", route(func(r *http.Request, _ none) ([]protocol.Revision, error) {
		return e.Agents().History(r.URL.Query().Get("agent"), mostListed)
	}))
	api.Handle("POST /api/agent-revisions/{number}/revert", numbered(func(_ *http.Request, revision int) error { return e.Agents().Revert(revision) }))
}
