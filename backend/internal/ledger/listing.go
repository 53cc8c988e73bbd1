package ledger

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"time"

	"osagent/backend/internal/config"
	"osagent/backend/protocol"
	"osagent/internal/atomicfile"
	"osagent/internal/fetch"
)

const (
	listingURL      = "https://models.dev/api.json"
	listingVariable = "OSAGENT_PRICES_URL"
	largestListing  = 64 << 20
)

// listing is what is kept of models.dev: prices by a server's address, and then by model.
type listing struct {
	Updated time.Time                            `json:"updated"`
	Servers map[string]map[string]protocol.Price `json:"servers"`
}

func (l Ledger) listing() (kept listing) {
	if data, err := os.ReadFile(l.Dir.Prices()); err != nil || json.Unmarshal(data, &kept) != nil {
		return listing{}
	}
	return kept
}

// ownClients has the addresses that models.dev leaves out, because those providers have client libraries of their own.
var ownClients = map[string]string{
	"openai": "https://api.openai.com", "anthropic": "https://api.anthropic.com", "google": "https://generativelanguage.googleapis.com/v1beta/openai",
	"groq": "https://api.groq.com/openai", "mistral": "https://api.mistral.ai", "xai": "https://api.x.ai", "cerebras": "https://api.cerebras.ai",
	"togetherai": "https://api.together.xyz", "deepinfra": "https://api.deepinfra.com/v1/openai", "perplexity": "https://api.perplexity.ai",
}

// UpdatePrices fetches the list at models.dev. Only the user's own request may lead to it.
func (l Ledger) UpdatePrices(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	response, err := fetch.Client{}.Do(ctx, http.MethodGet, cmp.Or(os.Getenv(listingVariable), listingURL))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, largestListing))
	if err != nil {
		return fmt.Errorf("the list of prices broke off (%w); try again", err)
	}
	fetched := listing{Updated: time.Now().UTC(), Servers: readListing(data)}
	if len(fetched.Servers) == 0 {
		return errors.New("what came is not a list of prices, so those that were known are kept; try again later")
	}
	data, _ = json.Marshal(fetched) // checked numbers always encode
	if err := atomicfile.Write(l.Dir.Prices(), data, 0o600); err != nil {
		return err
	}
	return l.fillIn()
}

// readListing passes over each provider or model that it cannot use. Where two providers share an address, the higher price holds.
func readListing(data []byte) map[string]map[string]protocol.Price {
	var providers map[string]json.RawMessage
	_ = json.Unmarshal(data, &providers)
	servers := map[string]map[string]protocol.Price{}
	for _, id := range slices.Sorted(maps.Keys(providers)) {
		var provider struct {
			API    string
			Models map[string]json.RawMessage
		}
		_ = json.Unmarshal(providers[id], &provider)
		server := address(cmp.Or(provider.API, ownClients[id]))
		for name, entry := range provider.Models {
			price, usable := readPrice(entry)
			if other, twice := servers[server][name]; !usable || server == "" || twice && other.Input+other.Output >= price.Input+price.Output {
				continue
			}
			if servers[server] == nil {
				servers[server] = map[string]protocol.Price{}
			}
			servers[server][name] = price
		}
	}
	return servers
}

func readPrice(entry json.RawMessage) (price protocol.Price, usable bool) {
	var model struct {
		Cost struct {
			Input, Output *float64
			CacheRead     *float64 `json:"cache_read"`
		}
	}
	if json.Unmarshal(entry, &model) != nil || model.Cost.Input == nil || model.Cost.Output == nil {
		return price, false
	}
	price = protocol.Price{Input: *model.Cost.Input, Output: *model.Cost.Output, CacheRead: model.Cost.CacheRead}
	return price, config.CheckPrice(price) == nil
}
