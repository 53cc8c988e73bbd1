// Package foreign prepares a JSON Schema that was written elsewhere, such as an MCP server's.
package foreign

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

const (
	maxBytes = 256 << 10
	// maxRepeat is the highest count that is offered: llama-server unrolls each into its grammar.
	maxRepeat = 256
)

// Prepare returns the schema to offer, without what makes servers refuse a request, and
// the one to hold calls to.
func Prepare(written json.RawMessage) (offered json.RawMessage, enforced *jsonschema.Resolved, err error) {
	if len(written) > maxBytes {
		return nil, nil, fmt.Errorf("it is larger than %d KB", maxBytes>>10)
	}
	var full jsonschema.Schema
	if err := json.Unmarshal(written, &full); err != nil {
		return nil, nil, err
	}
	if full.Type != "object" {
		return nil, nil, fmt.Errorf(`its type must be "object", not %q`, full.Type)
	}
	brief := full.CloneSchemas()
	walk(brief, strip)
	if offered, err = json.Marshal(brief); err != nil {
		return nil, nil, err
	}
	walk(&full, splitLookaheads)
	enforced, err = full.Resolve(nil)
	return offered, enforced, err
}

func walk(s *jsonschema.Schema, visit func(*jsonschema.Schema)) {
	if s == nil {
		return
	}
	children := slices.Concat(s.AllOf, s.AnyOf, s.OneOf, s.PrefixItems, s.ItemsArray, []*jsonschema.Schema{
		s.Items, s.AdditionalItems, s.AdditionalProperties, s.PropertyNames, s.Contains, s.Not, s.If, s.Then, s.Else,
		s.UnevaluatedItems, s.UnevaluatedProperties,
	})
	for _, named := range []map[string]*jsonschema.Schema{s.Properties, s.PatternProperties, s.Defs, s.Definitions, s.DependentSchemas} {
		children = slices.AppendSeq(children, maps.Values(named))
	}
	for _, child := range children {
		walk(child, visit)
	}
	visit(s)
}

// strip drops every pattern, since servers differ in which escapes and groups they can
// turn into a grammar.
func strip(s *jsonschema.Schema) {
	s.Pattern, s.Schema = "", ""
	for _, count := range []**int{&s.MinLength, &s.MaxLength, &s.MinItems, &s.MaxItems} {
		if *count != nil && **count > maxRepeat {
			*count = nil
		}
	}
}

// splitLookaheads turns ^(?=a)(?!b)c, which Go's regexp cannot read, into three conditions.
func splitLookaheads(s *jsonschema.Schema) {
	rest, anchored := strings.CutPrefix(s.Pattern, "^")
	var conditions []*jsonschema.Schema
	for anchored && (strings.HasPrefix(rest, "(?=") || strings.HasPrefix(rest, "(?!")) {
		end := indexOutsideGroups(rest[3:], ')')
		if end < 0 {
			return
		}
		condition := &jsonschema.Schema{Pattern: "^(?:" + rest[3:3+end] + ")"}
		if rest[2] == '!' {
			condition.Type = "string" // any other value passes a pattern, and would fail its negation
			condition = &jsonschema.Schema{Not: condition}
		}
		conditions, rest = append(conditions, condition), rest[4+end:]
	}
	if conditions != nil && indexOutsideGroups(rest, '|') < 0 {
		s.Pattern, s.AllOf = "^(?:"+rest+")", append(s.AllOf, conditions...)
	}
}

func indexOutsideGroups(pattern string, wanted byte) int {
	depth, inClass := 0, false
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == wanted && depth == 0:
			return i
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	return -1
}
