package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"osagent/backend/internal/netguard"
)

const (
	loadLimit = 20 * time.Second
	// A page has settled once it has been quiet for this long. A request older than longRequest may never end.
	quiet       = 250 * time.Millisecond
	longRequest = 5 * time.Second
)

var errNoTab = errors.New("the browser has no page open; call browser_open")

type tab struct {
	*chromedp.Target
	close context.CancelFunc

	mutex    sync.Mutex
	loading  bool
	loaded   time.Time
	active   time.Time
	requests map[network.RequestID]time.Time
}

// attach makes a tab the one in use. Without an id, it opens a new one.
func (s *session) attach(ctx context.Context, id target.ID) error {
	if id == "" {
		made, err := cdp.Call(ctx, s, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", NewWindow: new(true)})
		if err != nil {
			return err
		}
		id = made.TargetID
	}
	t := &tab{requests: map[network.RequestID]time.Time{}}
	life, end := context.WithCancel(s.Context)
	defer context.AfterFunc(ctx, end)()
	own, closeTab := chromedp.NewContext(life, chromedp.WithTargetID(id))
	if err := chromedp.Listen(own, func(event any) { s.notice(own, t, cdp.FrameID(id), event) }); err != nil {
		end()
		return err
	}
	t.Target, t.close = chromedp.FromContext(own).Target, closeTab
	s.tabs = append(s.tabs, t)
	return nil
}

// notice runs on the tab's reader, so it must not wait for the browser.
func (s *session) notice(own context.Context, t *tab, top cdp.FrameID, event any) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	switch event := event.(type) {
	case *page.EventFrameStartedLoading:
		t.loading = t.loading || event.FrameID == top
	case *page.EventFrameStoppedLoading:
		t.loading = t.loading && event.FrameID != top
	case *page.EventDomContentEventFired: // its pictures are waited for as requests
		t.loading, t.loaded = false, time.Now()
	case *page.EventFrameRequestedNavigation:
	case *page.EventFrameNavigated:
		if event.Frame.ID == top {
			s.leash.arrived()
			clear(t.requests)
		}
	case *network.EventRequestWillBeSent:
		t.requests[event.RequestID] = time.Now()
	case *network.EventLoadingFinished:
		delete(t.requests, event.RequestID)
	case *network.EventLoadingFailed:
		delete(t.requests, event.RequestID)
	case *network.EventWebSocketCreated:
		if address, err := netguard.Parse(strings.Replace(event.URL, "ws", "http", 1)); err == nil {
			s.leash.judge(request{method: http.MethodGet, address: address})
		}
	case *page.EventJavascriptDialogOpening:
		go s.answerDialog(own, event)
	default:
		return
	}
	t.active = time.Now()
}

// answerDialog says yes to a page's question only in a step that was approved.
func (s *session) answerDialog(own context.Context, dialog *page.EventJavascriptDialogOpening) {
	step := s.leash.current()
	if step.handedOver {
		return
	}
	asks := dialog.Type == page.DialogTypeConfirm || dialog.Type == page.DialogTypePrompt
	if asks && !step.sending {
		s.leash.note("The page asked %q, and was told no. To say yes, use the action submit on the same element.", dialog.Message)
	} else if dialog.Message != "" {
		s.leash.note("The page said %q.", dialog.Message)
	}
	_, _ = chromedp.Call(own, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: !asks || step.sending, PromptText: dialog.DefaultPrompt})
}

func (t *tab) settled(since time.Time, held int) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if !t.loading && min(time.Since(since), time.Since(t.loaded)) > longRequest { // it polls, and will never rest
		return true
	}
	for _, start := range t.requests {
		if time.Since(start) < longRequest {
			held--
		}
	}
	return !t.loading && held >= 0 && time.Since(t.active) > quiet && time.Since(since) > quiet
}

// catchUp goes to a tab that the page or the user has opened, or back from one that has closed. It reports whether it moved.
func (s *session) catchUp(ctx context.Context) (moved bool, err error) {
	listed, err := cdp.Call(ctx, s, target.GetTargets, target.GetTargetsParams{})
	if err != nil {
		return false, err
	}
	before := len(s.tabs)
	s.tabs = slices.DeleteFunc(s.tabs, func(t *tab) bool {
		return !slices.ContainsFunc(listed.TargetInfos, func(info *target.Info) bool { return info.TargetID == t.TargetID })
	})
	for _, info := range listed.TargetInfos {
		known := slices.ContainsFunc(s.tabs, func(t *tab) bool { return info.TargetID == t.TargetID })
		if !known && info.Type == "page" && strings.HasPrefix(info.URL, "http") && !s.leash.stalled() {
			return true, s.attach(ctx, info.TargetID)
		}
	}
	if len(s.tabs) == 0 {
		return false, errNoTab
	}
	return len(s.tabs) < before, nil
}

func (s *session) tab() *tab { return s.tabs[len(s.tabs)-1] }

// settle waits for what a step has set off. A page that never rests is taken as it is.
func (s *session) settle(ctx context.Context) error {
	start := time.Now()
	for moved := true; moved && time.Since(start) < loadLimit; {
		brief, cancel := context.WithTimeout(ctx, longRequest)
		_, _ = run[struct{}](brief, s, "breathe", aimed{}) // it fails if the page is leaving
		cancel()
		for since := time.Now(); !s.leash.stalled() && !s.tab().settled(since, len(s.leash.waiting())) && time.Since(start) < loadLimit; {
			if !pause(ctx) {
				return ctx.Err()
			}
			if time.Since(since) > time.Second && !s.has(ctx, s.tab()) {
				break
			}
		}
		var err error
		if moved, err = s.catchUp(ctx); err != nil {
			return err
		}
	}
	return nil
}

// stopLoading gives up a page that is on its way, since a tab answers nothing until that has come.
func (s *session) stopLoading() {
	ctx, cancel := s.Within(context.Background(), time.Second)
	defer cancel()
	if len(s.tabs) > 0 {
		_, _ = cdp.Call(ctx, s.tab(), page.StopLoading, cdp.Empty{})
	}
}

func (s *session) has(ctx context.Context, t *tab) bool {
	_, err := cdp.Call(ctx, s, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.TargetID})
	return err == nil
}

func (s *session) navigate(ctx context.Context, address *url.URL) error {
	if _, err := s.catchUp(ctx); errors.Is(err, errNoTab) {
		if err := s.attach(ctx, ""); err != nil {
			return err
		}
	} else if err != nil {
		return err
	}
	went, err := cdp.Call(ctx, s.tab(), page.Navigate, page.NavigateParams{URL: address.String()})
	if err != nil || went.IsDownload || went.ErrorText == "" || went.ErrorText == "net::ERR_HTTP_RESPONSE_CODE_FAILURE" {
		return err
	}
	return fmt.Errorf("the page did not open: %w", cmp.Or(s.leash.failure(), errors.New(went.ErrorText)))
}

// back closes a tab that has no earlier page.
func (s *session) back(ctx context.Context) error {
	history, err := cdp.Call(ctx, s.tab(), page.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return err
	}
	switch at := history.CurrentIndex; {
	case at > 0 && history.Entries[at-1].URL != "about:blank":
		_, err = cdp.Call(ctx, s.tab(), page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[at-1].ID})
	case len(s.tabs) > 1:
		s.tab().close()
		s.tabs = s.tabs[:len(s.tabs)-1]
	default:
		err = errors.New("there is no earlier page")
	}
	return err
}
