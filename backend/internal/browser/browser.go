// Package browser lets a chat's model drive a real browser, on a leash.
package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/chrome"
	"osagent/backend/internal/netguard"
	"osagent/backend/internal/sandbox"
	"osagent/internal/display"
)

const (
	stepLimit = 90 * time.Second
	idleLimit = 30 * time.Minute
	// longestOutline keeps a step of browsing cheap even in a large window.
	longestOutline = 6000
	keywords       = "browser chrome website web page site online login javascript "
)

// Browser is one chat's. It starts on first use, and ends when it has been idle. The zero value is ready.
type Browser struct {
	mutex sync.Mutex
	open  *session
	idle  *time.Timer
}

// Close ends it, and throws its profile away unless that is kept.
func (b *Browser) Close() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.close()
}

func (b *Browser) close() {
	if b.open != nil {
		b.idle.Stop()
		b.open.close()
		b.open = nil
	}
}

// Tools drive a Browser for one run. Each call needs a netguard.Leave in its context.
type Tools struct {
	*Browser
	Place   chrome.Place
	Visible bool
	// Lasts is false in a process that ends with its run, where nothing can be handed over.
	Lasts bool
	// Anonymous withholds the kept profiles.
	Anonymous bool
	Disk      sandbox.FS
	Workspace string
	// Given reports whether the user wrote a text.
	Given     func(text string) bool
	MaxOutput int
}

type openInput struct {
	URL string `json:"url"`
}

type observeInput struct {
	Find   string `json:"find,omitempty" jsonschema:"show only the lines with this text"`
	Offset int    `json:"offset,omitempty"`
}

// All returns the five tools.
func (t Tools) All() []agent.Tool {
	// A step that was approved for one thing must not do another, so Run follows the plan that Effects made.
	planned := func(in actInput) plan {
		made, _ := in.pinned.Get(func() (plan, error) { return t.plan(in), nil }) // a plan holds its own problem
		return made
	}
	return []agent.Tool{
		agent.NewTool(agent.Definition[openInput]{
			Name: "browser_open", Description: "Open a page in a browser, to fill in forms or click. It shows numbered elements, for browser_act.",
			Keywords: keywords + "visit go navigate fill form book order sign up", Exclusive: true, Run: t.openPage,
			About:   agent.About{Group: "Web", Risk: agent.Sensitive, Summary: "Open a page in a browser of its own.", Obstacle: t.missingBrowser},
			Effects: func(in openInput) agent.Effects { return t.browsing(in.URL) },
		}),
		agent.NewTool(agent.Definition[actInput]{
			Name: "browser_act", Description: "Act on the browser's page. Use handover when the user must log in or solve a puzzle.",
			Keywords: keywords + "fill form click type button submit download book order sign up", Exclusive: true,
			About:   agent.About{Group: "Web", Risk: agent.Disruptive, Summary: "Click and type there. It asks before it submits.", Obstacle: t.missingBrowser},
			Effects: func(in actInput) agent.Effects { return t.effectsOf(planned(in)) },
			Run:     func(ctx context.Context, in actInput, _ io.Writer) agent.Result { return t.act(ctx, planned(in)) },
		}),
		agent.NewTool(agent.Definition[observeInput]{
			Name: "browser_observe", Description: "See the browser's page again, or more of it.", Keywords: keywords + "look", Exclusive: true, Run: t.observe,
			About:   agent.About{Group: "Web", Risk: agent.ReadOnly, Summary: "Look at that page.", Obstacle: t.missingBrowser},
			Effects: func(observeInput) agent.Effects { return agent.Effects{Risk: agent.ReadOnly} },
		}),
		agent.NewTool(agent.Definition[extractInput]{
			Name: "browser_extract", Description: "Take the tables, text or links from the browser's page.",
			Keywords: keywords + "scrape table csv", Exclusive: true, Effects: t.extractEffects, Run: t.extract,
			About: agent.About{Group: "Web", Risk: agent.Mutating, Summary: "Take its text, links or tables, and save a table.", Obstacle: t.missingBrowser},
		}),
		agent.NewTool(agent.Definition[struct{}]{
			Name: "browser_close", Description: "Close the browser.", Exclusive: true,
			About:   agent.About{Group: "Web", Risk: agent.ReadOnly, Summary: "Close that browser.", Obstacle: t.missingBrowser},
			Effects: func(struct{}) agent.Effects { return agent.Effects{Risk: agent.ReadOnly} },
			Run: func(context.Context, struct{}, io.Writer) agent.Result {
				t.Close()
				return agent.OK("closed")
			},
		}),
	}
}

func (t Tools) missingBrowser() string {
	if _, err := t.Place.Find(); err != nil {
		return err.Error()
	}
	return ""
}

func (t Tools) downloadsFolder() string { return filepath.Join(t.Workspace, downloadsFolder) }

// browsing is the effects of a step that sends nothing of the model's but these addresses. Any step may download.
func (t Tools) browsing(addresses ...string) agent.Effects {
	return agent.Effects{Risk: agent.Mutating, Action: "use the browser", URLs: addresses, Writes: []string{t.downloadsFolder()}, OnlyMoves: true}
}

