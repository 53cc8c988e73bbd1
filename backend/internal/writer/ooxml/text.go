package ooxml

import (
	"slices"
	"strings"

	"osagent/backend/internal/writer/doc"
)

// runs returns a paragraph's pieces of text, with its tabs and line breaks, and without those of any text box in it.
func runs(paragraph *Node) (nodes []*Node, texts []string) {
	for _, node := range paragraph.All("t", "br", "tab") {
		if node.Above(paragraph.Name) == paragraph && node.Above("rPh") == nil && node.Above("pPr") == nil {
			nodes, texts = append(nodes, node), append(texts, map[string]string{"t": node.Text(), "br": "\n", "tab": "\t"}[node.Name])
		}
	}
	return nodes, texts
}

// TextOf returns what a paragraph, or a cell's string, says.
func TextOf(paragraph *Node) string {
	if paragraph == nil {
		return ""
	}
	_, texts := runs(paragraph)
	return strings.Join(texts, "")
}

// Paragraphs returns what an element's paragraphs say, itself included, with a separator between them.
func Paragraphs(n *Node, separator string) string {
	var texts []string
	for _, paragraph := range append([]*Node{n}, n.All("p")...) {
		if paragraph != nil && paragraph.Name == "p" && paragraph.Above("Fallback") == nil {
			texts = append(texts, TextOf(paragraph))
		}
	}
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return strings.TrimSpace(text) == "" }), separator)
}

// Replace changes the text of a paragraph, or of a cell's string, and returns how often it was found.
func Replace(paragraph *Node, change doc.Replacement) int {
	nodes, texts := runs(paragraph)
	before := slices.Clone(texts)
	count := change.Apply(texts)
	for i, node := range nodes {
		if texts[i] == before[i] {
			continue
		}
		prefix := node.Prefix()
		if node.Name != "t" { // a break, at which the new text starts
			rest, kept := strings.CutPrefix(texts[i], before[i])
			markup := "<" + prefix + "t/>"
			if node.Parent.Name != "r" {
				markup = "<" + prefix + "r>" + markup + "</" + prefix + "r>"
			}
			if kept {
				markup = node.String() + markup
			}
			node.Parent.Insert(markup, node)
			siblings := node.Parent.Children()
			added := siblings[slices.Index(siblings, node)-1]
			node.Remove()
			if node, texts[i] = added, rest; added.Name == "r" {
				node = added.Child("t")
			}
		}
		if node.SetText(texts[i]); node.Above("txBody") == nil { // a slide's text keeps its spaces anyway
			node.SetAttr("xml:space", "preserve")
		}
	}
	return count
}

// ReplaceIn changes the paragraphs of some parts. Text that is saved twice, for new programs and old, counts once.
func (p *Package) ReplaceIn(parts []string, change doc.Replacement) (count int) {
	for _, name := range parts {
		for _, paragraph := range p.Root(name).All("p") {
			if found := Replace(paragraph, change); paragraph.Above("Fallback") == nil {
				count += found
			}
		}
	}
	return count
}
