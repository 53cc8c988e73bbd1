package ooxml

import (
	"encoding/xml"
	"errors"
	"html"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Node is an element that writes itself back byte for byte, apart from what was changed. What is
// inside it is parsed only when asked for. A nil Node reads as an empty one, and ignores changes.
type Node struct {
	// Name has no prefix. It is empty for text and comments, and for a whole part.
	Name   string
	Parent *Node
	// start is the opening tag without its ">" or "/>", and end is empty if that closes itself.
	start, end string
	// inner is the content until it is parsed into children.
	inner    string
	children []*Node
}

const maxDepth = 200

// wellFormed is what the functions below rely on.
func wellFormed(text string) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, same io.Reader) (io.Reader, error) { return same, nil }
	for depth := 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch token.(type) {
		case xml.StartElement:
			if depth++; depth > maxDepth {
				return errors.New("it is nested too deeply")
			}
		case xml.EndElement:
			depth--
		case xml.Directive:
			return errors.New("it has a DOCTYPE")
		}
	}
}

// token returns the length of the tag, comment or text at the start, and by how much it changes the depth.
func token(text string) (length, depth int) {
	if text[0] != '<' {
		if length = strings.IndexByte(text, '<'); length < 0 {
			return len(text), 0
		}
		return length, 0
	}
	for _, marks := range [...][2]string{{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}} {
		if rest, is := strings.CutPrefix(text, marks[0]); is {
			return len(marks[0]) + strings.Index(rest, marks[1]) + len(marks[1]), 0
		}
	}
	for ; text[length] != '>'; length++ {
		if quote := text[length]; quote == '"' || quote == '\'' {
			length += strings.IndexByte(text[length+1:], quote) + 1
		}
	}
	switch {
	case text[1] == '/':
		return length + 1, -1
	case text[length-1] == '/':
		return length + 1, 0
	}
	return length + 1, 1
}

func parse(text string, parent *Node) (nodes []*Node) {
	for text != "" {
		length, depth := token(text)
		node := &Node{Parent: parent, inner: text[:length]}
		if text[0] == '<' && text[1] != '!' && text[1] != '?' {
			node.start, node.inner = strings.TrimSuffix(text[:length-1], "/"), ""
			node.Name = local(node.tag())
			for from := length; depth > 0; {
				size, change := token(text[length:])
				node.inner, node.end = text[from:length], text[length:length+size]
				length, depth = length+size, depth+change
			}
		}
		nodes, text = append(nodes, node), text[length:]
	}
	return nodes
}

const spaces = " \t\r\n"

func local(name string) string { return name[strings.IndexByte(name, ':')+1:] }

func (n *Node) tag() string {
	if at := strings.IndexAny(n.start, spaces); at >= 0 {
		return n.start[1:at]
	}
	return n.start[1:]
}

func (n *Node) nodes() []*Node {
	if n == nil {
		return nil
	}
	if n.inner != "" && (n.Name != "" || n.Parent == nil) {
		n.children, n.inner = parse(n.inner, n), ""
	}
	return n.children
}

func (n *Node) write(out *strings.Builder) {
	if n.Name != "" && n.end == "" && n.inner == "" && len(n.children) == 0 {
		out.WriteString(n.start + "/>")
		return
	}
	if n.Name != "" {
		out.WriteString(n.start + ">")
	}
	out.WriteString(n.inner)
	for _, child := range n.children {
		child.write(out)
	}
	if out.WriteString(n.end); n.Name != "" && n.end == "" {
		out.WriteString("</" + n.tag() + ">")
	}
}

func (n *Node) String() string {
	var out strings.Builder
	if n != nil {
		n.write(&out)
	}
	return out.String()
}

// Children returns the elements directly inside that have one of the names, or all of them.
func (n *Node) Children(names ...string) (found []*Node) {
	for _, child := range n.nodes() {
		if child.Name != "" && (len(names) == 0 || slices.Contains(names, child.Name)) {
			found = append(found, child)
		}
	}
	return found
}

// Child follows a path of names, taking the first child of each.
func (n *Node) Child(path ...string) *Node {
	for _, name := range path {
		at := slices.IndexFunc(n.nodes(), func(child *Node) bool { return child.Name == name })
		if at < 0 {
			return nil
		}
		n = n.children[at]
	}
	return n
}

// All returns the elements at any depth that have one of the names, in the order in which they start.
func (n *Node) All(names ...string) (found []*Node) {
	for _, child := range n.nodes() {
		if slices.Contains(names, child.Name) {
			found = append(found, child)
		}
		if child.Name != "" {
			found = append(found, child.All(names...)...)
		}
	}
	return found
}