// step runs work on the open browser, and adds what the leash has to tell. It needs the mutex.
func (t Tools) step(ctx context.Context, approved mode, pages []*url.URL, work func(context.Context, *session) (agent.Result, error)) agent.Result {
	s := t.open
	if s == nil || s.Context.Err() != nil {
		t.close()
		return agent.Fail(errNoTab.Error())
	}
	defer t.idle.Reset(idleLimit)
	leave, _ := netguard.Of(ctx)
	approved.onward = leave.Onward
	s.leash.begin(leave, approved, pages...)
	timed, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	result, err := work(timed, s)
	if ctx.Err() != nil && !s.leash.stalled() {
		s.stopLoading()
	}
	notes := s.leash.end()
	if held := s.leash.waiting(); len(held) > 0 {
		notes = append(notes, fmt.Sprintf("The page wants to send data to %s. Nothing was sent. To send it, call browser_act with the action submit and no element.", hostsOf(held)))
	}
	switch {
	case s.Context.Err() != nil:
		t.close()
		return agent.Fail("the browser has closed; call browser_open")
	case s.leash.stalled():
		result = agent.Result{Display: agent.Display{Summary: "not sent"}}
	case err != nil && errors.Is(timed.Err(), context.DeadlineExceeded):
		t.close()
		return agent.Fail("the page did not answer in 90 seconds, so the browser was closed")
	case err != nil:
		return agent.Fail(strings.Join(append([]string{strings.TrimSuffix(err.Error(), ".") + "."}, notes...), " "))
	}
	return noted(result, notes)
}

func noted(result agent.Result, notes []string) agent.Result {
	for _, note := range notes {
		result.Content = strings.TrimSpace(result.Content + "\n[" + note + "]")
		result.Display.Text = strings.TrimSpace(result.Display.Text + "\n" + note)
	}
	return result
}

func hostsOf(requests []request) string {
	var hosts []string
	for _, r := range requests {
		hosts = append(hosts, r.address.Host)
	}
	slices.Sort(hosts)
	return strings.Join(slices.Compact(hosts), " and ")
}

func (t Tools) outlineRoom() int { return min(t.MaxOutput, longestOutline) }

// report waits for what a step has set off, and shows how the page differs from before.
func (t Tools) report(ctx context.Context, s *session, before view) (agent.Result, error) {
	if err := s.settle(ctx); err != nil || s.leash.stalled() {
		return agent.Result{}, err
	}
	downloaded := s.downloads.stage(ctx, t.Disk, t.downloadsFolder())
	now, err := s.look(ctx)
	if err != nil && len(downloaded) > 0 {
		return noted(agent.Result{}, downloaded), nil
	} else if err != nil {
		return agent.Result{}, err
	}
	return noted(now.since(before).Part(0, t.outlineRoom()), downloaded), nil
}

func (t Tools) openPage(ctx context.Context, in openInput, _ io.Writer) agent.Result {
	address, err := netguard.Parse(in.URL)
	if err != nil {
		return agent.Fail(err.Error())
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	site := Profiles{t.Place.Dir}.siteFor(address)
	if t.Anonymous {
		site = ""
	}
	// A kept profile goes along to a host that its site has sent it to, as for a login.
	if s := t.open; s != nil && (s.Context.Err() != nil || s.profile.site != site && (site != "" || !s.leash.wasKeptFrom(address))) {
		t.close()
	}
	if t.open == nil {
		if t.open, err = startSession(ctx, t.Place, site, t.Visible && display.Present()); err != nil {
			return agent.Fail(err.Error())
		}
		t.idle = time.AfterFunc(idleLimit, t.Close)
	}
	return t.step(ctx, mode{}, []*url.URL{address}, func(ctx context.Context, s *session) (agent.Result, error) {
		s.release(nil)
		if err := s.navigate(ctx, address); err != nil {
			return agent.Result{}, err
		}
		return t.report(ctx, s, view{})
	})
}

// reading is step for work that only looks at the page.
func (t Tools) reading(ctx context.Context, work func(context.Context, *session, view) (agent.Result, error)) agent.Result {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.step(ctx, mode{}, nil, func(ctx context.Context, s *session) (agent.Result, error) {
		if _, err := s.catchUp(ctx); err != nil {
			return agent.Result{}, err
		}
		now, err := s.look(ctx)
		if err != nil {
			return agent.Result{}, err
		}
		return work(ctx, s, now)
	})
}

func (t Tools) observe(ctx context.Context, in observeInput, _ io.Writer) agent.Result {
	return t.reading(ctx, func(_ context.Context, _ *session, now view) (agent.Result, error) {
		page := now.page(slices.DeleteFunc(slices.Clone(now.Lines), func(line string) bool { return !strings.Contains(strings.ToLower(line), strings.ToLower(in.Find)) }))
		page.Text = cmp.Or(page.Text, "(No line has that text.)")
		return page.Part(in.Offset, t.outlineRoom()), nil
	})
}
