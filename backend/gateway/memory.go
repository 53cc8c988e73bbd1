package gateway

import (
	"net/http"
	"strconv"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// mostListed bounds each list of facts, summaries and revisions.
const mostListed = 200

// ofMemory is route for the shared memory or, with "of" in the query, an agent's own.
func ofMemory[In, Out any](e *engine.Engine, handle func(engine.Memory, *http.Request, In) (Out, error)) http.Handler {
	return route(func(r *http.Request, in In) (out Out, err error) {
		known, err := e.MemoryOf(r.URL.Query().Get("of"))
		if err != nil {
			return out, err
		}
		return handle(known, r, in)
	})
}

func handleMemory(api *http.ServeMux, e *engine.Engine) {
	numberIn := func(r *http.Request) int {
		number, _ := strconv.Atoi(r.PathValue("number")) // no fact or revision is 0
		return number
	}
	onNumber := func(do func(engine.Memory, int) error) http.Handler {
		return ofMemory(e, func(m engine.Memory, r *http.Request, _ none) (none, error) { return none{}, do(m, numberIn(r)) })
	}
	api.Handle("GET /api/memory", ofMemory(e, func(m engine.Memory, _ *http.Request, _ none) (protocol.Memory, error) {
		return e.Learning().Overview(m)
	}))
	api.Handle("PUT /api/memory/files/{name}", ofMemory(e, func(m engine.Memory, r *http.Request, edit protocol.TextEdit) (none, error) {
		return none{}, m.Save(r.PathValue("name"), edit)
	}))
	api.Handle("GET /api/memory/revisions", ofMemory(e, func(m engine.Memory, _ *http.Request, _ none) ([]protocol.Revision, error) {
		return m.History(mostListed)
	}))
	api.Handle("POST /api/memory/revisions/{number}/revert", onNumber(engine.Memory.Revert))
	api.Handle("GET /api/memory/facts", ofMemory(e, func(m engine.Memory, r *http.Request, _ none) ([]protocol.Fact, error) {
		return m.Facts(r.URL.Query().Get("q"), mostListed)
	}))
	api.Handle("PUT /api/memory/facts/{number}", ofMemory(e, func(m engine.Memory, r *http.Request, edit protocol.FactEdit) (none, error) {
		return none{}, m.Correct(numberIn(r), edit)
	}))
	api.Handle("POST /api/memory/facts/{number}/accept", onNumber(engine.Memory.Accept))
	api.Handle("DELETE /api/memory/facts/{number}", onNumber(engine.Memory.Forget))
	api.Handle("GET /api/memory/summaries", ofMemory(e, func(m engine.Memory, _ *http.Request, _ none) ([]protocol.Summary, error) {
		return m.Summaries(mostListed)
	}))
	api.Handle("PUT /api/memory/summaries/{id}", route(func(r *http.Request, edit protocol.TextEdit) (none, error) {
		return none{}, e.Memory().Summarise(r.PathValue("id"), edit.Text)
	}))
	api.Handle("POST /api/memory/learn", route(func(r *http.Request, _ none) (protocol.Learnt, error) {
		return e.Learning().Now(r.Context(), func(int, int) {})
	}))
}
