package gateway

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

const (
	mostOpenRequests = 32
	mostWorking      = 4
	// recheckKeys finds a revocation in another process even if its news is lost.
	recheckKeys = 10 * time.Second
)

var (
	errUnknownToken = statusError{http.StatusUnauthorized, "send an API key as a bearer token; `osagent api add NAME` makes one. The token in .gateway.json, in the data folder, works too"}
	errRevoked      = statusError{http.StatusUnauthorized, "the key has been revoked"}
)

// caller is the holder of a key or, with the zero key, the user.
type caller struct {
	key protocol.Key
	// valid ends when the key is revoked.
	valid   context.Context
	revoke  context.CancelFunc
	limiter *rate.Limiter
	open    chan struct{}
	// starting is held while a run is started, so that a limit or a revocation misses none.
	starting sync.Mutex
}

func (c *caller) isOwner() bool { return c.key.ID == 0 }

type callerKey struct{}

func callerOf(r *http.Request) *caller { return r.Context().Value(callerKey{}).(*caller) }

// callers has the keys that have been used since the service started.
type callers struct {
	owner    caller
	watching sync.Once
	mutex    sync.Mutex
	byKey    map[int]*caller
}

// authenticate lets the service's token and a signed-in browser reach every route, and a key only the public ones.
func (g *gateway) authenticate(all, public http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token := tokenOf(r)
		asOwner := context.WithValue(r.Context(), callerKey{}, &g.callers.owner)
		if sameSecret(token, g.Token) {
			all.ServeHTTP(w, r.WithContext(asOwner))
			return
		} else if in := g.signIns.find(token); in != nil {
			ctx, release := g.signIns.bound(asOwner, in)
			defer release()
			all.ServeHTTP(w, r.WithContext(ctx))
			return
		}
		c, err := g.callerWith(token)
		if err == nil {
			err = c.admit(w)
		}
		if err != nil {
			fail(w, r, err)
			return
		}
		defer func() { <-c.open }()
		ctx, cancel := context.WithCancelCause(context.WithValue(r.Context(), callerKey{}, c))
		defer cancel(nil)
		defer context.AfterFunc(c.valid, func() { cancel(errRevoked) })()
		public.ServeHTTP(w, r.WithContext(ctx))
	})
}

func (g *gateway) callerWith(secret string) (*caller, error) {
	known := &g.callers
	known.watching.Do(func() {
		changes, stop := g.engine.WatchAll()
		go g.dismissRevoked(changes, stop)
	})
	known.mutex.Lock()
	defer known.mutex.Unlock()
	key, err := g.engine.Keys().Use(secret)
	if errors.Is(err, engine.ErrNoKey) {
		return nil, errUnknownToken
	} else if err != nil {
		return nil, err
	}
	if known.byKey[key.ID] == nil {
		c := &caller{key: key, limiter: rate.NewLimiter(rate.Limit(key.PerMinute)/60, key.PerMinute), open: make(chan struct{}, mostOpenRequests)}
		c.valid, c.revoke = context.WithCancel(context.Background())
		known.byKey[key.ID] = c
	}
	return known.byKey[key.ID], nil
}

// admit takes one of a key's requests a minute, and a place among its open ones.
func (c *caller) admit(w http.ResponseWriter) error {
	if !c.limiter.Allow() {
		w.Header().Set("Retry-After", strconv.Itoa(max(1, int(math.Ceil((1-c.limiter.Tokens())/float64(c.limiter.Limit()))))))
		return statusError{http.StatusTooManyRequests, fmt.Sprintf("this key may make %d requests a minute; wait, or make one with a higher rate", c.key.PerMinute)}
	}
	select {
	case c.open <- struct{}{}:
		return nil
	default:
		return statusError{http.StatusTooManyRequests, fmt.Sprintf("this key has %d requests open already; close a stream", mostOpenRequests)}
	}
}

// dismissRevoked ends the streams and runs of each key that is revoked, until the engine closes.
func (g *gateway) dismissRevoked(changes <-chan protocol.Change, stop func()) {
	defer stop()
	for ticks := time.Tick(recheckKeys); ; {
		select {
		case change, open := <-changes:
			if !open {
				return
			} else if change.Topic != protocol.KeysChanged {
				continue
			}
		case <-ticks:
		}
		for _, c := range g.takeRevoked() {
			c.revoke()
			c.starting.Lock()
			chats, _ := g.engine.Keys().Unfinished(c.key.ID) // they can still be stopped in the window
			for _, chat := range chats {
				_ = g.engine.Stop(chat) // one that a terminal has taken over is the user's own
			}
			c.starting.Unlock()
		}
	}
}

func (g *gateway) takeRevoked() (revoked []*caller) {
	known := &g.callers
	known.mutex.Lock()
	defer known.mutex.Unlock()
	keys, err := g.engine.Keys().List()
	for id, c := range known.byKey {
		if err == nil && !slices.ContainsFunc(keys, func(key protocol.Key) bool { return key.ID == id }) {
			revoked = append(revoked, c)
			delete(known.byKey, id)
		}
	}
	return revoked
}
