package task

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"osagent/backend/agent"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// sentBack is the summary by which the log shows that the model has had its second chance.
const sentBack = "sent back"

func (t Task) complete(_ context.Context, in completeInput, _ io.Writer) agent.Result {
	summary := strings.TrimSpace(in.Summary)
	if vague(summary) {
		return agent.Fail("the summary is too vague; say what you did, to which files, and how you checked it")
	}
	log := t.Log()
	again := slices.ContainsFunc(transcript.Records[protocol.Outcome](log), func(o protocol.Outcome) bool { return o.Summary == sentBack })
	if problems := t.check(log, summary); len(problems) > 0 && !again {
		result := agent.Fail(strings.Join(problems, " ") + " Do what is missing, or say in the summary what was not done and why.")
		result.Display = agent.Display{Summary: sentBack, Text: strings.Join(problems, "\n")}
		return result
	}
	result := agent.OK("ended")
	result.Answer = summary
	return result
}

// Shortfalls words each way in which the record contradicts a finished run's answer.
// An answer given without complete is held to the same, if the run used tools.
func (t Task) Shortfalls() []string {
	log := t.Log()
	replies := transcript.Records[protocol.Reply](log)
	if !slices.ContainsFunc(replies, func(reply protocol.Reply) bool { return len(reply.Calls) > 0 }) {
		return nil
	}
	return t.check(log, replies[len(replies)-1].Text)
}

func (t Task) check(log transcript.Log, summary string) []string {
	var problems []string
	for _, name := range claimedFiles(summary) {
		if !t.Exists(name) && !seen(log, name) {
			problems = append(problems, fmt.Sprintf("The answer claims %s, which does not exist.", name))
		}
	}
	for _, item := range checklist(log) {
		if !item.done && !explains(summary, item.text) {
			problems = append(problems, fmt.Sprintf("The checklist item “%s” is open, and the answer does not say why.", item.text))
		}
	}
	return problems[:min(len(problems), 10)]
}

// seen reports whether a tool that only reads has shown the model the name, as a listing would.
// The task's own tools only repeat what was said.
func seen(log transcript.Log, name string) bool {
	reads := map[string]bool{}
	for _, intent := range transcript.Records[protocol.Intent](log) {
		reads[intent.Call.ID] = intent.Risk == string(agent.ReadOnly) && !slices.Contains([]string{"complete", "clarify", "todo"}, intent.Call.Name)
	}
	return slices.ContainsFunc(transcript.Records[protocol.ToolResult](log), func(result protocol.ToolResult) bool {
		return reads[result.CallID] && result.Status == protocol.CallSucceeded && strings.Contains(result.Content, name)
	})
}

// checklist returns the run's latest list.
func checklist(log transcript.Log) []item {
	isTodo := map[string]bool{}
	for _, intent := range transcript.Records[protocol.Intent](log) {
		isTodo[intent.Call.ID] = intent.Call.Name == "todo"
	}
	for _, result := range slices.Backward(transcript.Records[protocol.ToolResult](log)) {
		if isTodo[result.CallID] && result.Status == protocol.CallSucceeded {
			return items(result.Text)
		}
	}
	return nil
}

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(text) {
		set[word] = true
	}
	return set
}

var filler = sync.OnceValue(func() map[string]bool {
	return wordSet(`a all an and are as asked be been complete completed did do done everything fine finished fixed for good great has have i is it it's
		job looks me now of ok okay ready request requested set should success successful successfully task tasks that the this to was we were what with work works you your`)
})

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(text, "’", "'")), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' })
}

// vague reports whether a summary says nothing but that the task is done. Scripts
// without spaces are measured in characters.
func vague(summary string) bool {
	telling, letters := 0, 0
	for _, word := range words(summary) {
		if !filler()[word] {
			telling, letters = telling+1, letters+len([]rune(word))
		}
	}
	unspaced := strings.ContainsFunc(summary, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) })
	if unspaced {
		return letters < 7
	}
	return telling == 0 || len(words(summary)) < 2
}

