package ledger

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"gorm.io/gorm"

	"osagent/backend/model"
	"osagent/backend/protocol"
)

// Account says on whose behalf calls are made. The zero value keeps none.
type Account struct {
	Ledger  Ledger
	Purpose protocol.Purpose
	Run     string
	// Chat, if set, has the requests kept too, and Position returns the Seq of its last entry.
	Chat     string
	Position func() int
	// Subagent is the id of the call that began one.
	Subagent string
	// Admit, if set, is asked before each step of a chat or a sub-agent. Its error is the call's.
	Admit func() error
}

// Server is where calls go.
type Server struct {
	// URL is "" for the managed one.
	URL, Model string
	// Local means that the model is known to run on this computer, and so costs nothing.
	Local bool
}

// address leaves out all that is not needed to find a price.
func address(base string) string {
	parsed, err := url.Parse(base)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Host) + strings.TrimSuffix(strings.TrimRight(parsed.Path, "/"), "/v1")
}

type (
	purposeKey struct{}
	wireKey    struct{}
)

// For gives the calls made under ctx another purpose than their account's.
func For(ctx context.Context, purpose protocol.Purpose) context.Context {
	return context.WithValue(ctx, purposeKey{}, purpose)
}

// wire is what one call has put on the network.
type wire struct {
	attempts int
	body     []byte
}

// Tap returns the transport for a client that will go in Account.Around. Next may be nil.
func Tap(next http.RoundTripper) http.RoundTripper { return tap{cmp.Or(next, http.DefaultTransport)} }

type tap struct{ next http.RoundTripper }

func (t tap) RoundTrip(request *http.Request) (*http.Response, error) {
	if sent, tapped := request.Context().Value(wireKey{}).(*wire); tapped && request.GetBody != nil {
		sent.attempts, sent.body = sent.attempts+1, make([]byte, max(request.ContentLength, 0))
		if body, err := request.GetBody(); err == nil {
			_, _ = io.ReadFull(body, sent.body) // it is in memory
		}
	}
	return t.next.RoundTrip(request)
}

// Around returns a client whose calls are kept.
func (a Account) Around(next model.Client, server Server, shape Shape) model.Client {
	if a.Ledger.DB == nil {
		return next
	}
	return &client{Account: a, next: next, shape: shape, server: server, price: a.Ledger.pricing(server), threads: map[string]sent{}}
}

type client struct {
	Account
	next   model.Client
	shape  Shape
	server Server
	price  func(*row)

	mutex sync.Mutex
	// threads has the last request of each conversation that has been seen.
	threads map[string]sent
}

func (c *client) purposeOf(ctx context.Context, request model.Request) protocol.Purpose {
	if purpose, given := ctx.Value(purposeKey{}).(protocol.Purpose); given {
		return purpose
	} else if isStep(c.Purpose) && request.Messages[0].Role != model.System { // the loop's only request without the system text
		return protocol.ForSummary
	}
	return c.Purpose
}

func isStep(purpose protocol.Purpose) bool {
	return purpose == protocol.ForChat || purpose == protocol.ForSubagent
}

func (c *client) Stream(ctx context.Context, request model.Request, onDelta func(model.Delta)) (model.Response, error) {
	purpose := c.purposeOf(ctx, request)
	if c.Admit != nil && isStep(purpose) {
		if err := c.Admit(); err != nil {
			return model.Response{}, err
		}
	}
	var onWire wire
	var received strings.Builder
	var began time.Time
	afterSeq, start := 0, time.Now()
	if c.Chat != "" {
		afterSeq = c.Position()
	}
	response, err := c.next.Stream(context.WithValue(ctx, wireKey{}, &onWire), request, func(delta model.Delta) {
		if delta.Retry != nil {
			began = time.Time{}
			received.Reset()
		} else if began.IsZero() && delta.Text+delta.Reasoning != "" {
			began = time.Now()
		}
		received.WriteString(delta.Text)
		onDelta(delta)
	})
	line := c.line(ctx, c.server, start, response.Usage, err)
	if line.Purpose, line.Attempts = purpose, onWire.attempts; !began.IsZero() {
		line.WaitMs = began.Sub(start).Milliseconds()
		line.DurationMs = max(line.DurationMs, line.WaitMs+1) // by which sums knows that it began
	}
	c.price(&line)
	// If the database has failed, the run finds out when it saves the reply.
	if c.Chat == "" {
		_ = line.insert(c.Ledger.DB)
	} else {
		_ = c.keep(line, afterSeq, sent{parts: Parts(request), body: onWire.body}, endingOf(c.shape, response, received.String(), err))
	}
	return response, err
}

func (a Account) line(ctx context.Context, server Server, start time.Time, usage model.Usage, err error) row {
	took := time.Since(start).Milliseconds()
	line := row{
		TimeMs: start.UnixMilli(), WaitMs: took, DurationMs: took, Purpose: a.Purpose, Model: server.Model, Server: address(server.URL), RunID: a.Run,
		Status: succeeded, Attempts: 1, CostUSD: usage.CostUSD,
		PromptTokens: usage.PromptTokens, CachedTokens: usage.CachedTokens, CompletionTokens: usage.CompletionTokens, ReasoningTokens: usage.ReasoningTokens,
	}
	if err != nil && ctx.Err() != nil {
		line.Status = Stopped
	} else if err != nil {
		line.Status = failed
	}
	return line
}

// Note keeps a call that was made without a client, as one for embeddings is.
func (a Account) Note(ctx context.Context, server Server, start time.Time, usage model.Usage, err error) {
	line := a.line(ctx, server, start, usage, err)
	a.Ledger.pricing(server)(&line)
	_ = line.insert(a.Ledger.DB) // the vectors are of use all the same
}

func (c *client) keep(line row, afterSeq int, now sent, ending Ending) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	thread := string(line.Purpose) + c.Subagent
	err := c.Ledger.DB.Transaction(func(tx *gorm.DB) (err error) {
		before, known := c.threads[thread]
		if !known {
			if before, err = lastSent(tx, c.Chat, thread); err != nil {
				return err
			}
		}
		now.encodeAfter(before)
		stored := now.after(before)
		line.Previous, line.Changed = before.call, firstChange(before.prompt, stored.PromptKept)
		if err := line.insert(tx); err != nil {
			return err
		}
		stored.CallID, stored.ChatID, stored.Thread, stored.AfterSeq, stored.Ending = line.ID, c.Chat, thread, afterSeq, ending
		return stored.insert(tx)
	})
	if now.call = line.ID; err == nil {
		c.threads[thread] = now
	}
	return err
}