// Above returns the nearest element of a name that this one is in.
func (n *Node) Above(name string) *Node {
	for n != nil {
		if n = n.Parent; n != nil && n.Name == name {
			break
		}
	}
	return n
}

// attribute returns where in start the first one stands whose name fits, and where its value does.
func (n *Node) attribute(fits func(name string) bool) (from, value, to int) {
	if n == nil {
		return 0, 0, 0
	}
	for from = len(n.tag()) + 1; ; from = to {
		equals := strings.IndexByte(n.start[from:], '=')
		if equals < 0 {
			return 0, 0, 0
		}
		value = from + strings.IndexAny(n.start[from:], `"'`) + 1
		to = value + strings.IndexByte(n.start[value:], n.start[value-1]) + 1
		if fits(strings.Trim(n.start[from:from+equals], spaces)) {
			return from, value, to
		}
	}
}

func (n *Node) valueOf(fits func(name string) bool) string {
	if _, value, to := n.attribute(fits); to > 0 {
		return html.UnescapeString(n.start[value : to-1])
	}
	return ""
}

// Attr returns an attribute, whatever its prefix.
func (n *Node) Attr(name string) string {
	if plain := n.valueOf(func(has string) bool { return has == name }); plain != "" {
		return plain
	}
	return n.valueOf(func(has string) bool { return local(has) == name && !strings.HasPrefix(has, "xmlns:") })
}

// LinkID returns r:id, which may stand beside a plain id.
func (n *Node) LinkID() string {
	return n.valueOf(func(has string) bool { return strings.HasSuffix(has, ":id") })
}

// Int returns an attribute that is a whole number, or else 0.
func (n *Node) Int(name string) int {
	value, _ := strconv.Atoi(n.Attr(name))
	return value
}

// SetAttr removes the attribute if the value is empty.
func (n *Node) SetAttr(name, value string) {
	if n == nil {
		return
	}
	from, _, to := n.attribute(func(has string) bool { return has == name })
	if to == 0 {
		from, to = len(n.start), len(n.start)
	}
	if value != "" {
		value = " " + name + `="` + Escape(value) + `"`
	}
	n.start = n.start[:from] + value + n.start[to:]
}

// Text returns the text directly inside.
func (n *Node) Text() string {
	var out strings.Builder
	for _, child := range n.nodes() {
		if data, is := strings.CutPrefix(child.inner, "<![CDATA["); is && child.Name == "" {
			out.WriteString(strings.TrimSuffix(data, "]]>"))
		} else if child.Name == "" && !strings.HasPrefix(child.inner, "<") {
			out.WriteString(html.UnescapeString(child.inner))
		}
	}
	return out.String()
}

// SetText replaces the content.
func (n *Node) SetText(text string) { n.SetInner(Escape(text)) }

// SetInner replaces the content. Like the methods below, it takes XML that is well formed.
func (n *Node) SetInner(markup string) {
	if n != nil {
		n.inner, n.children = markup, nil
	}
}

// Insert puts markup before a child, or at the end if that is nil. It returns the first new node.
func (n *Node) Insert(markup string, before *Node) *Node {
	if n == nil || markup == "" {
		return nil
	}
	added, at := parse(markup, n), len(n.nodes())
	if before != nil {
		at = slices.Index(n.children, before)
	}
	n.children = slices.Insert(n.children, at, added...)
	return added[0]
}

// Append puts markup at the end.
func (n *Node) Append(markup string) *Node { return n.Insert(markup, nil) }

// Ensure returns the child of a name. If there is none, it makes one in front of those that the schema puts later.
func (n *Node) Ensure(tag string, later ...string) *Node {
	if child := n.Child(local(tag)); child != nil {
		return child
	}
	if following := n.Children(later...); len(later) > 0 && len(following) > 0 {
		return n.Insert("<"+tag+"/>", following[0])
	}
	return n.Append("<" + tag + "/>")
}

// Remove takes the element out.
func (n *Node) Remove() {
	if n != nil && n.Parent != nil {
		n.Parent.children = slices.DeleteFunc(n.Parent.children, func(child *Node) bool { return child == n })
	}
}

// Escape returns text for an element or an attribute, without the characters that XML forbids.
func Escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '<' || r == '>' || r == '&' || r == '"':
			out.WriteString(html.EscapeString(string(r)))
		case r >= ' ' && r != 0xfffe && r != 0xffff || r == '\n' || r == '\t':
			out.WriteRune(r)
		}
	}
	return out.String()
}
