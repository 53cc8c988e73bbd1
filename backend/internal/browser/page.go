package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"osagent/backend/internal/netguard"
	"osagent/backend/internal/webpage"
)

//go:embed page.js
var pageScript string

// view is a page's outline.
type view struct {
	// Document tells one loading of a page from the next, in which the numbers start again.
	Document   string
	URL, Title string
	Status     int
	Lines      []string
	Controls   map[int]control
	// Forms has what is filled in, for each.
	Forms map[int][]string
}

type control struct {
	Role, Name string
	// Link is where a link leads.
	Link    string
	Checked bool
	// Target is where the control's Form is sent. Submits is set for its button.
	Target  string
	Form    int
	Submits bool
}

// aimed is the argument of page.js's methods.
type aimed struct {
	Document string `json:"document"`
	Element  int    `json:"element"`
	Text     string `json:"text"`
}

// run calls one of page.js's methods in the tab in use.
func run[Value any](ctx context.Context, s *session, method string, argument aimed) (value Value, err error) {
	ctx, cancel := s.untilStalled(ctx)
	defer cancel()
	world, err := cdp.Call(ctx, s.tab(), page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: cdp.FrameID(s.tab().TargetID), WorldName: "osagent"})
	if err != nil {
		return value, err
	}
	encoded, _ := json.Marshal(argument) // text and numbers always encode
	script := fmt.Sprintf("globalThis[Symbol.for('osagent')] ??=\n%s\nglobalThis[Symbol.for('osagent')].%s(%s)", pageScript, method, encoded)
	got, err := cdp.Call(ctx, s.tab(), runtime.Evaluate, runtime.EvaluateParams{
		Expression: script, ContextID: world.ExecutionContextID, ReturnByValue: new(true), AwaitPromise: new(true), UserGesture: new(true),
	})
	switch {
	case err != nil:
		return value, err
	case got.ExceptionDetails != nil:
		var thrown string
		if json.Unmarshal(got.Result.Value, &thrown) != nil {
			thrown = "the page could not be read: " + got.Result.Description
		}
		return value, errors.New(thrown)
	case len(got.Result.Value) == 0:
		return value, nil
	}
	return value, json.Unmarshal(got.Result.Value, &value)
}

// untilStalled returns a context that ends once the tab can no longer answer.
func (s *session) untilStalled(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		for pause(ctx) {
			if s.leash.stalled() {
				cancel()
			}
		}
	}()
	return ctx, cancel
}

// look reads the page, unless the user has left it off the leash.
func (s *session) look(ctx context.Context) (now view, err error) {
	for tries := 0; ; tries++ {
		if now, err = run[view](ctx, s, "outline", aimed{}); err == nil {
			break
		} else if tries == 2 || s.leash.stalled() || s.settle(ctx) != nil { // it may have moved on meanwhile
			return now, err
		}
	}
	s.last = view{}
	address, err := netguard.Parse(now.URL)
	switch {
	case now.URL == "about:blank":
		return now, errNoTab
	case err != nil && s.leash.failure() != nil:
		return now, fmt.Errorf("the page did not open: %w", s.leash.failure())
	case err != nil:
		return now, fmt.Errorf("the page did not open (%.200s); use the action back", strings.Join(now.Lines, " "))
	case !s.leash.admits(address):
		return now, fmt.Errorf("the browser is at %.300s, which is not approved; call browser_open", now.URL)
	}
	s.last = now
	return now, nil
}

func (v view) page(lines []string) webpage.Page {
	if v.Status >= 400 {
		lines = append([]string{fmt.Sprintf("(The site answered with HTTP status %d.)", v.Status)}, lines...)
	}
	return webpage.Page{URL: v.URL, Title: v.Title, Text: strings.Join(lines, "\n")}
}

// since returns only the new lines of a page that the model has seen, if those are few.
func (v view) since(before view) webpage.Page {
	had := map[string]bool{}
	for _, line := range before.Lines {
		had[line] = true
	}
	fresh := slices.DeleteFunc(slices.Clone(v.Lines), func(line string) bool { return had[line] })
	gone := len(before.Lines) - (len(v.Lines) - len(fresh))
	switch {
	case v.Document != before.Document || v.URL != before.URL || 2*max(len(fresh), gone) > len(v.Lines) || gone > len(fresh):
		return v.page(v.Lines)
	case len(fresh) == 0:
		return webpage.Page{URL: v.URL, Title: v.Title, Text: "(Nothing on the page changed.)"}
	}
	return webpage.Page{URL: v.URL, Title: v.Title, Text: "(Only this changed:)\n" + strings.Join(fresh, "\n")}
}
