package agent

import (
	"crypto/sha256"
	"slices"
	"strings"
	"sync"
	"time"

	"osagent/backend/model"
)

const (
	warnAtRepeats = 3
	stopAtRepeats = 5
	// A call that succeeds after this long was waiting for something, which may be repeated.
	waitingTime = 5 * time.Second

	repeatWarning = "\n[You have had this same result three times. Do something different, or tell the user what is in the way.]"
	repeatStop    = "\n[You are going in circles, so the tools are now off. Tell the user what is done, what is not, and why.]"
)

// repetition spots a turn that is going in circles: one outcome comes up in step after
// step, with nothing new between. It is safe for concurrent use.
type repetition struct {
	mutex sync.Mutex
	step  int
	// lastStep has every outcome of the turn, and counts those since the last new one.
	lastStep, counts map[[sha256.Size]byte]int
	warned, stuck    bool
	// told is set once a replayed result has stopped the turn.
	told bool
}

// repetitionIn picks up a turn that was paused.
func (a *Agent) repetitionIn(history []model.Message) *repetition {
	r := &repetition{lastStep: map[[sha256.Size]byte]int{}, counts: map[[sha256.Size]byte]int{}}
	var calls []model.ToolCall
	recent := sinceLast(history, isFromUser)
	for _, message := range recent {
		if message.Role == model.Assistant {
			calls = message.ToolCalls
			r.step++
		}
		i := slices.IndexFunc(calls, func(call model.ToolCall) bool { return call.ID == message.ToolCallID })
		if i >= 0 && message.Content != clearedOutput && !a.config.NoRepair {
			content := withoutNote(message.Content)
			r.note(a.unwrap(calls[i]), content, strings.HasPrefix(content, `{"ok":false`) || strings.HasPrefix(content, "[FAILED"))
		}
	}
	// Only what the model was told counts, since a history does not show which calls waited.
	told := func(m model.Message) bool { return m.Role == model.Tool && strings.HasSuffix(m.Content, repeatStop) }
	r.stuck = slices.ContainsFunc(recent, told)
	return r
}

func withoutNote(content string) string {
	return strings.TrimSuffix(strings.TrimSuffix(content, repeatWarning), repeatStop)
}

// replay counts a result that has had its note. That alone says whether the turn was stuck, since a record does not show which calls waited.
func (r *repetition) replay(call model.ToolCall, content string, failed bool) {
	r.note(call, withoutNote(content), failed)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.told = r.told || strings.HasSuffix(content, repeatStop)
	r.stuck = r.told
}

// note returns what to add to a result, if anything. A failure is the same outcome
// however the call was worded.
func (r *repetition) note(call model.ToolCall, content string, failed bool) string {
	if failed {
		call.Arguments = ""
	}
	outcome := sha256.Sum256([]byte(call.Name + "\x00" + call.Arguments + "\x00" + content))
	r.mutex.Lock()
	defer r.mutex.Unlock()
	last, known := r.lastStep[outcome]
	if !known {
		clear(r.counts)
		r.warned = false
	} else if last == r.step {
		return ""
	}
	r.lastStep[outcome] = r.step
	r.counts[outcome]++
	switch count := r.counts[outcome]; {
	case count >= stopAtRepeats:
		r.stuck = true
		return repeatStop
	case count >= warnAtRepeats && !r.warned:
		r.warned = true
		return repeatWarning
	}
	return ""
}

// watch adds a word to a result that the model keeps getting.
func (t *turn) watch(call model.ToolCall, result Result, took time.Duration) Result {
	failed := result.Status == Failed || result.Status == Blocked
	if result.Replayed {
		t.repetition.replay(call, result.Content, failed)
		return result
	} else if t.config.NoRepair || !failed && took >= waitingTime {
		return result
	}
	if note := t.repetition.note(call, result.Content, failed); note != "" {
		t.emit(Repair{Kind: "loop", Detail: call.Name + ": " + strings.Trim(note, "\n[]")})
		result.Content += note
	}
	return result
}
