package agent

import (
	"slices"
	"strings"

	"osagent/backend/agent/internal/nearjson"
	"osagent/backend/model"
)

// The functions here shorten messages in place. They add and remove none.

const (
	clearedOutput = "[Output removed to save space. Call the tool again if you need it.]"
	cutNotice     = "\n[… cut to fit the context window …]\n"
	// leastKept is how many bytes a clipped message keeps, so that it stays recognisable.
	leastKept = 400
)

// trim drops results, images, reasoning and the middle of long arguments, oldest first, until
// so many tokens are freed. The schemas of found tools stay.
func trim(history []model.Message, tokens int) {
	for i := 0; i < len(history) && tokens > 0; i++ {
		message := &history[i]
		tokens -= messageTokens(*message)
		if message.Role == model.Tool && len(message.Content) > 2*len(clearedOutput) && !strings.HasPrefix(message.Content, foundHeader) {
			message.Content = clearedOutput
		}
		dropImages(message, clearedImage)
		message.Reasoning, message.ToolCalls = "", slices.Clone(message.ToolCalls)
		for j, call := range message.ToolCalls {
			message.ToolCalls[j].Arguments = nearjson.MapStrings(call.Arguments, func(text string) string { return shorten(text, leastKept/2) })
		}
		tokens += messageTokens(*message)
	}
}

// clipResults frees so many tokens from the last step's results, the largest first.
func clipResults(results []model.Message, tokens int) {
	for i := len(results) - 1; i >= 0 && tokens > 0; i-- {
		tokens -= imageTokens(results[i].Images)
		dropImages(&results[i], clearedImage)
	}
	sizes := make([]int, len(results))
	allowed := -tokens
	for i, result := range results {
		sizes[i] = guessTokens(result.Content)
		allowed += sizes[i]
	}
	for i, size := range slices.Sorted(slices.Values(sizes)) {
		if share := allowed / (len(sizes) - i); size > share {
			for j := range results {
				if sizes[j] > share {
					results[j].Content = fit(results[j].Content, share)
				}
			}
			return
		}
		allowed -= size
	}
}

// clipUnanswered shortens an earlier message that got no answer and fills most of the
// room. It never fitted, and would otherwise fail every later turn too.
func clipUnanswered(history []model.Message, room int) {
	for i := range len(history) - 1 {
		if history[i].Role == model.User && history[i+1].Content == noReply && messageTokens(history[i]) > room*3/4 {
			history[i].Content = shorten(history[i].Content, leastKept)
		}
	}
}

// fit shortens text to so many tokens, but not below leastKept.
func fit(text string, tokens int) string {
	kept := text
	for bytes := len(text); guessTokens(kept) > tokens && bytes > leastKept; {
		bytes = max(min(bytes*tokens/max(guessTokens(kept), 1), bytes*15/16), leastKept)
		kept = shorten(text, bytes)
	}
	return kept
}

// shorten keeps about this many bytes of text: its start and its end.
func shorten(text string, bytes int) string {
	half := bytes / 2
	if len(text) <= 2*(half+len(cutNotice)) {
		return text
	}
	return strings.ToValidUTF8(text[:half]+cutNotice+text[len(text)-half:], "")
}
