package pii

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The built-in categories.
const (
	Email  = "EMAIL"
	Phone  = "PHONE"
	Card   = "CARD"
	IBAN   = "IBAN"
	SSN    = "SSN"
	IP     = "IP"
	Secret = "SECRET"
)

// Word processors and spreadsheets put their own spaces and dashes in numbers.
const (
	spaces = ` \x{a0}\x{202f}\x{2009}`
	dashes = `\-\x{2010}-\x{2013}\x{2212}`
	gap    = `[` + spaces + dashes + `]`
	// dialGap may also be a dot or a slash.
	dialGap = `[./` + spaces + dashes + `]`
)

// compile does so on first use, since most texts have no clue for most rules.
func compile(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var builtIn = sync.OnceValue(func() []Rule {
	rules := []Rule{
		{category: Secret, clue: "://", pattern: compile(`://[^\s/:@]*:([^\s/@]+)@`), group: true},
		{category: Email, clue: "@", pattern: compile(`[\pL\pN_][\pL\pM\pN._%+-]*(?:['’][\pL\pM\pN._%+-]+)*@(?:[\pL\pM\pN-]+\.)+\pL{2,}`), refine: notAFileName},
		{category: IBAN, digits: 4, pattern: compile(`\b[A-Za-z]{2}\d\d`), refine: ibanFrom},
		{category: Card, digits: 13, pattern: compile(`\d{3,}(?:` + gap + `{1,2}\d+)*`), refine: cardsIn},
		{category: SSN, digits: 9, pattern: compile(`\d{3}` + gap + `\d\d` + gap + `\d{4}`), refine: validSSN},
		{category: SSN, digits: 9, pattern: compile(`(?i)(?:ssn|social security)[^\d\n]{0,12}(\d{9})`), group: true, refine: validSSN},
		{category: IP, digits: 4, clue: ".", pattern: compile(`\d{1,3}(?:\.\d{1,3}){3}`), refine: validIP},
		{category: IP, digits: 1, clue: ":", pattern: compile(`[[:xdigit:]]{0,4}(?::[[:xdigit:]]{0,4}){2,7}(?:(?:\.\d{1,3}){3})?`), refine: validIP},
		{category: Phone, digits: 8, clue: "+", pattern: compile(`\+[1-9]\d*(?:` + dialGap + `?\(\d{1,4}\)` + dialGap + `?\d+)?(?:` + dialGap + `\d+)*`), refine: dialled(8, 15)},
		{category: Phone, digits: 10, pattern: compile(`(?:1` + gap + `)?(?:\([2-9]\d\d\)` + gap + `?|[2-9]\d\d` + dialGap + `)\d{3}` + dialGap + `\d{4}`), refine: dialled(10, 11)},
		{category: Phone, digits: 9, clue: "0", pattern: compile(`(?:\(0\d{1,4}\)` + gap + `?|\b0\d{1,4}` + dialGap + `)\d{2,}(?:` + dialGap + `\d{2,})*`), refine: national},
		{category: Phone, digits: 7, pattern: compile(`(?i)\b(?:phone|t[eé]l(?:[eé]phone|efon)?|mobile|cell|fax)\b[^\pL\d+(]{1,5}(\(?\d+(?:\)?` + dialGap + `?\d+)*)`), group: true, refine: dialled(7, 15)},
	}
	for _, key := range keyForms {
		rules = append(rules, Rule{category: Secret, clue: key.clue, pattern: compile(`\b` + key.pattern)})
	}
	return append(rules, Rule{category: Secret, clue: "_", pattern: compile(`(?i)aws_secret_access_key\W{1,6}([A-Za-z0-9/+]{40})`), group: true})
})

// keyForms are the shapes of the keys of OpenAI and Anthropic, AWS, GitHub, GitLab,
// Slack, Stripe, Google, Hugging Face, npm, PyPI and SendGrid, of our own, and of JSON web tokens.
var keyForms = []struct{ clue, pattern string }{
	{"sk-", `sk-(?:(?:proj|ant|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{32,})`},
	{"IA", `A[KS]IA[A-Z0-9]{16}\b`},
	{"gh", `gh[pousr]_[A-Za-z0-9]{36,}`},
	{"github_pat_", `github_pat_\w{22,}`},
	{"glpat-", `glpat-[\w-]{20,}`},
	{"xox", `xox[abeprs]-[A-Za-z0-9-]{10,}`},
	{"k_", `[sr]k_(?:live|test)_[A-Za-z0-9]{16,}`},
	{"AIza", `AIza[\w-]{35}`},
	{"hf_", `hf_[A-Za-z0-9]{30,}`},
	{"npm_", `npm_[A-Za-z0-9]{36}`},
	{"pypi-", `pypi-AgE[\w-]{50,}`},
	{"SG.", `SG\.[\w-]{22}\.[\w-]{43}`},
	{"osa_", `osa_[a-z2-7]{52}`},
	{"eyJ", `eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`},
}

var privateKeyBlock = sync.OnceValue(func() *regexp.Regexp {
	const label = ` [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	return regexp.MustCompile(`-----BEGIN` + label + `(?:(?:[^-]|-[^-])*?-----END` + label + `|(?:\s+[A-Za-z0-9+/=]{16,})+)`)
})

// privateKeys are the one finding that spans lines. A key whose end is missing counts too.
func privateKeys(text string) []Finding {
	var found []Finding
	if strings.Contains(text, "PRIVATE KEY") {
		for _, match := range privateKeyBlock().FindAllStringIndex(text, -1) {
			found = append(found, Finding{match[0], match[1], Secret})
		}
	}
	return found
}

func keepIf(valid bool, match span) []span {
	if valid {
		return []span{match}
	}
	return nil
}

func isAlphanumeric(b byte) bool { return isDigit(b) || b|0x20 >= 'a' && b|0x20 <= 'z' }

// alone reports whether a match is not part of a longer word, or of a longer
// number that is held together by one of joints.
func alone(line string, match span, joints string) bool {
	joined := func(next, beyond int) bool {
		if next < 0 || next >= len(line) {
			return false
		}
		return isAlphanumeric(line[next]) || strings.IndexByte(joints, line[next]) >= 0 && beyond >= 0 && beyond < len(line) && isDigit(line[beyond])
	}
	return !joined(match.start-1, match.start-2) && !joined(match.end, match.end+1)
}

// notAFileName lets logo@2x.png pass.
func notAFileName(line string, match span) []span {
	ending := strings.ToLower(line[strings.LastIndexByte(line[:match.end], '.')+1 : match.end])
	return keepIf(!slices.Contains([]string{"png", "jpg", "jpeg", "gif", "svg", "webp", "js", "css"}, ending), match)
}

// validIP passes over the addresses that identify nobody.
func validIP(line string, match span) []span {
	text := line[match.start:match.end]
	if strings.HasPrefix(text, ":") && !strings.HasPrefix(text, "::") {
		match.start++
	}
	if strings.HasSuffix(text, ":") && !strings.HasSuffix(text, "::") {
		match.end--
	}
	text = line[match.start:max(match.start, match.end)]
	address, err := netip.ParseAddr(text)
	// Short forms such as "::2" and "a::1" are far more often slices or scopes in code.
	code := strings.Contains(text, ":") && len(text) < len("fe80::1")
	return keepIf(err == nil && !code && !address.IsLoopback() && !address.IsUnspecified() && !strings.HasPrefix(text, "255.") && alone(line, match, "."), match)
}
