package gateway

import (
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleChannels(api *http.ServeMux, book engine.ChannelBook) {
	api.Handle("GET /api/channel-services", route(func(*http.Request, none) ([]protocol.ChannelService, error) {
		return engine.ChannelServices(), nil
	}))
	api.Handle("GET /api/channels", route(func(*http.Request, none) ([]protocol.Channel, error) { return book.List() }))
	api.Handle("POST /api/channels", route(func(r *http.Request, draft protocol.ChannelDraft) (protocol.Channel, error) {
		return book.Add(r.Context(), draft)
	}))
	api.Handle("PUT /api/channels/{id}", route(func(r *http.Request, draft protocol.ChannelDraft) (protocol.Channel, error) {
		return book.Replace(r.Context(), r.PathValue("id"), draft)
	}))
	api.Handle("DELETE /api/channels/{id}", action(func(r *http.Request) error { return book.Remove(r.Context(), r.PathValue("id")) }))
	api.Handle("POST /api/channels/{id}/pause", action(func(r *http.Request) error { return book.Pause(r.PathValue("id"), true) }))
	api.Handle("POST /api/channels/{id}/resume", action(func(r *http.Request) error { return book.Pause(r.PathValue("id"), false) }))
	api.Handle("POST /api/channels/{id}/pair", route(func(r *http.Request, _ none) (protocol.PairingCode, error) {
		return book.Pair(r.PathValue("id"))
	}))
	api.Handle("DELETE /api/channels/{id}/accounts/{account}", action(func(r *http.Request) error {
		return book.Unpair(r.PathValue("id"), r.PathValue("account"))
	}))
}
