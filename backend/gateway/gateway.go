// Package gateway serves an engine over HTTP and WebSocket.
package gateway

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"reflect"
	"strconv"

	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/display"
)

// Options configures a gateway.
type Options struct {
	Token string
	// Names are those, besides localhost, by which a browser may reach it: each a host, with any port that its address has.
	Names []string
	// Pages is the front end. It holds no data, so it needs no token.
	Pages   fs.FS
	Desktop Desktop
}

type gateway struct {
	engine *engine.Engine
	Options
	callers callers
	signIns *signIns
}

// New returns the gateway's handler.
func New(e *engine.Engine, options Options) http.Handler {
	g := &gateway{engine: e, Options: options, callers: callers{byKey: map[int]*caller{}}, signIns: newSignIns(e.Dir(), options.Token)}
	api := http.NewServeMux()
	api.Handle("GET /api/status", route(g.status))
	api.Handle("DELETE /api/status/notice", action(func(*http.Request) error {
		e.DismissDataNotice()
		return nil
	}))
	api.Handle("PUT /api/model", route(g.chooseModel))
	api.Handle("POST /api/model/unload", action(func(r *http.Request) error { return e.UnloadModel(r.Context()) }))
	handleModels(api, e.Models())
	handleProviders(api, e)
	handleKnowledge(api, e.Knowledge())
	handleUpdates(api, engine.Updater{Dir: e.Dir()})
	api.Handle("GET /api/settings", route(func(*http.Request, none) (protocol.Settings, error) { return e.Settings().Shown() }))
	api.Handle("PATCH /api/settings", route(g.changeSettings))
	api.Handle("POST /api/warm", action(func(r *http.Request) error { return e.Warm(r.Context()) }))
	g.handleChats(api)
	g.handleUndo(api)
	g.handleKeys(api)
	g.handleArtifacts(api)
	handleComposing(api, e)
	handleMemory(api, e)
	handleSkills(api, e)
	handleAgents(api, e)
	handleMCP(api, e.MCP())
	handleExtending(api, e)
	handleDocuments(api, e)
	handlePrivacy(api, e)
	handleActivity(api, e)
	handleInbox(api, e.Inbox())
	handleWeb(api, e)
	handleAutomations(api, e.Automations())
	handleWebhooks(api, e.Webhooks())
	handleChannels(api, e.Channels())
	handleBackups(api, e.Backups(), g.Desktop)
	api.Handle("GET /api/diagnostics", route(func(r *http.Request, _ none) (protocol.Diagnostics, error) {
		return engine.Diagnose(r.Context(), e.Dir(), e.Overrides(), engine.Desktop{ServiceURL: "http://" + localAddress(r).String(), HotkeyProblem: g.Desktop.HotkeyProblem}), nil
	}))
	api.Handle("GET /api/tools", route(func(*http.Request, none) ([]protocol.ToolInfo, error) { return e.Tools() }))
	api.Handle("POST /api/grants", route(func(_ *http.Request, grant protocol.NewGrant) (none, error) {
		return none{}, e.Grants().AllowFolder(grant.Folder)
	}))
	api.Handle("GET /api/grants", route(func(*http.Request, none) ([]protocol.Grant, error) { return e.Grants().List() }))
	api.Handle("DELETE /api/grants/{number}", numbered(func(_ *http.Request, grant int) error { return e.Grants().Revoke(grant) }))
	api.Handle("POST /api/overlay/show", action(func(*http.Request) error { return g.Desktop.ShowOverlay() }))
	api.Handle("POST /api/overlay/toggle", action(func(*http.Request) error { return g.Desktop.ToggleOverlay() }))
	api.Handle("POST /api/window/show", route(g.showWindow))
	api.Handle("POST /api/notifications/{key}", action(func(r *http.Request) error { return g.Desktop.PressNotification(r.PathValue("key")) }))
	api.Handle("POST /api/quit", action(func(*http.Request) error {
		g.Desktop.Quit()
		return nil
	}))
	api.Handle("POST /api/restart", action(func(*http.Request) error { return g.Desktop.Restart() }))
	api.Handle("DELETE /api/sign-in", action(g.signIns.signOut))
	api.HandleFunc("GET /ws", g.watch)
	api.HandleFunc("/", noRoute)
	guarded := g.authenticate(api, g.handlePublic(api))

	all := http.NewServeMux()
	all.HandleFunc("POST /api/sign-in", g.signIns.handle)
	all.Handle("/api/", guarded)
	all.Handle("/v1/", guarded)
	all.Handle("/ws", guarded)
	all.Handle("/", http.FileServerFS(options.Pages))
	return g.refuseOtherSites(all)
}

// none is the body of a request or a reply that carries nothing.
type none struct{}

// maxBodyBytes leaves room for a largest message with its escapes.
const maxBodyBytes = 4 * engine.MaxMessageBytes

// route makes a handler that takes and returns JSON.
func route[In, Out any](handle func(*http.Request, In) (Out, error)) endpoint {
	return endpoint{in: reflect.TypeFor[In](), out: reflect.TypeFor[Out](), HandlerFunc: func(w http.ResponseWriter, r *http.Request) {
		var in In
		if r.ContentLength != 0 {
			decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBodyBytes))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&in); err != nil {
				fail(w, r, unreadable(err))
				return
			}
		}
		out, err := handle(r, in)
		if err != nil {
			fail(w, r, err)
			return
		}
		reply(w, http.StatusOK, out)
	}}
}

func action(do func(*http.Request) error) endpoint {
	return route(func(r *http.Request, _ none) (none, error) { return none{}, do(r) })
}

func numbered(do func(*http.Request, int) error) http.Handler {
	return action(func(r *http.Request) error {
		number, err := strconv.Atoi(r.PathValue("number"))
		if err != nil {
			return fmt.Errorf("%q is not a number", r.PathValue("number"))
		}
		return do(r, number)
	})
}

func (g *gateway) status(*http.Request, none) (protocol.Status, error) {
	status := g.engine.Status()
	status.HotkeyProblem, status.DataNotice = g.Desktop.HotkeyProblem(), g.engine.DataNotice()
	status.NoDisplay, status.JustRestored = !display.Present(), g.engine.JustRestored()
	return status, nil
}

func (g *gateway) chooseModel(r *http.Request, choice protocol.ModelChoice) (protocol.Status, error) {
	if err := g.engine.ChooseModel(r.Context(), choice); err != nil {
		return protocol.Status{}, err
	}
	return g.status(r, none{})
}

func number(r *http.Request, name string, fallback, most int) (int, error) {
	if !r.URL.Query().Has(name) {
		return fallback, nil
	}
	value, err := strconv.Atoi(r.URL.Query().Get(name))
	if err != nil || value < 0 || value > most {
		return 0, fmt.Errorf("%s must be a number from 0 to %d", name, most)
	}
	return value, nil
}
