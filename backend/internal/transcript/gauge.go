package transcript

import (
	"context"
	"math"
	"time"

	"osagent/backend/model"
)

// Gauge is a model.Client that times the replies of the one that it wraps, one at a time.
type Gauge struct {
	model.Client
	// Window is the model's context window.
	Window int
	last   timing
}

type timing struct {
	wait, total     time.Duration
	tokensPerSecond float64
}

// Stream implements model.Client.
func (g *Gauge) Stream(ctx context.Context, request model.Request, onDelta func(model.Delta)) (model.Response, error) {
	var first time.Time
	start, reasoned := time.Now(), false
	response, err := g.Client.Stream(ctx, request, func(delta model.Delta) {
		if delta.Retry != nil {
			first, reasoned = time.Time{}, false
		}
		if first.IsZero() && delta.Text+delta.Reasoning != "" {
			first = time.Now()
		}
		reasoned = reasoned || delta.Reasoning != ""
		onDelta(delta)
	})
	tokens := response.Usage.CompletionTokens
	if !reasoned { // any reasoning was done before the first delta
		tokens -= response.Usage.ReasoningTokens
	}
	// A reply that came in one piece says nothing of how fast it was written.
	const shortest = 10 * time.Millisecond
	g.last = timing{wait: time.Since(start), total: time.Since(start)}
	if !first.IsZero() {
		g.last.wait = first.Sub(start)
	}
	if took := time.Since(first); !first.IsZero() && took >= shortest && tokens > 0 {
		g.last.tokensPerSecond = math.Round(float64(tokens)/took.Seconds()*100) / 100
	}
	return response, err
}

// take returns the last reply's timing, once.
func (g *Gauge) take() (last timing) {
	last, g.last = g.last, timing{}
	return last
}
