package agent

import (
	"regexp"
	"slices"
	"sync"

	"osagent/backend/model"
)

// actNudge is a question because a small model that is told to call a tool only promises to.
const actNudge = "Which tool call does that? Reply with the JSON of the call alone."

var (
	// handsOver finds the word that may be a tool's name in "Please use read_file" or "I'll call the bash tool".
	handsOver = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?i)\\b(?:please|you (?:can|should|need to)|I(?:['’]ll| will| need to)|let me) (?:use|call|run) (?:the )?`?(\\w+_\\w+|\\w+`? tool)")
	})
	deniesAccess = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\bI (?:can['’]t|cannot|am unable to|don['’]t have|do not have) (?:direct(?:ly)? )?(?:read|access|open|see)\b[^.\n]*\b(?:file|folder|workspace)` +
			`|\bplease (?:provide|share|paste) the (?:contents? of (?:the )?)?\S+\.[a-z]{2,4}\b`)
	})
	claimsChange = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\bI(?:['’]ve| have)? (?:written|wrote|created|made|saved|moved|copied|renamed|deleted|removed|changed|updated|added|fixed|sorted)\b[^\n:]*(?:\w\.[a-z]{2,4}\b|\bfiles?\b|\bfolders?\b)`)
	})
	firstWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w+`) })
)

// talksInstead says whether a turn's first reply, in English, stands in for a call: it leaves
// the call to the user, denies that it can see files, or claims a change in a chat that has made none.
func (a *Agent) talksInstead(before []model.Message, reply model.Message) bool {
	if a.config.NoRepair || len(a.specs) == 0 || len(reply.ToolCalls) > 0 || len(before) == 0 || !startsTurn(before[len(before)-1]) {
		return false
	}
	for _, match := range handsOver().FindAllStringSubmatch(reply.Content, -1) {
		if name := firstWord().FindString(match[1]); slices.ContainsFunc(a.specs, func(spec model.ToolSpec) bool { return spec.Name == name }) {
			return true
		}
	}
	hasActed := slices.ContainsFunc(before, func(message model.Message) bool {
		_, isSummary := summarisedCalls(message)
		return isSummary || message.Role == model.Tool
	})
	return !hasActed && (deniesAccess().MatchString(reply.Content) || claimsChange().MatchString(reply.Content))
}
