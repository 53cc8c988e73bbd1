package gateway

import (
	"mime"
	"net/http"
	"os"
	"time"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func (g *gateway) handleArtifacts(api *http.ServeMux) {
	const path = "/api/chats/{id}/artifacts/{artifact}"
	api.Handle("GET "+path+"/preview", onArtifact(g, func(r *http.Request, a engine.Artifact, _ none) (protocol.Preview, error) {
		return a.Preview(r.Context())
	}))
	api.Handle("GET "+path+"/history", onArtifact(g, func(_ *http.Request, a engine.Artifact, _ none) (protocol.ArtifactHistory, error) { return a.History() }))
	api.Handle("POST "+path+"/restore", route(func(r *http.Request, _ none) (protocol.Artifact, error) {
		return g.engine.RestoreArtifact(r.PathValue("id"), r.PathValue("artifact"))
	}))
	api.Handle("POST "+path+"/open", onArtifact(g, func(r *http.Request, a engine.Artifact, _ none) (none, error) { return none{}, a.Open(r.Context()) }))
	api.Handle("POST "+path+"/reveal", onArtifact(g, func(r *http.Request, a engine.Artifact, _ none) (none, error) { return none{}, a.Reveal(r.Context()) }))
	api.Handle("POST "+path+"/save", onArtifact(g, func(_ *http.Request, a engine.Artifact, to protocol.Location) (none, error) {
		return none{}, a.Save(to.Path)
	}))
}

func (g *gateway) artifact(r *http.Request) (engine.Artifact, error) {
	return g.engine.Artifact(r.PathValue("id"), r.PathValue("artifact"))
}

func onArtifact[In, Out any](g *gateway, handle func(*http.Request, engine.Artifact, In) (Out, error)) http.Handler {
	return route(func(r *http.Request, in In) (out Out, err error) {
		found, err := g.artifact(r)
		if err != nil {
			return out, err
		}
		return handle(r, found, in)
	})
}

// download never names the file's real type, so that nothing the model wrote runs as a page of ours.
func (g *gateway) download(w http.ResponseWriter, r *http.Request) {
	var file *os.File
	found, err := g.artifact(r)
	if err == nil {
		file, err = os.Open(found.Path())
	}
	if err != nil {
		fail(w, r, err)
		return
	}
	defer file.Close()
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": found.Name}))
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; frame-ancestors 'none'")
	http.ServeContent(w, r, "", time.Time{}, file)
}
