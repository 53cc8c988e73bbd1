package gateway

import (
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleWebhooks(api *http.ServeMux, book engine.WebhookBook) {
	api.Handle("GET /api/webhooks/{id}", route(func(r *http.Request, _ none) (protocol.WebhookAccess, error) {
		return book.Access(r.PathValue("id"))
	}))
	api.Handle("GET /api/webhooks/{id}/secret", route(func(r *http.Request, _ none) (protocol.WebhookSecret, error) {
		return book.Secret(r.PathValue("id"), false)
	}))
	api.Handle("POST /api/webhooks/{id}/secret", route(func(r *http.Request, _ none) (protocol.WebhookSecret, error) {
		return book.Secret(r.PathValue("id"), true)
	}))
}
