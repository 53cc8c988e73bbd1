package cli

import (
	"fmt"
	"strings"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[pricesCommand](pastGroup, "prices", "Say what hosted models cost.")
}

type pricesCommand struct {
	List   listPricesCommand   `cmd:"" default:"withargs" help:"Show which prices are known."`
	Update updatePricesCommand `cmd:"" help:"Fetch the list of prices from models.dev."`
	Set    setPriceCommand     `cmd:"" help:"Give a model a price of your own, in US dollars for a million tokens."`
	Unset  unsetPriceCommand   `cmd:"" help:"Remove your own price."`
}

type (
	listPricesCommand   struct{ listing }
	updatePricesCommand struct{}
	setPriceCommand     struct {
		Name      string   `arg:"" name:"model" help:"Its name on its server."`
		Input     float64  `arg:"" help:"The price of what it reads."`
		Output    float64  `arg:"" help:"The price of what it writes."`
		CacheRead *float64 `placeholder:"USD" help:"The price of what it reads from its cache."`
	}
	unsetPriceCommand struct {
		Name string `arg:"" name:"model" help:"Its name on its server."`
	}
)

func (c listPricesCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) (protocol.Prices, error) { return e.Ledger().Prices() }, func(prices protocol.Prices) []styled.Line {
		var table styled.Table
		for _, own := range prices.Own {
			cached := ""
			if own.Price.CacheRead != nil {
				cached = fmt.Sprintf("$%g cached", *own.Price.CacheRead)
			}
			table.Add(styled.Plain, own.Model, fmt.Sprintf("$%g in", own.Price.Input), fmt.Sprintf("$%g out", own.Price.Output), cached)
		}
		notes := "No list of prices has been fetched. `osagent prices update` gets one from models.dev."
		if !prices.Updated.IsZero() {
			notes = words.Count(prices.Listed, "price") + " from models.dev, fetched " + words.Ago(prices.Updated) + "."
		}
		if len(prices.Unpriced) > 0 {
			notes += "\nUsed at an unknown cost: " + strings.Join(prices.Unpriced, ", ") + ". `osagent prices set MODEL INPUT OUTPUT` gives one a price."
		}
		return append(fitted(table), styled.Plain.Lines(notes)...)
	})
}

func (updatePricesCommand) Run(in invocation) error {
	stdio.Note("Fetching the list from models.dev…")
	if err := in.withEngine(false, func(e *engine.Engine) error { return e.Ledger().UpdatePrices(in.ctx) }); err != nil {
		return interruptedOr(in, err)
	}
	return listPricesCommand{}.Run(in)
}

func (c setPriceCommand) Run(in invocation) error {
	return in.act("Saved.", func(e *engine.Engine) error {
		return e.Ledger().SetPrice(protocol.ModelPrice{Model: c.Name, Price: protocol.Price{Input: c.Input, Output: c.Output, CacheRead: c.CacheRead}})
	})
}

func (c unsetPriceCommand) Run(in invocation) error {
	return in.act("Removed.", func(e *engine.Engine) error { return e.Ledger().UnsetPrice(c.Name) })
}
