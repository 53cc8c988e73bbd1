package gateway

import (
	"net/http"
	"strconv"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// mostListed bounds each list of facts, summaries and revisions.
const mostListed = 200

func handleMemory(api *http.ServeMux, e *engine.Engine) {
	api.Handle("GET /api/memory", route(func(*http.Request, none) (protocol.Memory, error) { return e.Remembered() }))
	api.Handle("PUT /api/memory/files/{name}", route(func(r *http.Request, edit protocol.TextEdit) (none, error) {
		return none{}, e.Memory().Save(r.PathValue("name"), edit)
	}))
	api.Handle("GET /api/memory/revisions", route(func(*http.Request, none) ([]protocol.Revision, error) { return e.Memory().History(mostListed) }))
	api.Handle("POST /api/memory/revisions/{number}/revert", numbered(func(_ *http.Request, revision int) error { return e.Memory().Revert(revision) }))
	api.Handle("GET /api/memory/facts", route(func(r *http.Request, _ none) ([]protocol.Fact, error) {
		return e.Memory().Facts(r.URL.Query().Get("q"), mostListed)
	}))
	api.Handle("PUT /api/memory/facts/{number}", route(func(r *http.Request, edit protocol.FactEdit) (none, error) {
		fact, _ := strconv.Atoi(r.PathValue("number")) // no fact is 0
		return none{}, e.Memory().Correct(fact, edit)
	}))
	api.Handle("POST /api/memory/facts/{number}/accept", numbered(func(_ *http.Request, fact int) error { return e.Memory().Accept(fact) }))
	api.Handle("DELETE /api/memory/facts/{number}", numbered(func(_ *http.Request, fact int) error { return e.Memory().Forget(fact) }))
	api.Handle("GET /api/memory/summaries", route(func(*http.Request, none) ([]protocol.Summary, error) { return e.Memory().Summaries(mostListed) }))
	api.Handle("PUT /api/memory/summaries/{id}", route(func(r *http.Request, edit protocol.TextEdit) (none, error) {
		return none{}, e.Memory().Summarise(r.PathValue("id"), edit.Text)
	}))
	api.Handle("POST /api/memory/learn", route(func(r *http.Request, _ none) (protocol.Learnt, error) { return e.Learn(r.Context(), func(int, int) {}) }))
}
