package gateway

import (
	"errors"
	"net/http"
	"strconv"
	"time"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// paged serves a list of the activity's.
func paged[Item any](list func(engine.ActivityQuery) ([]Item, error)) http.Handler {
	return route(func(r *http.Request, _ none) ([]Item, error) {
		limit, limitErr := number(r, "limit", 50, 1000)
		offset, offsetErr := number(r, "offset", 0, 1<<30)
		if err := errors.Join(limitErr, offsetErr); err != nil {
			return nil, err
		}
		return list(engine.ActivityQuery{Chat: r.URL.Query().Get("chat"), Words: r.URL.Query().Get("q"), Limit: limit, Offset: offset})
	})
}

func handleActivity(api *http.ServeMux, e *engine.Engine) {
	book := e.Activity()
	api.Handle("GET /api/activity/runs", paged(book.Runs))
	api.Handle("GET /api/activity/audit", paged(book.Audit))
	api.Handle("GET /api/activity/calls", paged(book.Calls))
	api.Handle("GET /api/activity/runs/{run}", route(func(r *http.Request, _ none) (protocol.RunActivity, error) { return book.Run(r.PathValue("run")) }))
	api.Handle("GET /api/activity/runs/{run}/replay", route(func(r *http.Request, _ none) (protocol.Replay, error) {
		return e.Replay(r.Context(), r.PathValue("run"))
	}))
	api.Handle("POST /api/activity/runs/{run}/compare", route(func(r *http.Request, with protocol.ComparisonRequest) (protocol.Comparison, error) {
		return e.Compare(r.Context(), r.PathValue("run"), with.Provider, func(int, int) {})
	}))
	api.Handle("GET /api/activity/calls/{number}", route(func(r *http.Request, _ none) (protocol.RecordedCall, error) {
		id, _ := strconv.Atoi(r.PathValue("number")) // none is 0
		return book.Request(id)
	}))
	api.Handle("GET /api/activity/usage", route(func(r *http.Request, _ none) (protocol.UsageReport, error) {
		days, err := number(r, "days", 30, engine.MostUsageDays)
		if err != nil {
			return protocol.UsageReport{}, err
		}
		return e.Ledger().Usage(time.Now(), days)
	}))
	api.Handle("GET /api/prices", route(func(*http.Request, none) (protocol.Prices, error) { return e.Ledger().Prices() }))
	api.Handle("POST /api/prices", route(func(_ *http.Request, set protocol.ModelPrice) (none, error) { return none{}, e.Ledger().SetPrice(set) }))
	api.Handle("DELETE /api/prices", action(func(r *http.Request) error { return e.Ledger().UnsetPrice(r.URL.Query().Get("model")) }))
	api.Handle("POST /api/prices/update", action(func(r *http.Request) error { return e.Ledger().UpdatePrices(r.Context()) }))
	api.Handle("GET /api/traces", route(func(*http.Request, none) (protocol.TraceStats, error) { return e.Traces().Stats() }))
	api.Handle("GET /api/traces/export", route(func(*http.Request, none) (protocol.TraceExport, error) { return e.Traces().Exported() }))
	api.Handle("POST /api/traces/export", route(func(_ *http.Request, to protocol.Location) (none, error) {
		_, err := e.Traces().Save(to.Path)
		return none{}, err
	}))
}
