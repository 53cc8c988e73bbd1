package modeltest

import (
	"strings"
	"sync"
)

// Window plays a script as a server with a context window would: it refuses what is too
// large, and answers requests for a summary, without using up the script.
type Window struct {
	Size int
	// Count returns a request's tokens. The default is one for every four bytes.
	Count   func(Request) int
	Summary Reply
	Script  []Reply

	mutex  sync.Mutex
	played int
	tally  Tally
	// refusedLast is whether the last request of the task was refused.
	refusedLast bool
}

// Tally counts what a Window has seen.
type Tally struct{ Summaries, Refusals, RefusedTwice, Largest int }

// AsksForSummary tells the agent's request for a summary from those of its task.
func (r Request) AsksForSummary() bool {
	return len(r.Messages) == 1 && strings.HasSuffix(r.Last(), "write the notes.")
}

// Replies returns a script for Start that allows so many requests.
func (w *Window) Replies(requests int) []Reply {
	replies := make([]Reply, requests)
	for i := range replies {
		replies[i] = func(s *Stream) { w.choose(s)(s) }
	}
	return replies
}

// Tally returns the counts so far.
func (w *Window) Tally() Tally {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.tally
}

func (w *Window) choose(s *Stream) Reply {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.Count != nil {
		s.PromptTokens = w.Count(s.Request)
	}
	if s.PromptTokens > w.Size {
		if w.tally.Refusals++; w.refusedLast {
			w.tally.RefusedTwice++
		}
		w.refusedLast = true
		return Overflow(s.PromptTokens, w.Size)
	}
	w.tally.Largest = max(w.tally.Largest, s.PromptTokens)
	if s.Request.AsksForSummary() {
		w.tally.Summaries++
		return w.Summary
	}
	if w.refusedLast = false; w.played == len(w.Script) {
		return Fail(400, "the script is over")
	}
	w.played++
	return w.Script[w.played-1]
}
