package gateway

import (
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleAutomations(api *http.ServeMux, book engine.AutomationBook) {
	api.Handle("GET /api/automations", route(func(r *http.Request, _ none) ([]protocol.Automation, error) {
		return book.List(r.URL.Query().Get("kind"))
	}))
	api.Handle("POST /api/automations", route(func(_ *http.Request, plan protocol.AutomationPlan) (protocol.Automation, error) {
		return book.Add(plan)
	}))
	api.Handle("GET /api/automations/{id}", route(func(r *http.Request, _ none) (protocol.Automation, error) {
		return book.Find(r.PathValue("id"))
	}))
	api.Handle("PUT /api/automations/{id}", route(func(r *http.Request, plan protocol.AutomationPlan) (protocol.Automation, error) {
		return book.Replace(r.PathValue("id"), plan)
	}))
	api.Handle("DELETE /api/automations/{id}", action(func(r *http.Request) error { return book.Remove(r.PathValue("id")) }))
	api.Handle("POST /api/automations/{id}/pause", action(func(r *http.Request) error { return book.Pause(r.PathValue("id"), true) }))
	api.Handle("POST /api/automations/{id}/resume", action(func(r *http.Request) error { return book.Pause(r.PathValue("id"), false) }))
	api.Handle("POST /api/automations/{id}/runs", route(func(r *http.Request, _ none) (protocol.AutomationRun, error) {
		return book.RunNow(r.PathValue("id"))
	}))
	api.Handle("GET /api/automations/{id}/runs", route(func(r *http.Request, _ none) ([]protocol.AutomationRun, error) {
		limit, err := number(r, "limit", 50, engine.KeptRuns)
		if err != nil {
			return nil, err
		}
		return book.History(r.PathValue("id"), limit)
	}))
	api.Handle("POST /api/schedule-preview", route(func(_ *http.Request, schedule protocol.Schedule) (protocol.SchedulePreview, error) {
		return book.Preview(schedule)
	}))
}
