package webhook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/time/rate"
	"gorm.io/gorm"

	"osagent/backend/internal/automation"
	"osagent/backend/protocol"
)

const pathPrefix = "/hooks/"

// reply is the answer to a request. Its caller learns nothing of the run but its number.
type reply struct {
	code int
	// retryAfter is in seconds.
	retryAfter int
	Status     string `json:"status,omitempty"`
	Run        int    `json:"run,omitempty"`
	Note       string `json:"note,omitempty"`
	Error      string `json:"error,omitempty"`
}

func refusal(code int, why string) reply { return reply{code: code, Error: why} }

var (
	unknown = refusal(http.StatusNotFound, "there is no webhook at this address")
	paused  = reply{code: http.StatusServiceUnavailable, retryAfter: 600, Error: "this webhook is paused"}
)

// receiver answers the requests.
type receiver struct {
	Book
	report func(error)

	// mutex makes one step of finding a request new, allowing it and saving it.
	mutex      sync.Mutex
	allowances map[string]*rate.Limiter
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	answer, err := r.receive(w, request)
	switch {
	case errors.Is(err, automation.ErrNoAutomation):
		answer = unknown
	case errors.Is(err, automation.ErrPaused):
		answer = paused
	case errors.Is(err, automation.ErrFull):
		answer = reply{code: http.StatusServiceUnavailable, retryAfter: 60, Error: err.Error()}
	case err != nil:
		r.report(fmt.Errorf("webhooks: %w", err))
		answer = refusal(http.StatusInternalServerError, "the request could not be saved; send it again")
	}
	if answer.retryAfter > 0 {
		w.Header().Set("Retry-After", fmt.Sprint(answer.retryAfter))
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(answer.code)
	_ = json.NewEncoder(w).Encode(answer) // a caller that has left will send it again
}

func (r *receiver) receive(w http.ResponseWriter, request *http.Request) (reply, error) {
	id, under := strings.CutPrefix(strings.TrimSuffix(request.URL.Path, "/"), pathPrefix)
	if !under {
		return unknown, nil
	}
	hook, err := r.Automations.Find(id)
	switch {
	case err != nil || hook.ID != id || hook.Plan.Webhook == nil: // a name could be guessed
		return unknown, err
	case request.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		return refusal(http.StatusMethodNotAllowed, "use POST"), nil
	case !isSigned(request.Header):
		return refusal(http.StatusUnauthorized, errUnsigned.Error()), nil
	}
	most := int64(hook.Plan.Webhook.MaxKB) << 10
	tooLarge := refusal(http.StatusRequestEntityTooLarge, fmt.Sprintf("this webhook takes %d KB at most; send less, or raise its limit", hook.Plan.Webhook.MaxKB))
	if request.ContentLength > most {
		return tooLarge, nil
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, most))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return tooLarge, nil
	} else if err != nil {
		return refusal(http.StatusRequestTimeout, "the body did not arrive whole and in time"), nil
	}
	secret, err := r.stored(id)
	if err != nil {
		return reply{}, err
	}
	marks, err := verify(secret, request.Header, body, r.Automations.Clock.Now())
	switch {
	case err != nil:
		return refusal(http.StatusUnauthorized, err.Error()), nil
	case bytes.IndexByte(body, 0) >= 0:
		return refusal(http.StatusUnsupportedMediaType, "the body must be text in UTF-8, such as JSON, and not compressed"), nil
	case request.Header.Get("X-GitHub-Event") == "ping":
		return reply{code: http.StatusOK, Status: "pong"}, nil
	case hook.Paused:
		return paused, nil
	}
	return r.fire(hook, marks, firingOf(request.Header, body))
}

// firingOf takes from the headers, which are not signed, only the name of a GitHub event.
func firingOf(header http.Header, body []byte) automation.Firing {
	firing := automation.Firing{Cause: "Called", Event: string(body)}
	kind := header.Get("X-GitHub-Event")
	if kind == "" || len(kind) > 40 || strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
		return firing
	}
	if encoded, isForm := strings.CutPrefix(firing.Event, "payload="); isForm { // as GitHub sends it unless told otherwise
		if payload, err := url.QueryUnescape(encoded); err == nil {
			firing.Event = payload
		}
	}
	return automation.Firing{Cause: "Called for " + kind, Event: "Event: " + kind + "\n" + firing.Event}
}

// fire spends the allowance only on a request that is signed and new, so that nobody else can use it up.
func (r *receiver) fire(hook protocol.Automation, marks []mark, firing automation.Firing) (reply, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if repeat, err := isRepeat(r.Automations.DB, hook.ID, marks); err != nil || repeat {
		return reply{code: http.StatusOK, Status: "duplicate", Note: "An earlier request had this id or, in GitHub's form, this body."}, err
	}
	perMinute, now := hook.Plan.Webhook.PerMinute, r.Automations.Clock.Now()
	allowance := r.allowances[hook.ID]
	if allowance == nil || allowance.Burst() != perMinute {
		allowance = rate.NewLimiter(rate.Limit(perMinute)/60, perMinute)
		r.allowances[hook.ID] = allowance
	}
	if left := allowance.TokensAt(now); left < 1 {
		answer := refusal(http.StatusTooManyRequests, fmt.Sprintf("this webhook's limit is %d a minute; wait, or raise it", perMinute))
		answer.retryAfter = int(math.Ceil((1 - left) / float64(allowance.Limit())))
		return answer, nil
	}
	firing.Also = func(tx *gorm.DB) error { return remember(tx, hook.ID, marks, now) }
	run, err := r.Automations.Fire(hook.ID, firing)
	if err != nil {
		return reply{}, err
	}
	if allowance.AllowN(now, 1); run.State == protocol.RunSkipped {
		return reply{code: http.StatusOK, Status: "skipped", Note: run.Note}, nil
	}
	return reply{code: http.StatusAccepted, Status: "queued", Run: run.ID}, nil
}
