package gateway

import (
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleDocuments(api *http.ServeMux, e *engine.Engine) {
	api.Handle("POST /api/documents/read", route(func(r *http.Request, request protocol.DocumentRequest) (protocol.Document, error) {
		return e.Documents().Read(r.Context(), request, nil)
	}))
	api.Handle("POST /api/documents/query", route(func(r *http.Request, query protocol.TableQuery) (protocol.TableResult, error) {
		return e.Documents().Query(r.Context(), query)
	}))
}
