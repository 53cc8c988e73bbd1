package provider

import (
	"cmp"
	"context"
	"net/url"

	"osagent/backend/internal/config"
	"osagent/backend/internal/knowledge/embedder"
	"osagent/backend/internal/privacy"
	"osagent/backend/model"
)

// Embeddings returns a saved profile's server, for an embedding model on it. It makes no request.
func (p Profiles) Embeddings(profile, modelName string, book privacy.Book) (embedder.Endpoint, error) {
	settings, err := config.Load(p.Dir)
	if err != nil {
		return embedder.Endpoint{}, err
	}
	profile, at, err := findProfile(settings, profile)
	if err != nil {
		return embedder.Endpoint{}, err
	}
	address, err := url.Parse(at.URL)
	if err != nil {
		return embedder.Endpoint{}, err
	}
	at.Name = modelName
	endpoint := embedder.Endpoint{
		URL: model.BaseURL(at.URL), Host: cmp.Or(remoteHost(at), address.Host), Headers: at.Headers, Local: runsHere(remoteHost(at), vendorOf(at)),
		Key: func(ctx context.Context) (string, error) { return key(ctx, p.secrets(), profile, at, "") },
	}
	if settings.Privacy.Covers(remoteHost(at)) {
		filter := book.Filter(settings.Privacy, at.URL)
		endpoint.Mask, endpoint.Transport = filter.Mask, filter.Recording(nil)
	}
	return endpoint, nil
}
