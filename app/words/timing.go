package words

import (
	"fmt"
	"time"

	"osagent/backend/protocol"
)

func milliseconds(count int64) time.Duration { return time.Duration(count) * time.Millisecond }

// Tokens is "" if the server gave no count.
func Tokens(usage protocol.Usage) string {
	if usage.PromptTokens == 0 {
		return ""
	}
	return fmt.Sprintf("%s in, %s cached, %s out", Count(usage.PromptTokens, "token"), Number(usage.CachedTokens), Number(usage.CompletionTokens))
}

// Speed words how fast a reply was written, or is "" if that is not known.
func Speed(tokensPerSecond float64) string {
	switch {
	case tokensPerSecond == 0:
		return ""
	case tokensPerSecond < 10:
		return fmt.Sprintf("%.1f tokens/s", tokensPerSecond)
	}
	return fmt.Sprintf("%.0f tokens/s", tokensPerSecond)
}

// ReplyCost words one reply's time and tokens.
func ReplyCost(reply protocol.Reply) string {
	return Dotted(Duration(milliseconds(reply.DurationMs)), Tokens(reply.Usage), Speed(reply.TokensPerSecond))
}

// Latency says where a run's time went, a line for each part. The parts add up to the whole.
func Latency(run []protocol.Entry) []string {
	var waiting, writing, tools, user time.Duration
	var usage protocol.Usage
	replies, calls, running := 0, 0, 0
	for i, entry := range run {
		gap := entry.Time.Sub(run[max(i-1, 0)].Time)
		if _, asked := run[max(i-1, 0)].Body.Value.(protocol.Question); asked {
			user += gap
		} else if running > 0 {
			tools += gap
		}
		switch record := entry.Body.Value.(type) {
		case protocol.Reply:
			took := min(milliseconds(record.DurationMs), gap)
			first := min(milliseconds(record.WaitMs), took)
			waiting, writing, replies, running = waiting+first, writing+took-first, replies+1, 0
			usage = usage.Plus(record.Usage)
		case protocol.Intent:
			if record.Allowed {
				calls, running = calls+1, running+1
			}
		case protocol.Outcome:
			running--
		}
	}
	total := run[len(run)-1].Time.Sub(run[0].Time)
	part := func(took time.Duration, what string) string { return fmt.Sprintf("%10s  %s", Duration(took), what) }
	return []string{
		part(total, Dotted("in all", Tokens(usage))),
		part(waiting, "until the first token, over "+Count(replies, "request")),
		part(writing, "while the model wrote"),
		part(tools, "in "+Count(calls, "tool call")),
		part(user, "waiting for you"),
		part(max(total-waiting-writing-tools-user, 0), "all else: loading, summaries, checkpoints, saving"),
	}
}
