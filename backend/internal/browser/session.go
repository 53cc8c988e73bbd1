package browser

import (
	"context"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"osagent/backend/internal/chrome"
	"osagent/backend/internal/netguard"
)

// session is a running browser on a leash. Only one call uses it at a time.
type session struct {
	*chrome.Browser
	place     chrome.Place
	profile   profile
	visible   bool
	leash     leash
	downloads downloads
	// tabs ends with the one in use.
	tabs []*tab
	// last is the page as the model last saw it.
	last view
}

func startSession(ctx context.Context, place chrome.Place, site string, visible bool) (*session, error) {
	if _, err := place.Find(); err != nil {
		return nil, err
	}
	held, err := Profiles{place.Dir}.hold(site)
	if err != nil {
		return nil, err
	}
	s := &session{place: place, profile: held, visible: visible}
	s.downloads.folder = filepath.Join(held.folder, "osagent-downloads")
	if err = held.prepare(); err == nil {
		err = s.launch(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, held.release())
	}
	return s, nil
}

func (s *session) launch(ctx context.Context) error {
	life, stopProxy := context.WithCancel(context.Background())
	address, err := proxy{&s.leash}.serve(life)
	var b *chrome.Browser
	if err == nil {
		b, err = s.place.Launch(ctx, chrome.Options{Profile: s.profile.folder, Proxy: address, Visible: s.visible})
	}
	if err != nil {
		stopProxy()
		return err
	}
	s.Browser, s.tabs = b, nil
	context.AfterFunc(b.Context, stopProxy)
	follow(cdp.Events(b.Context, b, fetch.RequestPaused), func(paused fetch.EventRequestPaused) { go s.intercept(b, paused) })
	s.downloads.watch(b)
	_, fetchErr := cdp.Call(ctx, b, fetch.Enable, fetch.EnableParams{})
	_, downloadErr := cdp.Call(ctx, b, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllowAndName, DownloadPath: s.downloads.folder, EventsEnabled: new(true),
	})
	if err := errors.Join(fetchErr, downloadErr); err != nil {
		b.Kill()
		return err
	}
	return nil
}

func follow[Event any](events iter.Seq2[Event, error], handle func(Event)) {
	go func() {
		for event, err := range events {
			if err == nil {
				handle(event)
			}
		}
	}()
}

// intercept sees the requests of every tab, frame and worker.
func (s *session) intercept(b *chrome.Browser, paused fetch.EventRequestPaused) {
	r := request{
		id: paused.RequestID, method: paused.Request.Method, redirected: paused.RedirectedRequestID != "",
		beacon: paused.ResourceType == network.ResourceTypePing || paused.ResourceType == network.ResourceTypeCSPViolationReport,
	}
	for _, part := range paused.Request.PostDataEntries {
		r.body += string(part.Bytes)
	}
	if paused.ResourceType == network.ResourceTypeDocument { // a tab's id is also its top frame's
		found, err := cdp.Call(b.Context, b, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: target.ID(paused.FrameID)})
		r.navigates = err == nil && found.TargetInfo.Type == "page"
	}
	decision := refuse
	if address, err := netguard.Parse(paused.Request.URL); err == nil {
		r.address = address
		decision = s.leash.judge(r)
	} else if strings.HasPrefix(paused.Request.URL, "chrome-extension://") || strings.HasPrefix(paused.Request.URL, "chrome://") && !r.navigates { // its PDF viewer
		decision = pass
	}
	if decision != hold {
		answer(b, decision, r)
	}
}

// answer ignores errors, which mean that the page has given the request up.
func answer(b *chrome.Browser, decision verdict, requests ...request) {
	for _, r := range requests {
		if decision == pass {
			_, _ = cdp.Call(b.Context, b, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: r.id})
		} else { // this reason leaves a tab on the page that it has
			_, _ = cdp.Call(b.Context, b, fetch.FailRequest, fetch.FailRequestParams{RequestID: r.id, ErrorReason: network.ErrorReasonAborted})
		}
	}
}

// release sends those of the held requests that were approved, and drops the rest.
func (s *session) release(approved []request) {
	sent, dropped := s.leash.take(approved)
	answer(s.Browser, refuse, dropped...)
	answer(s.Browser, pass, sent...)
}

// show starts a headless browser again with a window, and with the cookies that a restart would lose.
func (s *session) show(ctx context.Context) error {
	had, err := cdp.Call(ctx, s, storage.GetCookies, storage.GetCookiesParams{})
	if err != nil {
		return err
	}
	var cookies []*network.CookieParam
	for _, c := range had.Cookies {
		if c.Session {
			cookies = append(cookies, &network.CookieParam{
				Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: c.SameSite, PartitionKey: c.PartitionKey,
			})
		}
	}
	s.Quit()
	s.visible = true
	if err := s.launch(ctx); err != nil || len(cookies) == 0 {
		return err
	}
	_, err = cdp.Call(ctx, s, storage.SetCookies, storage.SetCookiesParams{Cookies: cookies})
	return err
}

func (s *session) close() {
	if s.profile.site == "" {
		s.Kill()
	} else {
		s.Quit()
	}
	_ = os.RemoveAll(s.downloads.folder)
	_ = s.profile.release() // what is left is swept up later
}

// pause waits a moment, and reports whether to go on.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(25 * time.Millisecond):
		return true
	}
}
