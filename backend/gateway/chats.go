package gateway

import (
	"errors"
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func (g *gateway) handleChats(api *http.ServeMux) {
	e := g.engine
	api.Handle("GET /api/chats", route(g.listChats))
	api.Handle("GET /api/chats/{id}/info", route(func(r *http.Request, _ none) (protocol.Chat, error) { return e.Chats().Get(r.PathValue("id")) }))
	api.Handle("PATCH /api/chats/{id}", route(func(r *http.Request, change protocol.ChatChange) (protocol.Chat, error) {
		return e.Chats().Change(r.PathValue("id"), change)
	}))
	api.Handle("GET /api/chats/{id}/export", route(func(r *http.Request, _ none) (protocol.Export, error) { return e.Chats().Export(r.PathValue("id")) }))
	api.Handle("POST /api/chats/{id}/export", route(func(r *http.Request, to protocol.Location) (none, error) {
		return none{}, e.Chats().ExportTo(r.PathValue("id"), to.Path)
	}))
	api.Handle("DELETE /api/chats/{id}/queue", route(func(r *http.Request, _ none) ([]protocol.Message, error) { return e.Withdraw(r.PathValue("id")) }))
	api.Handle("POST /api/chats/{id}/compact", route(func(r *http.Request, _ none) (protocol.Started, error) { return e.Compact(r.PathValue("id")) }))
	api.Handle("POST /api/chats/{id}/jobs/{number}/stop", numbered(func(r *http.Request, job int) error { return e.StopJob(r.PathValue("id"), job) }))
}

func (g *gateway) listChats(r *http.Request, _ none) ([]protocol.Chat, error) {
	limit, limitErr := number(r, "limit", 100, 1000)
	offset, offsetErr := number(r, "offset", 0, 1<<30)
	if err := errors.Join(limitErr, offsetErr); err != nil {
		return nil, err
	}
	archived := r.URL.Query().Get("archived")
	if archived != "" && archived != "true" && archived != "false" {
		return nil, errors.New("archived must be true or false")
	}
	return g.engine.Chats().Page(engine.ChatQuery{Text: r.URL.Query().Get("q"), Archived: archived == "true", Limit: limit, Offset: offset})
}
