package agent

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"osagent/backend/model"
)

// These are questions because a small model that is told to call a tool only promises to.
const (
	actNudge    = "Which tool call does that? Reply with the JSON of the call alone."
	memoryNudge = "Which call of the memory tool adds that? Reply with the JSON of the call alone."
	moveNudge   = "Nothing has moved yet. Which call of the bash tool makes those folders and moves the files? Reply with the JSON of the call alone."
	fetchNudge  = "Which call of the web_fetch tool reads that address? Reply with the JSON of the call alone."
)

var (
	// handsOver finds the word that may be a tool's name in "Please use read_file" or "I'll call the bash tool".
	handsOver = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?i)\\b(?:please|you (?:can|should|need to)|I(?:['’]ll| will| need to)|let me) (?:use|call|run) (?:the )?`?(\\w+_\\w+|\\w+`? tool)")
	})
	deniesAccess = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\bI (?:can['’]t|cannot|am unable to|don['’]t have|do not have) (?:direct(?:ly)? )?(?:read|access|open|see)\b[^.\n]*\b(?:file|folder|workspace)` +
			`|\bplease (?:provide|share|paste) the (?:contents? of (?:the )?)?\S+\.[a-z]{2,4}\b`)
	})
	deniesWeb = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\bI(?: can['’]t| cannot| am unable to|['’]m unable to| don['’]t have| do not have)\b[^.\n]*\b(?:URLs?|links?|web ?(?:page|site)?s?|internet)\b`)
	})
	claimsVisit = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\bI(?:['’]ve| have)? (?:visited|fetched|opened|checked|read) (?:the (?:web|page|site|link|URL)|http)`)
	})
	claimsChange = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\bI(?:['’]ve| have)? (?:written|wrote|created|made|saved|moved|copied|renamed|deleted|removed|changed|updated|added|fixed|sorted)\b[^\n:]*(?:\w\.[a-z]{2,4}\b|\bfiles?\b|\bfolders?\b)` +
			`|\bI(?:['’]ve| have)? (?:created|made|prepared|generated) (?:an?|the|your) (?:\S+ )?(?:spreadsheet|workbook|PowerPoint|PDF|Word document)\b` +
			"|\\bI(?:['’]ve| have)? (?:ran|run|used|called) (?:the )?(?:command )?[`'\"]")
	})
	claimsSorting = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\bI(?:(?:['’]ve| have)? (?:sorted|organi[sz]ed|moved)|(?:['’]ll| will) (?:sort|organi[sz]e|move))\b[^\n:]*\binto\b[^\n:]*folders\b`)
	})
	promisesMemory = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\bI(?:['’]ll| will) (?:remember|keep (?:that|this|it) in mind)\b|\bI(?:['’]ve| have) (?:noted|remembered)\b`)
	})
	asksToRemember = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|\n)(?:please )?remember(?::|,| that| my| I\b)[^\n?]*$`)
	})
	firstWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w+`) })
)

// nudgeToAct returns the question to ask, or "", after a turn's first reply, in English, that stands in
// for a call: it leaves the call to the user, saves nothing that it should remember, denies that it
// can see files or a page, or claims a change or a call in a chat that has made none.
func (a *Agent) nudgeToAct(before []model.Message, reply model.Message) string {
	if a.config.NoRepair || len(a.specs) == 0 || len(reply.ToolCalls) > 0 || len(before) == 0 || !startsTurn(before[len(before)-1]) {
		return ""
	}
	if a.offers("memory") && (promisesMemory().MatchString(reply.Content) || asksToRemember().MatchString(before[len(before)-1].Content)) {
		return memoryNudge
	}
	for _, match := range handsOver().FindAllStringSubmatch(reply.Content, -1) {
		name := firstWord().FindString(match[1])
		if a.offers(name) || slices.ContainsFunc(a.config.Findable, func(tool Tool) bool { return strings.HasPrefix(tool.name+"_", name+"_") }) {
			return actNudge
		}
	}
	hasActed := slices.ContainsFunc(before, func(message model.Message) bool {
		_, isSummary := summarisedCalls(message)
		return isSummary || message.Role == model.Tool
	})
	hasAddress := a.offers("web_fetch") && strings.Contains(before[len(before)-1].Content, "://")
	if hasAddress && !hasActed && (deniesWeb().MatchString(reply.Content) || claimsVisit().MatchString(reply.Content)) {
		return fetchNudge
	}
	if !hasActed && a.offers("bash") && claimsSorting().MatchString(reply.Content) && !strings.Contains(reply.Content, "?") {
		return moveNudge
	}
	if !hasActed && (deniesAccess().MatchString(reply.Content) || claimsChange().MatchString(reply.Content)) {
		return actNudge
	}
	return ""
}

func (a *Agent) offers(tool string) bool {
	return slices.ContainsFunc(a.specs, func(spec model.ToolSpec) bool { return spec.Name == tool })
}
