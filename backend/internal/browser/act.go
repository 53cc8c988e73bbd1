package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"osagent/backend/agent"
)

func (t Tools) act(ctx context.Context, p plan) agent.Result {
	if p.problem != nil {
		return agent.Fail(p.problem.Error())
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.step(ctx, mode{sending: p.sends}, p.leaves, func(ctx context.Context, s *session) (agent.Result, error) {
		before := s.last
		if p.Action != "wait" {
			s.release(p.held)
		}
		if _, err := s.catchUp(ctx); err != nil {
			return agent.Result{}, err
		}
		if p.Action == "handover" {
			return t.handOver(ctx, s)
		}
		if len(p.held) == 0 {
			if err := s.perform(ctx, p); err != nil && !s.leash.stalled() {
				return agent.Result{}, err
			}
		}
		result, err := t.report(ctx, s, before)
		if element, named := before.Controls[p.Element]; named {
			result.Display.Summary = fmt.Sprintf("%s “%.40s”", element.Role, element.Name)
		}
		return result, err
	})
}

func (s *session) perform(ctx context.Context, p plan) (err error) {
	ctx, cancel := s.untilStalled(ctx)
	defer cancel()
	at := aimed{Document: p.document, Element: p.Element, Text: p.Text}
	switch p.Action {
	case "back":
		return s.back(ctx)
	case "wait":
		for start := time.Now(); time.Since(start) < 2*time.Second && pause(ctx); {
			continue
		}
		return nil
	case "scroll":
		_, err = run[struct{}](ctx, s, "scroll", at)
		return err
	}
	s.leash.touch()
	switch p.Action {
	case "type":
		return s.typeOver(ctx, at)
	case "submit":
		enter, err := run[bool](ctx, s, "submit", at)
		if enter {
			_, err = chromedp.KeyEvent(kb.Enter)(ctx, s.tab().Target)
		}
		return err
	case "press":
		if p.Element != 0 {
			_, err = run[struct{}](ctx, s, "focus", at)
		}
		if err == nil {
			_, err = chromedp.KeyEvent(keys[strings.ToLower(p.Text)])(ctx, s.tab().Target)
		}
		return err
	}
	point, err := run[*struct{ X, Y float64 }](ctx, s, "aim", at)
	if err == nil && point != nil {
		// The tab may close, or leave, before it answers.
		brief, cancel := context.WithTimeout(ctx, longRequest)
		defer cancel()
		if _, err = chromedp.MouseClickXY(point.X, point.Y)(brief, s.tab().Target); errors.Is(err, context.DeadlineExceeded) || !s.has(ctx, s.tab()) {
			return ctx.Err()
		}
	}
	return err
}

// typeOver inserts text whole, so that a line break in it is not the Enter that submits.
func (s *session) typeOver(ctx context.Context, at aimed) error {
	toType, err := run[bool](ctx, s, "fill", at)
	switch {
	case err != nil || !toType:
	case at.Text == "":
		_, err = chromedp.KeyEvent(kb.Backspace)(ctx, s.tab().Target)
	default:
		if _, err = cdp.Call(ctx, s.tab(), cdpinput.InsertText, cdpinput.InsertTextParams{Text: at.Text}); err == nil {
			_, _ = run[struct{}](ctx, s, "typed", at) // the field may be gone by now
		}
	}
	return err
}
