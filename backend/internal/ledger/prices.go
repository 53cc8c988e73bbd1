package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"gorm.io/gorm"

	"osagent/backend/internal/config"
	"osagent/backend/protocol"
)

// The values of protocol.ModelCall.CostSource.
const (
	byProvider = "provider"
	byUser     = "user"
	byListing  = "models.dev"
	local      = "local"
)

// known is every price there is. What cannot be read is left out, which leaves a cost unknown.
type known struct {
	own    map[string]protocol.Price
	listed func() listing
}

func (l Ledger) known() known {
	settings, _ := config.Load(l.Dir)
	return known{settings.Prices, sync.OnceValue(l.listing)}
}

func (k known) find(server, model string) (price protocol.Price, source string) {
	if price, set := k.own[model]; set {
		return price, byUser
	}
	if price, listed := k.listed().Servers[server][strings.TrimPrefix(model, "models/")]; listed {
		return price, byListing
	}
	return price, ""
}

func cacheRead(price protocol.Price) float64 {
	if price.CacheRead != nil {
		return *price.CacheRead
	}
	return price.Input
}

// pricing returns what fills in the cost of a server's calls. It reads the prices when it first needs them.
func (l Ledger) pricing(server Server) func(*row) {
	find := sync.OnceValues(func() (protocol.Price, string) { return l.known().find(address(server.URL), server.Model) })
	return func(r *row) {
		if r.CostUSD != nil {
			r.CostSource = byProvider
		} else if server.Local {
			r.CostUSD, r.CostSource = new(0.0), local
		} else if price, source := find(); source != "" && r.PromptTokens > 0 {
			cached := min(r.CachedTokens, r.PromptTokens)
			cost := float64(r.PromptTokens-cached)*price.Input + float64(cached)*cacheRead(price) + float64(r.CompletionTokens)*price.Output
			r.CostUSD, r.CostSource = new(cost/1e6), source
		}
	}
}

func (l Ledger) unpriced() *gorm.DB {
	return l.DB.Model(&row{}).Where("cost_usd IS NULL AND prompt_tokens > 0")
}

// fillIn prices the past calls whose cost was unknown, where it now can.
func (l Ledger) fillIn() error {
	var used []row
	err := l.unpriced().Distinct("server", "model").Find(&used).Error
	prices := l.known()
	for _, r := range used {
		if price, source := prices.find(r.Server, r.Model); source != "" {
			cost := gorm.Expr("(max(prompt_tokens - cached_tokens, 0) * ? + min(cached_tokens, prompt_tokens) * ? + completion_tokens * ?) / 1e6", price.Input, cacheRead(price), price.Output)
			err = errors.Join(err, l.unpriced().Where("server = ? AND model = ?", r.Server, r.Model).Updates(map[string]any{"cost_usd": cost, "cost_source": source}).Error)
		}
	}
	return err
}

// Prices says which are known.
func (l Ledger) Prices() (prices protocol.Prices, err error) {
	settings, err := config.Load(l.Dir)
	if err != nil {
		return prices, err
	}
	for _, model := range slices.Sorted(maps.Keys(settings.Prices)) {
		prices.Own = append(prices.Own, protocol.ModelPrice{Model: model, Price: settings.Prices[model]})
	}
	listed := l.listing()
	for _, models := range listed.Servers {
		prices.Listed += len(models)
	}
	prices.Updated = listed.Updated
	return prices, l.unpriced().Distinct("model").Order("model").Pluck("model", &prices.Unpriced).Error
}

// SetPrice saves the user's own for a model, on whichever server.
func (l Ledger) SetPrice(set protocol.ModelPrice) error {
	const longestName = 500
	if set.Model = strings.TrimSpace(set.Model); set.Model == "" || len(set.Model) > longestName {
		return fmt.Errorf("name the model as its provider does, in up to %d characters", longestName)
	} else if err := config.CheckPrice(set.Price); err != nil {
		return err
	}
	value, _ := json.Marshal(set.Price) // checked numbers always encode
	if err := config.Save(l.Dir, config.Change{Key: config.PricesKey, Within: []string{set.Model}, Value: value}); err != nil {
		return err
	}
	return l.fillIn()
}

// UnsetPrice removes it. Past calls keep their costs.
func (l Ledger) UnsetPrice(model string) error {
	if _, set := l.known().own[model]; !set {
		return fmt.Errorf("you have set no price for %q", model)
	}
	return config.Save(l.Dir, config.Change{Key: config.PricesKey, Within: []string{model}})
}
