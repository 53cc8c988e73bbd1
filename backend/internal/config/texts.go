package config

import (
	"slices"

	"github.com/tailscale/hujson"

	"osagent/internal/datadir"
)

// Rewriter changes what is written in config.json, whether or not this version knows its key.
type Rewriter struct {
	// Value is given each text or number, with the names that lead to it. A list adds no name.
	// One that it does not keep is taken out of its list, or else becomes "".
	Value func(names []string, text string) (changed string, keep bool)
	// Comments, if set, is given what stands between the values.
	Comments func(text string) string
}

// Apply returns the changed file, in its own layout and encoding. It saves nothing.
func (r Rewriter) Apply(dir datadir.Dir) ([]byte, error) {
	text, format, err := read(dir.Config())
	if err != nil {
		return nil, unreadable(dir, err)
	}
	tree, err := parseTree(text)
	if err != nil {
		return nil, unreadable(dir, err)
	}
	r.visit(&tree, nil)
	return format.Encode(format.Native(string(tree.Pack())))
}

func (r Rewriter) visit(node *hujson.Value, names []string) (keep bool) {
	r.comments(&node.BeforeExtra, &node.AfterExtra)
	switch value := node.Value.(type) {
	case *hujson.Object:
		r.comments(&value.AfterExtra)
		for i := range value.Members {
			member := &value.Members[i]
			r.comments(&member.Name.BeforeExtra, &member.Name.AfterExtra)
			if !r.visit(&member.Value, append(slices.Clip(names), member.Name.Value.(hujson.Literal).String())) {
				member.Value.Value = hujson.String("")
			}
		}
	case *hujson.Array:
		r.comments(&value.AfterExtra)
		var kept []hujson.Value
		for _, element := range value.Elements {
			if r.visit(&element, names) {
				kept = append(kept, element)
			} else {
				keepComments(element.BeforeExtra, &value.AfterExtra)
			}
		}
		value.Elements = kept
	case hujson.Literal:
		if value.Kind() == '"' || value.Kind() == '0' {
			changed, keep := r.Value(names, value.String())
			if changed != value.String() {
				node.Value = hujson.String(changed)
			}
			return keep
		}
	}
	return true
}

func (r Rewriter) comments(all ...*hujson.Extra) {
	for _, extra := range all {
		if r.Comments == nil || len(*extra) == 0 {
			continue
		}
		if *extra = hujson.Extra(r.Comments(string(*extra))); !extra.IsValid() { // the change took the end of a comment
			*extra = hujson.Extra(" ")
		}
	}
}
