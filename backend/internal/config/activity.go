package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"osagent/backend/protocol"
)

// Traces says what is written to .traces.
type Traces struct {
	Enabled bool `json:"enabled"`
	// RedactPaths writes ~ for the home folder.
	RedactPaths bool `json:"redactPaths"`
	// ExcludeTools has patterns, in which * stands for any text.
	ExcludeTools []string `json:"excludeTools"`
	// KeepDays is 0 for ever.
	KeepDays int `json:"keepDays"`
}

// Activity says how long a chat's requests to models are kept after its last.
type Activity struct {
	KeepDays int `json:"keepDays"`
}

// PricesKey holds the user's own prices, by the model's name.
const PricesKey = "prices"

// mostUSD is far above any price or limit.
const mostUSD = 1_000_000

// CheckCostLimit reports one that cannot be used. Its error reads on from the limit's name.
func CheckCostLimit(limit float64) error {
	if limit == 0 || limit >= 0.0001 && limit <= mostUSD {
		return nil
	}
	return fmt.Errorf("must be from 0.0001 to %d US dollars, or 0 for no limit", mostUSD)
}

func (c Config) checkCosts() (key string, err error) {
	if err := CheckCostLimit(c.Agent.MaxCostUSD); err != nil {
		return "agent.maxCostUsd", err
	}
	for _, model := range slices.Sorted(maps.Keys(c.Prices)) {
		if err := CheckPrice(c.Prices[model]); err != nil {
			return PricesKey + "." + model, err
		}
	}
	return "", nil
}

// CheckPrice reports one that cannot be used.
func CheckPrice(price protocol.Price) error {
	for _, amount := range []*float64{&price.Input, &price.Output, price.CacheRead} {
		if amount != nil && !(*amount >= 0 && *amount <= mostUSD) { // also true of NaN
			return errors.New("a price is in US dollars for a million tokens, from 0 to 1,000,000")
		}
	}
	return nil
}