var (
	sentences = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.!?;](\s|$)|\n|, but `) })
	hedges    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)n['’]t\b|\b(not|no|nothing|none|never|cannot|unable|failed|fails|skipped|left|remains?|missing|pending|instead|without|because|unless)\b`)
	})
	claims = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(created|saved|wrote|written|generated|made|exported|updated|edited|produced|stored|copied|moved|renamed|converted)\b`)
	})
	otherwise = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(deleted|removed|undid|undone|if|would|could|should|will|can|example|e\.g|pattern|like|which|using|with)\b`)
	})
	describing = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(the|a|last|recently|your|you)\s+$`) })
	joiners    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^[\\s,*`\"“”]*(and|to|as)?[\\s*`\"“”]*$") })
	fileNames  = sync.OnceValue(func() *regexp.Regexp {
		const kinds = `txt|md|csv|tsv|json|jsonl|ya?ml|toml|ini|xml|html?|css|pdf|docx?|xlsx?|pptx?|odt|png|jpe?g|gif|svg|webp|mp[34]|wav|zip|gz|tar|log|sql|db|py|ipynb|go|rs|js|mjs|tsx?|jsx|sh|ps1|c|h|cpp|java|rb`
		return regexp.MustCompile("(?i)[`\"“]([^`\"“”\n]+\\.(?:" + kinds + "))[`\"”]|([^\\s`\"'“”(\\[,=]+\\.(?:" + kinds + "))(?:[^\\w./\\\\-]|\\.?$)")
	})
	madeSome = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\bI(['’]ve| have)? (created|made|generated|produced)\b`)
	})
	locates    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)\\b(is|are) (in|at) [*`\"“]*$") })
	codeBlocks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s)```.*?```") })
)

// claimedFiles returns the files that an English text says were made or changed: the first
// name after such a verb, and those listed with it. Of an unquoted name with spaces, it
// gives the last word.
func claimedFiles(text string) []string {
	var names []string
	inList := false
	made := madeSome().MatchString(text)
	for _, sentence := range sentences().Split(codeBlocks().ReplaceAllString(text, ""), -1) {
		if made {
			names = append(names, locatedFiles(sentence)...)
		}
		verb := claims().FindStringIndex(sentence)
		if inList && listItem().MatchString(sentence) {
			verb = []int{0, 0}
		} else if inList = false; verb == nil || describing().MatchString(sentence[:verb[0]]) {
			continue
		}
		inList = inList || strings.HasSuffix(strings.TrimSpace(sentence), ":") && !doubts(sentence)
		from := verb[1]
		for i, match := range fileNames().FindAllStringSubmatchIndex(sentence[verb[1]:], -1) {
			start, end := verb[1]+max(match[2], match[4]), verb[1]+max(match[3], match[5])
			if doubts(sentence[:start]) || i > 0 && !joiners().MatchString(sentence[from:start]) {
				break
			}
			if from = end; isName(sentence[start:end], match[2] >= 0) {
				names = append(names, strings.Trim(sentence[start:end], "*_"))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// locatedFiles returns the names in "the report is in a.docx", which claims one in an answer that says it made something.
func locatedFiles(sentence string) (names []string) {
	for _, match := range fileNames().FindAllStringSubmatchIndex(sentence, -1) {
		start, end := max(match[2], match[4]), max(match[3], match[5])
		if locates().MatchString(sentence[:start]) && !doubts(sentence[:start]) && isName(sentence[start:end], match[2] >= 0) {
			names = append(names, strings.Trim(sentence[start:end], "*_"))
		}
	}
	return names
}

func doubts(text string) bool { return hedges().MatchString(text) || otherwise().MatchString(text) }

// isName leaves out patterns, addresses, bare extensions, and products such as Node.js.
func isName(text string, quoted bool) bool {
	name := strings.Trim(text, "*_")
	product := !quoted && strings.HasSuffix(name, ".js") && unicode.IsUpper(rune(name[0]))
	return !product && name[0] != '.' && !strings.ContainsAny(name, "*?<{") && !strings.Contains(name, "://") && !strings.Contains(name, "YYYY")
}

// explains reports whether a summary owns up to an open item: it names it and admits
// that something was not done. In other languages, naming it is enough.
func explains(summary, item string) bool {
	lower := strings.ToLower(summary)
	named := slices.ContainsFunc(words(item), func(word string) bool {
		stem := []rune(word)
		return !filler()[word] && len(stem) > 2 && strings.Contains(lower, string(stem[:min(len(stem), max(4, len(stem)-3))]))
	})
	english := slices.ContainsFunc(words(summary), func(word string) bool { return word == "the" || word == "and" || word == "to" }) ||
		!strings.ContainsFunc(summary, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
	return named && (!english || hedges().MatchString(summary))
}
