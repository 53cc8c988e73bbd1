package ledger

import (
	"testing"

	"osagent/backend/internal/config"
)

const sample = `{
	"openai": {"models": {"a": {"cost": {"input": 1, "output": 2}}, "free of a price": {}}},
	"plan": {"api": "https://API.example.org/v1/", "models": {"b": {"cost": {"input": 0, "output": 0}}}},
	"by the token": {"api": "https://api.example.org", "models": {"b": {"cost": {"input": 3, "output": 4}}, "c": {"cost": {"input": -1, "output": 1}}}},
	"nowhere": {"models": {"d": {"cost": {"input": 1, "output": 1}}}}
}`

func TestPricesAreListedByAddressAndNeverTooLow(t *testing.T) {
	servers := readListing([]byte(sample))
	if own, shared := servers["api.openai.com"], servers["api.example.org"]; len(servers) != 2 || len(own) != 1 || own["a"].Output != 2 || len(shared) != 1 || shared["b"].Input != 3 {
		t.Errorf("servers = %+v", servers)
	}
}

func FuzzReadListing(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		for server, models := range readListing(data) {
			for _, price := range models {
				if server == "" || config.CheckPrice(price) != nil {
					t.Errorf("%q has %+v", server, price)
				}
			}
		}
	})
}
