package browser

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"osagent/backend/agent"
	"osagent/backend/internal/chrome"
	"osagent/backend/internal/netguard"
	"osagent/internal/display"
)

var errNoScreen = errors.New("there is no screen on which to show the browser")

// handOver ends the turn with the browser on the screen and off the leash, until the model's next step.
func (t Tools) handOver(ctx context.Context, s *session) (agent.Result, error) {
	address, err := netguard.Parse(s.last.URL)
	switch {
	case err != nil:
		return agent.Result{}, errNoTab
	case !display.Present():
		return agent.Result{}, errNoScreen
	case !t.Lasts:
		return agent.Result{}, fmt.Errorf("this command ends with its answer; tell the user to run `osagent browser login %s://%s` and then ask again", address.Scheme, address.Host)
	}
	leave, _ := netguard.Of(ctx)
	s.leash.begin(leave, mode{handedOver: true})
	if !s.visible {
		if err = s.show(ctx); err == nil {
			err = s.navigate(ctx, address)
		}
	}
	if err == nil {
		_, err = cdp.Call(ctx, s.tab(), page.BringToFront, cdp.Empty{})
	}
	s.last = view{}
	return agent.Result{
		Content: "The user has the browser. Once they are done, call browser_observe.", Display: agent.Display{Summary: "over to you"},
		Answer: "I need you in the browser window, at " + address.Host + ". Leave it open, and tell me when you are done.",
	}, err
}

func login(ctx context.Context, place chrome.Place, text string) (site string, err error) {
	address, err := netguard.Parse(text)
	if err != nil {
		return "", err
	} else if !display.Present() {
		return "", errNoScreen
	} else if _, err := place.Find(); err != nil {
		return "", err
	}
	if site, err = (Profiles{place.Dir}).Keep(text); err != nil {
		return "", err
	}
	s, err := startSession(ctx, place, site, true)
	if err != nil {
		return "", err
	}
	defer s.close()
	ctx, cancel := s.Within(ctx, 24*time.Hour)
	defer cancel()
	s.leash.begin(netguard.Leave{Local: []string{netguard.Endpoint(address)}}, mode{handedOver: true}, address)
	for err = s.navigate(ctx, address); err == nil; _, err = s.catchUp(ctx) {
		time.Sleep(quiet)
	}
	if errors.Is(err, errNoTab) || ctx.Err() != nil {
		return site, nil
	}
	return site, err
}
