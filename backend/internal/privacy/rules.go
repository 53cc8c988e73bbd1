package privacy

import (
	"context"
	"slices"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/internal/pii"
)

// rules is the settings, ready to use.
type rules struct {
	skipped []string
	custom  []pii.Rule
	words   pii.Words
	allowed map[string]bool
}

func newRules(settings config.Privacy) (*rules, error) {
	r := &rules{custom: slices.Clone(pii.Labelled()), words: pii.NewWords(wordKind, settings.Words), allowed: map[string]bool{}}
	for _, kind := range settings.Skip {
		r.skipped = append(r.skipped, strings.ToUpper(kind))
	}
	for _, value := range settings.Allow {
		r.allowed[strings.ToLower(strings.TrimSpace(value))] = true
	}
	for _, pattern := range settings.Patterns {
		rule, err := pii.Custom(patternKind, pattern)
		if err != nil {
			return nil, err
		}
		r.custom = append(r.custom, rule)
	}
	return r, nil
}

func (r *rules) hides(value, kind string) bool {
	return !slices.Contains(r.skipped, kind) && (len(r.allowed) == 0 || !r.allowed[strings.ToLower(value)])
}

// still returns those of some findings that the present settings hide.
func (r *rules) still(text string, found []pii.Finding) []pii.Finding {
	return slices.DeleteFunc(slices.Clone(found), func(at pii.Finding) bool { return !r.hides(text[at.Start:at.End], at.Category) })
}

// find cuts its findings at each character that JSON escapes, which makes one of each line of a
// private key. A value can then take its placeholder's place in any text, a call's arguments included.
func (r *rules) find(ctx context.Context, text string) (pieces []pii.Finding) {
	found := slices.Concat(pii.ScanExcept(ctx, text, r.skipped, r.custom...), r.words.Find(text))
	for _, at := range pii.Join(r.still(text, found)) {
		for start, i := at.Start, at.Start; i <= at.End; i++ {
			if i < at.End && text[i] >= ' ' && text[i] != '"' && text[i] != '\\' {
				continue
			}
			if strings.TrimSpace(text[start:i]) != "" {
				pieces = append(pieces, pii.Finding{Start: start, End: i, Category: at.Category})
			}
			start = i + 1
		}
	}
	return pieces
}
