package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"
)

// caller is what the protocols share: time limits, retries, and doing without a
// field that the server refuses.
type caller struct {
	config  Config
	mutex   sync.Mutex
	refused map[string]bool
}

func newCaller(config Config) *caller {
	return &caller{config: config.withDefaults(), refused: map[string]bool{}}
}

// attempt makes one request through x, and reads its reply.
type attempt func(ctx context.Context, x *exchange) (Response, error)

const (
	firstRetryWait   = 500 * time.Millisecond
	longestRetryWait = time.Minute
)

// call retries lost connections, cut streams, and the statuses 408, 409, 429 and 5xx,
// obeying Retry-After up to a minute.
func (c *caller) call(ctx context.Context, request Request, onDelta func(Delta), once attempt) (Response, error) {
	for tries := 1; ; {
		x := c.newExchange()
		response, err := c.watched(ctx, x, once)
		if err == nil {
			response.Ignored = x.leftOut
			return response, nil
		}
		if ctx.Err() != nil {
			return Response{}, ctx.Err()
		}
		failure, ok := errors.AsType[*Error](err)
		if !ok {
			return Response{}, err
		}
		if failure.refusesImages() && slices.ContainsFunc(request.Messages, func(m Message) bool { return len(m.Images) > 0 }) {
			failure.kind, failure.retryable = ErrNoVision, false
		}
		if c.dropRefused(x, failure) {
			continue
		}
		if !failure.retryable || tries >= c.config.Attempts || failure.retryAfter > longestRetryWait {
			return Response{}, err
		}
		wait := failure.retryAfter
		if wait <= 0 {
			wait = firstRetryWait << min(tries-1, 4)
			wait -= rand.N(wait / 4)
		}
		tries++
		onDelta(Delta{Retry: &Retry{Attempt: tries, Wait: wait, Cause: err}})
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return Response{}, ctx.Err()
		}
	}
}

func (c *caller) newExchange() *exchange {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return &exchange{config: c.config, refused: maps.Clone(c.refused)}
}

func (c *caller) watched(ctx context.Context, x *exchange, once attempt) (Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	idle := time.AfterFunc(c.config.IdleTimeout, func() {
		cancel(cutError(fmt.Sprintf("nothing arrived for %v", c.config.IdleTimeout)))
	})
	defer idle.Stop()
	x.onBytes = func() { idle.Reset(c.config.IdleTimeout) }
	response, err := once(ctx, x)
	if err != nil {
		return Response{}, c.config.withoutKey(cmp.Or(context.Cause(ctx), err))
	}
	return response, nil
}

// dropRefused reports whether a refusal names an optional field of the request, which
// is then left out of this client's requests.
func (c *caller) dropRefused(x *exchange, failure *Error) bool {
	if failure.kind != nil || x.accepted || failure.Status != http.StatusBadRequest && failure.Status != http.StatusUnprocessableEntity {
		return false
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	named := false
	for _, field := range x.optional {
		// Gemini words a refused effort in terms of its own.
		if failure.says(field) || field == "reasoning_effort" && failure.says("thinking") {
			c.refused[field], named = true, true
		}
	}
	return named
}
