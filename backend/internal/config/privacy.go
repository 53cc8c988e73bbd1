package config

import (
	"fmt"
	"slices"
	"strings"

	"osagent/backend/internal/pii"
)

// Privacy says what is kept from a model's provider.
type Privacy struct {
	Filter string `json:"filter"`
	// Skip names the kinds that are not looked for.
	Skip []string `json:"skip"`
	// Words and Patterns are hidden too, and Allow never is.
	Words    []string `json:"words"`
	Patterns []string `json:"patterns"`
	Allow    []string `json:"allow"`
	// SendImages lets pictures through, which cannot be filtered.
	SendImages bool `json:"sendImages"`
}

// The values of privacy.filter. FilterAll is for a proxy on this computer: it takes in every server but the managed one.
const (
	FilterOff    = "off"
	FilterHosted = "hosted"
	FilterAll    = "all"
)

// Covers reports whether requests to a server are filtered. The host is "" for this computer.
func (p Privacy) Covers(remoteHost string) bool {
	return p.Filter == FilterAll || p.Filter == FilterHosted && remoteHost != ""
}

func (p Privacy) check() (key string, err error) {
	const mostWords, longestWord, mostPatterns = 2000, 500, 100
	if !slices.Contains([]string{FilterOff, FilterHosted, FilterAll}, p.Filter) {
		return "privacy.filter", fmt.Errorf("must be off, hosted or all, not %q", p.Filter)
	}
	for _, kind := range p.Skip {
		if !slices.Contains([]string{pii.Email, pii.Phone, pii.Card, pii.IBAN, pii.SSN, pii.IP, pii.Secret}, strings.ToUpper(kind)) {
			return "privacy.skip", fmt.Errorf("%q is not a kind; use email, phone, card, iban, ssn, ip or secret", kind)
		}
	}
	for key, words := range map[string][]string{"privacy.words": p.Words, "privacy.allow": p.Allow} {
		if len(words) > mostWords || slices.ContainsFunc(words, func(word string) bool { return len(word) > longestWord }) {
			return key, fmt.Errorf("holds up to %d items, of up to %d bytes each", mostWords, longestWord)
		}
	}
	if len(p.Patterns) > mostPatterns {
		return "privacy.patterns", fmt.Errorf("holds up to %d; join some with |", mostPatterns)
	}
	for _, pattern := range p.Patterns {
		if _, err := pii.Custom("", pattern); err != nil {
			return "privacy.patterns", fmt.Errorf("%.80q %w", pattern, err)
		}
	}
	return "", nil
}
