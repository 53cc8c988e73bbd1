package gateway

import (
	"context"
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func (g *gateway) changes(r *http.Request, _ none) (protocol.Changes, error) {
	return g.engine.Changes(r.Context(), r.PathValue("id"), r.PathValue("run"))
}

func (g *gateway) diff(r *http.Request, _ none) (protocol.FileDiff, error) {
	return g.engine.Diff(r.PathValue("run"), r.URL.Query().Get("path"))
}

type restorer func(context.Context, engine.Within, protocol.Selection) (protocol.Restored, error)

func (g *gateway) restore(turn restorer) func(*http.Request, protocol.Selection) (protocol.Restored, error) {
	return func(r *http.Request, selection protocol.Selection) (protocol.Restored, error) {
		return turn(r.Context(), engine.Within{Chat: r.PathValue("id")}, selection)
	}
}
