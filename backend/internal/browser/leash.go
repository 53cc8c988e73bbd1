package browser

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/fetch"

	"osagent/backend/internal/netguard"
)

// leash decides on each request that a page makes. A page's own parts may come from any public
// host, as in any browser: it can tell them only what it knows, and what is typed into it is gated.
type leash struct {
	mutex sync.Mutex
	// leave is the last call's, and opened has the pages that were approved since the browser started.
	leave  netguard.Leave
	opened []*url.URL
	local  []string
	mode   mode
	// top is the page's address, and touched whether the model has acted on it.
	top     *url.URL
	touched bool
	held    []request
	// seen has the endpoints that pages have asked for. The browser's own calls home are not among them.
	seen  map[string]bool
	notes []string
	// keptFrom is the last host that a tab was not let go to.
	keptFrom string
	// failures says why an endpoint could not be reached.
	failures map[string]error
}

// mode is what the step that is under way was approved for.
type mode struct {
	// onward lets a redirect lead to any public site, and sending lets data be submitted.
	onward, sending bool
	// handedOver means that the user is driving.
	handedOver bool
}

type request struct {
	id           fetch.RequestID
	method, body string
	address      *url.URL
	// navigates is set if it loads a tab's whole page. A beacon is one whose answer the page never sees.
	navigates, redirected, beacon bool
}

type verdict int

const (
	pass verdict = iota
	refuse
	hold
)

const mostHeld, mostNotes = 20, 5

// begin starts a step, for which pages have been approved.
func (l *leash) begin(leave netguard.Leave, step mode, pages ...*url.URL) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.leave, l.mode, l.opened, l.failures = leave, step, append(l.opened, pages...), map[string]error{}
	for _, page := range pages {
		if endpoint := netguard.Endpoint(page); slices.Contains(leave.Local, endpoint) {
			l.local = append(l.local, endpoint)
		}
	}
}

// end takes back what was approved for one step, and returns what the model should be told.
func (l *leash) end() (notes []string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	notes, l.notes, l.mode = l.notes, nil, mode{handedOver: l.mode.handedOver}
	return notes
}

func (l *leash) current() mode {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.mode
}

func (l *leash) touch() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.touched = true
}

func (l *leash) note(format string, values ...string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.addNote(format, values...)
}

func (l *leash) addNote(format string, values ...string) {
	var clipped []any
	for _, value := range values {
		clipped = append(clipped, fmt.Sprintf("%.300s", value))
	}
	if text := fmt.Sprintf(format, clipped...); len(l.notes) < mostNotes && !slices.Contains(l.notes, text) {
		l.notes = append(l.notes, text)
	}
}

// admits reports whether a tab may show an address.
func (l *leash) admits(address *url.URL) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.onLeash(address)
}

func (l *leash) wasKeptFrom(address *url.URL) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.keptFrom == address.Host
}

func (l *leash) onLeash(address *url.URL) bool {
	if netguard.NamesLocal(address.Hostname()) {
		return l.widest().Admits(address)
	}
	return l.leave.Admits(address) || slices.ContainsFunc(l.opened, func(page *url.URL) bool { return netguard.Site(page.Hostname()) == netguard.Site(address.Hostname()) })
}

func (l *leash) widest() netguard.Leave {
	leave := l.leave
	leave.Local = slices.Concat(leave.Local, l.local)
	return leave
}

func (l *leash) isLocal(address *url.URL) bool {
	return address != nil && (netguard.NamesLocal(address.Hostname()) || slices.Contains(l.widest().Local, netguard.Endpoint(address)))
}

func (l *leash) judge(r request) verdict {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	sends := !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, r.method)
	free := l.mode.handedOver || l.leave.All
	unapproved := sends && (l.touched || r.navigates) && !l.mode.sending && !free
	switch {
	case !r.navigates && l.isLocal(r.address) && !l.leave.All && (!l.isLocal(l.top) || !l.onLeash(r.address)):
		l.addNote("The page was kept from reaching %s, a local address.", netguard.Endpoint(r.address))
		return refuse
	case unapproved && (r.beacon || len(l.held) == mostHeld):
		return refuse
	case unapproved:
		l.held = append(l.held, r)
		return hold
	case r.navigates && !l.onLeash(r.address):
		if netguard.NamesLocal(r.address.Hostname()) || !free && (!l.mode.onward || !r.redirected) {
			l.addNote("The page tried to go to %s, which is not approved. If the task needs it, call browser_open.", r.address.String())
			l.keptFrom = r.address.Host
			return refuse
		} else if !free {
			l.opened = append(l.opened, r.address)
		}
	}
	l.admit(r)
	return pass
}

func (l *leash) admit(r request) {
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	if l.seen[netguard.Endpoint(r.address)] = true; r.navigates {
		l.top = r.address
	}
}

// arrived is told when a new page has taken the old one's place.
func (l *leash) arrived() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.touched, l.held = false, nil
}

// waiting returns the requests that are held.
func (l *leash) waiting() []request {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.held)
}

// take returns the held requests, of which those that were approved may now go.
func (l *leash) take(approved []request) (sent, dropped []request) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, r := range l.held {
		if slices.ContainsFunc(approved, func(other request) bool { return other.id == r.id }) {
			l.admit(r)
			sent = append(sent, r)
		} else {
			dropped = append(dropped, r)
		}
	}
	l.held = nil
	return sent, dropped
}

// stalled reports whether a tab's next page is held, during which the tab answers nothing.
func (l *leash) stalled() bool {
	return slices.ContainsFunc(l.waiting(), func(r request) bool { return r.navigates })
}

// way returns the leave under which the proxy may dial an endpoint, if a page has asked for it.
func (l *leash) way(endpoint string) (netguard.Leave, bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	leave := l.widest()
	if !l.isLocal(l.top) { // a WebSocket can be refused only here
		leave.Local = nil
	}
	return leave, l.seen[endpoint]
}

func (l *leash) fail(endpoint string, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.failures[endpoint] = err
}

// failure returns why the page last asked for could not be reached, if the proxy knows.
func (l *leash) failure() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.top == nil {
		return nil
	}
	return l.failures[netguard.Endpoint(l.top)]
}
