package agent

import (
	"strings"

	"osagent/backend/model"
)

// The functions here shorten a history in place, and return the tokens they freed.

const (
	clearedOutput = "[Output removed to save space. Call the tool again if you need it.]"
	cutNotice     = "\n[… cut to fit the context window …]\n"
	// leastKept is how many bytes a clipped message keeps, so that it stays recognisable.
	leastKept = 400
)

// clearOldOutput replaces results that the model has read, oldest first, until
// enough tokens are freed. The schemas of found tools stay.
func clearOldOutput(history []model.Message, tokens int) (freed int) {
	for i := 0; i < lastStep(history) && freed < tokens; i++ {
		if history[i].Role == model.Tool && len(history[i].Content) > 2*len(clearedOutput) && !strings.HasPrefix(history[i].Content, foundHeader) {
			freed += rewrite(&history[i], clearedOutput)
		}
	}
	return freed
}

// clipUnreadOutput makes the last step's results share what room there is.
func clipUnreadOutput(history []model.Message, tokens int) (freed int) {
	unread, size := history[lastStep(history)+1:], 0
	for _, result := range unread {
		size += len(result.Content)
	}
	for i := range unread {
		freed += clip(&unread[i], (size-tokens*7/2)/len(unread))
	}
	return freed
}

// clipUnanswered shortens an earlier message that got no answer and fills half the
// window. It never fitted, and would otherwise fail every later turn too.
func clipUnanswered(history []model.Message, window int) (freed int) {
	for i := range len(history) - 1 {
		if history[i].Role == model.User && history[i+1].Content == noReply && messageTokens(history[i]) > window/2 {
			freed += clip(&history[i], 0)
		}
	}
	return freed
}

// clip keeps this many bytes of a message.
func clip(message *model.Message, bytes int) int {
	return rewrite(message, shorten(message.Content, max(bytes, leastKept)))
}

// shorten keeps about this many bytes of text: its start and its end.
func shorten(text string, bytes int) string {
	half := bytes / 2
	if len(text) <= 2*(half+len(cutNotice)) {
		return text
	}
	return strings.ToValidUTF8(text[:half]+cutNotice+text[len(text)-half:], "")
}

func rewrite(message *model.Message, content string) int {
	before := messageTokens(*message)
	message.Content = content
	return before - messageTokens(*message)
}
