package privacy

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"osagent/backend/internal/pii"
)

type customRule struct {
	Name    string `json:"name"`
	Pattern string `json:"pattern" jsonschema:"regex"`
}

const mostCustomRules = 100

func compile(custom []customRule) (rules []pii.Rule, err error) {
	if len(custom) > mostCustomRules {
		return nil, fmt.Errorf("custom_rules holds more than %d rules; join some with |", mostCustomRules)
	}
	for _, given := range custom {
		words := strings.FieldsFunc(strings.ToUpper(given.Name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		category := cmp.Or(strings.Join(words, "_"), "CUSTOM")
		if len(category) > 100 {
			return nil, errors.New("a custom rule has a name over 100 bytes")
		}
		rule, err := pii.Custom(category, given.Pattern)
		if err != nil {
			return nil, fmt.Errorf("the custom rule %s %w", category, err)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}
