package browser

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/chromedp/chromedp/kb"

	"osagent/backend/agent"
	"osagent/backend/internal/netguard"
	"osagent/backend/internal/pinned"
)

type actInput struct {
	Action  string `json:"action" jsonschema:"click, type, select, press, submit, scroll, back, wait or handover"`
	Element int    `json:"element,omitempty" jsonschema:"its number"`
	Text    string `json:"text,omitempty" jsonschema:"what to type or select, or a key to press"`
	pinned  *pinned.Plan[plan]
}

func (in *actInput) UnmarshalJSON(data []byte) error {
	type fields actInput
	in.pinned = new(pinned.Plan[plan])
	return json.Unmarshal(data, (*fields)(in))
}

const longestTyped = 100_000

var keys = map[string]string{
	"enter": kb.Enter, "escape": kb.Escape, "tab": kb.Tab, "arrowdown": kb.ArrowDown, "arrowup": kb.ArrowUp, "arrowleft": kb.ArrowLeft, "arrowright": kb.ArrowRight,
}

// plan is what an act would do to the page as the model last saw it.
type plan struct {
	actInput
	// problem says why it cannot be done.
	problem  error
	document string
	// leaves has the addresses off the leash that it would open.
	leaves []*url.URL
	// gives words what the site would get, if that needs approval, and shows has the details.
	gives, shows string
	sends        bool
	held         []request
}

func (t Tools) plan(in actInput) plan {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	p := plan{actInput: in}
	if t.open == nil {
		p.problem = errNoTab
		return p
	}
	s := t.open
	p.Action, p.document = strings.ToLower(strings.TrimSpace(in.Action)), s.last.Document
	switch p.Action {
	case "select", "fill":
		p.Action = "type"
	case "check", "uncheck":
		if box, known := s.last.Controls[p.Element]; known && box.Checked == (p.Action == "check") {
			p.problem = fmt.Errorf("element %d is %sed already", p.Element, p.Action)
			return p
		}
		p.Action = "click"
	}
	switch held := s.leash.waiting(); p.Action {
	case "scroll", "back", "wait", "handover":
	case "submit", "click", "type", "press":
		if p.Action == "submit" && len(held) > 0 && (in.Element == 0 || s.leash.stalled()) {
			p.release(s, held)
		} else {
			p.problem = p.aim(s, t.Given)
		}
	default:
		p.problem = errors.New("the action must be click, type, select, press, submit, scroll, back, wait or handover")
	}
	return p
}

func (p *plan) release(s *session, held []request) {
	p.held, p.sends, p.gives = held, true, "submit data to "+hostsOf(held)
	for _, r := range held {
		p.shows += fmt.Sprintf("%s %s\n%.20000s\n", r.method, r.address, r.body)
		if r.navigates {
			p.leadTo(s, r.address.String())
		}
	}
}

func (p *plan) aim(s *session, given func(string) bool) error {
	page, err := netguard.Parse(s.last.URL)
	if err != nil {
		return errors.New("call browser_observe first")
	}
	key := keys[strings.ToLower(p.Text)]
	element, known := s.last.Controls[p.Element]
	switch {
	case p.Action == "press" && key == "":
		return errors.New("the key must be Enter, Escape, Tab or an arrow, such as ArrowDown")
	case p.Action == "press" && p.Element == 0 && key != kb.Enter:
	case !known:
		return fmt.Errorf("the page has no element %d; give a number in square brackets, from browser_observe", p.Element)
	case element.Role == "file":
		return errors.New("only the user can choose a file; use the action handover")
	case p.Action == "type" && len(p.Text) > longestTyped:
		return errors.New("type at most 100,000 characters")
	case p.Action == "type":
		if element.Role != "select" && p.Text != "" && !given(p.Text) {
			p.gives, p.shows = "give "+page.Host+" text that you did not write", element.Name+": "+p.Text
		}
	case p.Action == "press" && key != kb.Enter:
	case p.Action == "submit" || element.Submits || p.Action == "press" && element.Target != "":
		if p.Action == "submit" && (element.Role == "button" || element.Role == "link") {
			p.Action = "click"
		}
		target, err := netguard.Parse(cmp.Or(element.Target, element.Link))
		if err != nil {
			target = page
		}
		p.sends, p.gives = true, "submit data to "+target.Host
		p.shows = strings.Join(append([]string{fmt.Sprintf("%s %q on %s", element.Role, element.Name, page)}, s.last.Forms[element.Form]...), "\n")
		p.leadTo(s, target.String())
	default:
		p.leadTo(s, element.Link)
	}
	return nil
}

func (p *plan) leadTo(s *session, link string) {
	if address, err := netguard.Parse(link); err == nil && strings.HasPrefix(link, "http") && !s.leash.admits(address) {
		p.leaves = append(p.leaves, address)
	}
}

func (t Tools) effectsOf(p plan) agent.Effects {
	if p.problem != nil {
		return agent.Effects{Risk: agent.ReadOnly}
	}
	effects := t.browsing()
	for _, address := range p.leaves {
		effects.URLs, p.shows = append(effects.URLs, address.String()), strings.TrimSpace(p.shows+"\n"+address.String())
	}
	if p.gives != "" {
		effects.Risk, effects.Action = agent.Disruptive, p.gives
	}
	effects.Preview = func() agent.Display { return agent.Display{Text: p.shows} }
	return effects
}
