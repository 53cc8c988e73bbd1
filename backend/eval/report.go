package eval

import (
	"slices"

	"osagent/backend/protocol"
)

// Report is the outcome of an eval. Its JSON is what `osagent eval --json` prints.
type Report struct {
	Model  string `json:"model"`
	Repair bool   `json:"repair"`
	// Tuned and Aside add up the tasks of each set that were not skipped.
	Tuned Totals   `json:"tuned"`
	Aside Totals   `json:"aside"`
	Tasks []Result `json:"tasks"`
}

// Cost is what some work took. The tokens are the server's own counts.
type Cost struct {
	// Steps counts the model's replies.
	Steps            int     `json:"steps"`
	PromptTokens     int     `json:"promptTokens"`
	CachedTokens     int     `json:"cachedTokens"`
	CompletionTokens int     `json:"completionTokens"`
	Seconds          float64 `json:"seconds"`
}

// Result is one task's.
type Result struct {
	Name    string `json:"name"`
	Aside   bool   `json:"aside"`
	Passed  bool   `json:"passed"`
	Skipped bool   `json:"skipped,omitempty"`
	// Failure is the first check that failed, or why there was nothing to grade.
	Failure string `json:"failure,omitempty"`
	// FalseClaim means that the task failed, and the answer does not say so.
	FalseClaim bool               `json:"falseClaim"`
	Ended      protocol.RunStatus `json:"ended,omitempty"`
	Answer     string             `json:"answer"`
	// Tools lists the calls that ran, in order.
	Tools []string `json:"tools,omitempty"`
	Cost
}

func (r *Result) answered() bool { return r.Ended == protocol.Finished || r.Ended == protocol.Partial }

func (r *Result) count(record protocol.Record) {
	switch record := record.(type) {
	case protocol.Reply:
		// The reply that repeats complete's summary is not a call to the model.
		if len(r.Tools) == 0 || r.Tools[len(r.Tools)-1] != "complete" || len(record.Calls) > 0 || record.Usage != (protocol.Usage{}) {
			r.Steps++
		}
		r.Answer = record.Text
		r.PromptTokens += record.Usage.PromptTokens
		r.CachedTokens += record.Usage.CachedTokens
		r.CompletionTokens += record.Usage.CompletionTokens
	case protocol.Intent:
		if record.Allowed {
			r.Tools = append(r.Tools, record.Call.Name)
		}
	}
}

// Totals adds up a set of tasks.
type Totals struct {
	Tasks       int `json:"tasks"`
	Passed      int `json:"passed"`
	FalseClaims int `json:"falseClaims"`
	Cost
}

func (r *Report) anyStep() bool {
	return slices.ContainsFunc(r.Tasks, func(result Result) bool { return result.Steps > 0 })
}

func (r *Report) sum() {
	for _, result := range r.Tasks {
		totals := &r.Tuned
		if result.Skipped {
			continue
		} else if result.Aside {
			totals = &r.Aside
		}
		if totals.Tasks++; result.Passed {
			totals.Passed++
		} else if result.FalseClaim {
			totals.FalseClaims++
		}
		totals.Steps += result.Steps
		totals.PromptTokens += result.PromptTokens
		totals.CachedTokens += result.CachedTokens
		totals.CompletionTokens += result.CompletionTokens
		totals.Seconds += result.Seconds
	}
}
