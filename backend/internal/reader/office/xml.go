package office

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxDepth = 200
	// maxHeld bounds the memory of one tree, such as a table of 100,000 cells.
	maxHeld = 192 << 20
	// nodeBytes is about what an element or an attribute takes, beyond its text.
	nodeBytes = 96
	// maxToken is for one tag or one run of text.
	maxToken = 4 << 20
)

// node is an element. Names have no namespace, so the strict and the transitional formats read alike.
// Every method takes a nil node as one that is empty.
type node struct {
	name     string
	attrs    []xml.Attr
	children []*node
	text     []byte
}

// tree returns a whole part, and nil if the name is empty.
func (a *Archive) tree(part string) (root *node, err error) {
	err = a.scan(part, func(string) bool { return true }, func(n *node) error { root = n; return nil })
	return root, err
}

// each visits the outermost elements that have one of these names, holding only one at a time.
func (a *Archive) each(part string, names []string, visit func(*node) error) error {
	return a.scan(part, func(name string) bool { return slices.Contains(names, name) }, visit)
}

func (a *Archive) scan(part string, wanted func(string) bool, visit func(*node) error) error {
	if part == "" {
		return nil
	}
	content, err := a.open(part)
	if err != nil {
		return err
	}
	defer content.Close()
	input := &io.LimitedReader{R: transform.NewReader(content, unicode.BOMOverride(transform.Nop))}
	decoder := xml.NewDecoder(bufio.NewReaderSize(input, 32<<10))
	decoder.CharsetReader = func(_ string, converted io.Reader) (io.Reader, error) { return converted, nil }
	var open []*node
	for depth, held, count := 0, 0, 0; ; count++ {
		input.N = maxToken
		token, err := decoder.RawToken()
		switch {
		case input.N <= 0 || depth > maxDepth || held > maxHeld:
			return ErrBomb
		case errors.Is(err, io.EOF) && depth == 0 && count > 0:
			return nil
		case err != nil:
			return fmt.Errorf("its part %q cannot be read: %w", part, err)
		case count%1024 == 0 && a.ctx.Err() != nil:
			return a.ctx.Err()
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; len(open) == 0 && !wanted(token.Name.Local) {
				continue
			}
			element := &node{name: token.Name.Local, attrs: token.Attr}
			if len(open) > 0 {
				parent := open[len(open)-1]
				parent.children = append(parent.children, element)
			}
			open, held = append(open, element), held+nodeBytes+len(element.name)
			for _, attr := range token.Attr {
				held += nodeBytes + len(attr.Name.Local) + len(attr.Value)
			}
		case xml.CharData:
			if len(open) > 0 {
				element := open[len(open)-1]
				element.text, held = append(element.text, token...), held+len(token)
			}
		case xml.EndElement:
			if depth--; len(open) == 1 {
				if held, err = 0, visit(open[0]); err != nil {
					return err
				}
			}
			open = open[:max(len(open)-1, 0)]
		}
	}
}

// child follows a path of names, taking the first child of each.
func (n *node) child(path ...string) *node {
	for _, name := range path {
		at := slices.IndexFunc(n.inside(), func(child *node) bool { return child.name == name })
		if at < 0 {
			return nil
		}
		n = n.children[at]
	}
	return n
}

func (n *node) inside() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

// all returns the outermost elements of a name below n. Of content that is saved
// twice, for new programs and for old, it looks only at the first.
func (n *node) all(name string) (found []*node) {
	for _, child := range n.inside() {
		if child.name == name {
			found = append(found, child)
		} else if child.name != "Fallback" {
			found = append(found, child.all(name)...)
		}
	}
	return found
}

func (n *node) attr(name string) string {
	if n != nil {
		for _, attr := range n.attrs {
			if attr.Name.Local == name {
				return attr.Value
			}
		}
	}
	return ""
}

// linkID returns r:id, which may stand beside a plain id.
func (n *node) linkID() string {
	if n != nil {
		for _, attr := range n.attrs {
			if attr.Name.Local == "id" && attr.Name.Space != "" {
				return attr.Value
			}
		}
	}
	return ""
}

// number returns an attribute that is a whole number, or else the default.
func (n *node) number(name string, otherwise int) int {
	if value, err := strconv.ParseInt(n.attr(name), 10, 32); err == nil {
		return int(value)
	}
	return otherwise
}

func (n *node) flag(name string) bool { return n.attr(name) == "1" || n.attr(name) == "true" }

func (n *node) content() string {
	if n == nil {
		return ""
	}
	return string(n.text)
}

// joined returns the text of all the elements of a name below n.
func (n *node) joined(name, separator string) string {
	var parts []string
	for _, element := range n.all(name) {
		parts = append(parts, element.content())
	}
	return strings.Join(parts, separator)
}
