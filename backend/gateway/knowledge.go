package gateway

import (
	"math"
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleKnowledge(api *http.ServeMux, base *engine.KnowledgeBase) {
	api.Handle("GET /api/knowledge", route(func(*http.Request, none) (protocol.Knowledge, error) {
		base.Freshen()
		return base.Overview()
	}))
	api.Handle("POST /api/knowledge/folders", route(func(_ *http.Request, folder protocol.Location) (protocol.Location, error) {
		path, err := base.Add(folder.Path)
		return protocol.Location{Path: path, Folder: true}, err
	}))
	api.Handle("DELETE /api/knowledge/folders", action(func(r *http.Request) error { return base.Remove(r.URL.Query().Get("path")) }))
	api.Handle("POST /api/knowledge/rebuild", action(func(*http.Request) error { return base.Rebuild() }))
	api.Handle("GET /api/knowledge/files", route(func(r *http.Request, _ none) (list protocol.KnowledgeFiles, err error) {
		query := r.URL.Query()
		selection := engine.KnowledgeFiles{Folder: query.Get("folder"), Name: query.Get("name"), Troubled: query.Get("problems") == "true"}
		if selection.Limit, err = number(r, "limit", 100, 1000); err != nil {
			return list, err
		}
		if selection.Offset, err = number(r, "offset", 0, math.MaxInt32); err != nil {
			return list, err
		}
		return base.Files(selection)
	}))
	api.Handle("GET /api/knowledge/search", route(func(r *http.Request, _ none) (protocol.Found, error) {
		limit, err := number(r, "limit", 10, engine.MostResults)
		if err != nil {
			return protocol.Found{}, err
		}
		return base.Search(r.Context(), engine.KnowledgeQuestion{Text: r.URL.Query().Get("q"), Folder: r.URL.Query().Get("folder"), Limit: limit})
	}))
	api.Handle("PUT /api/knowledge/embeddings", route(func(r *http.Request, choice protocol.EmbeddingChoice) (none, error) {
		return none{}, base.ChooseEmbeddings(r.Context(), choice)
	}))
	api.Handle("POST /api/knowledge/open", route(func(r *http.Request, source protocol.Source) (none, error) {
		return none{}, engine.ShowSource(r.Context(), source)
	}))
}
