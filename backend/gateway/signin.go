package gateway

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"osagent/backend/protocol"
	"osagent/internal/accesskey"
	"osagent/internal/datadir"
)

const (
	signInLasts = 30 * 24 * time.Hour
	mostSignIns = 100
	// After wrongTriesAtOnce, one more is allowed in each wrongTryPause. They are counted
	// together, since behind a proxy or a container's port all callers have one address.
	wrongTriesAtOnce = 5
	wrongTryPause    = 5 * time.Second
	// maxSignInBytes is all that a stranger can make us read, and signInPatience for how long.
	maxSignInBytes = 16 << 10
	signInPatience = 10 * time.Second
)

var (
	errWrongAccessKey = statusError{http.StatusUnauthorized, "that is not the access key"}
	errTooManyTries   = statusError{http.StatusTooManyRequests, "too many wrong keys have been tried; wait a few seconds"}
	errSignedOut      = statusError{http.StatusUnauthorized, "this browser is no longer signed in"}
)

// signIn is one browser's leave to use every route. None outlasts the service, so a token
// that a browser has kept is worth nothing to a program that takes the port afterwards.
type signIn struct {
	token, accessKey string
	until            time.Time
	// lasts ends when it is signed out.
	lasts context.Context
	end   context.CancelFunc
}

type signIns struct {
	dir datadir.Dir
	// serviceToken is taken in place of the access key.
	serviceToken string

	mutex      sync.Mutex
	wrongTries *rate.Limiter
	all        []*signIn
}

func newSignIns(dir datadir.Dir, serviceToken string) *signIns {
	return &signIns{dir: dir, serviceToken: serviceToken, wrongTries: rate.NewLimiter(rate.Every(wrongTryPause), wrongTriesAtOnce)}
}

// sameSecret takes a time that tells nothing of the secret, not even its length.
func sameSecret(offered, secret string) bool {
	a, b := sha256.Sum256([]byte(offered)), sha256.Sum256([]byte(secret))
	return secret != "" && subtle.ConstantTimeCompare(a[:], b[:]) == 1
}

// handle is the one route that needs no token.
func (s *signIns) handle(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxSignInBytes)
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(signInPatience)) // every real connection takes one
	route(func(_ *http.Request, request protocol.SignIn) (protocol.SignedIn, error) {
		token, err := s.begin(strings.TrimSpace(request.AccessKey))
		if errors.Is(err, errTooManyTries) {
			w.Header().Set("Retry-After", strconv.Itoa(int(wrongTryPause.Seconds())))
		}
		return protocol.SignedIn{Token: token}, err
	}).ServeHTTP(w, r)
}

func (s *signIns) begin(offered string) (token string, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.wrongTries.Tokens() < 1 { // the right key waits too, or the answer would tell it from the wrong ones
		return "", errTooManyTries
	}
	key, err := accesskey.Read(s.dir)
	if err != nil {
		return "", errors.New("the access key cannot be used; `osagent access-key` says why")
	} else if !sameSecret(offered, key) && !sameSecret(offered, s.serviceToken) {
		s.wrongTries.Allow()
		return "", errWrongAccessKey
	}
	if len(s.all) == mostSignIns {
		s.all[0].end()
		s.all = s.all[1:]
	}
	in := &signIn{token: rand.Text(), accessKey: key, until: time.Now().Add(signInLasts)}
	in.lasts, in.end = context.WithCancel(context.Background())
	s.all = append(s.all, in)
	return in.token, nil
}

// find returns the sign-in that has this token, if it still holds.
func (s *signIns) find(token string) *signIn {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	at := slices.IndexFunc(s.all, func(in *signIn) bool { return sameSecret(token, in.token) })
	if at < 0 {
		return nil
	}
	in := s.all[at]
	if key, err := accesskey.Read(s.dir); err == nil && key == in.accessKey && in.lasts.Err() == nil && time.Now().Before(in.until) {
		return in
	}
	in.end()
	s.all = slices.Delete(s.all, at, at+1)
	return nil
}

// bound returns a context that ends with the sign-in, so that an open stream does too.
func (s *signIns) bound(ctx context.Context, in *signIn) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for ticks := time.Tick(recheckKeys); ; {
			select {
			case <-ctx.Done():
				return
			case <-in.lasts.Done():
				cancel(errSignedOut)
			case <-ticks:
				s.find(in.token) // which ends one that no longer holds
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

func (s *signIns) signOut(r *http.Request) error {
	if in := s.find(tokenOf(r)); in != nil {
		in.end()
	}
	return nil
}
