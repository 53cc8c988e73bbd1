package gateway

import (
	"context"
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func (g *gateway) handleUndo(api *http.ServeMux) {
	e := g.engine
	api.Handle("GET /api/undo", route(func(*http.Request, none) (protocol.UndoUsage, error) { return e.History().Usage() }))
	api.Handle("GET /api/undo/runs", route(g.pastRuns))
	api.Handle("DELETE /api/undo", action(func(*http.Request) error { return e.History().Free("") }))
	api.Handle("DELETE /api/undo/runs/{run}", action(func(r *http.Request) error { return e.History().Free(r.PathValue("run")) }))
}

func (g *gateway) pastRuns(r *http.Request, _ none) ([]protocol.PastRun, error) {
	limit, err := number(r, "limit", 100, 1000)
	if err != nil {
		return nil, err
	}
	return g.engine.History().PastRuns(r.URL.Query().Get("chat"), limit)
}

func (g *gateway) changes(r *http.Request, _ none) (protocol.Changes, error) {
	return g.engine.History().Changes(r.Context(), r.PathValue("id"), r.PathValue("run"))
}

func (g *gateway) diff(r *http.Request, _ none) (protocol.FileDiff, error) {
	return g.engine.History().Diff(r.PathValue("run"), r.URL.Query().Get("path"))
}

type restorer func(engine.UndoBook, context.Context, engine.Within, protocol.Selection) (protocol.Restored, error)

func (g *gateway) restore(turn restorer) func(*http.Request, protocol.Selection) (protocol.Restored, error) {
	return func(r *http.Request, selection protocol.Selection) (protocol.Restored, error) {
		return turn(g.engine.History(), r.Context(), engine.Within{Chat: r.PathValue("id")}, selection)
	}
}
