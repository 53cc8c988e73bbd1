package gateway

import (
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleSkills(api *http.ServeMux, e *engine.Engine) {
	name := func(r *http.Request) string { return r.PathValue("name") }
	api.Handle("GET /api/skills", route(func(r *http.Request, _ none) ([]protocol.Skill, error) {
		return e.Skills().List(r.URL.Query().Get("q")), nil
	}))
	api.Handle("GET /api/skills/{name}", route(func(r *http.Request, _ none) (protocol.SkillText, error) { return e.Skills().Text(name(r)) }))
	api.Handle("PUT /api/skills/{name}", route(func(r *http.Request, edit protocol.TextEdit) (none, error) {
		return none{}, e.Skills().Save(name(r), edit)
	}))
	api.Handle("PATCH /api/skills/{name}", route(func(r *http.Request, change protocol.SkillChange) (none, error) {
		return none{}, e.Skills().Change(name(r), change)
	}))
	api.Handle("DELETE /api/skills/{name}", action(func(r *http.Request) error { return e.Skills().Remove(name(r)) }))
	api.Handle("GET /api/skills/{name}/revisions", route(func(r *http.Request, _ none) ([]protocol.Revision, error) {
		return e.Skills().History(name(r), mostListed)
	}))
	api.Handle("POST /api/skills/revisions/{number}/revert", numbered(func(_ *http.Request, revision int) error { return e.Skills().Revert(revision) }))
	api.Handle("GET /api/skill-drafts", route(func(*http.Request, none) ([]protocol.SkillDraft, error) { return e.Skills().Drafts(), nil }))
	api.Handle("POST /api/skill-drafts", route(func(r *http.Request, from protocol.SkillImport) ([]protocol.SkillDraft, error) {
		return e.Skills().Import(r.Context(), from.Source)
	}))
	api.Handle("POST /api/skill-drafts/{name}/accept", route(func(r *http.Request, edit protocol.TextEdit) (none, error) {
		return none{}, e.Skills().Accept(name(r), edit)
	}))
	api.Handle("DELETE /api/skill-drafts/{name}", action(func(r *http.Request) error { return e.Skills().Discard(name(r)) }))
}
