package doc

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// draft is a block as it was written, before its rows or its picture are fetched.
type draft struct {
	Block
	// info is what follows a fence's marks, and path a picture's.
	info, path string
	// cells are a table's with its header, source those as they were typed, and aligns its columns'.
	cells  [][]Text
	source [][]string
	aligns []string
}

type parser struct {
	source []byte
	drafts []draft
	// pictures are those met in the text of the current block.
	pictures []draft
	notes    []string
}

func parse(markdown string) *parser {
	markdown = strings.ReplaceAll(strings.ToValidUTF8(markdown, "\uFFFD"), "\r\n", "\n")
	if !strings.Contains(markdown, "\n") && (strings.Contains(markdown, `\n\n`) || strings.Contains(markdown, `|\n|`)) { // a small model's doubled escapes
		markdown = strings.ReplaceAll(markdown, `\n`, "\n")
	}
	p := &parser{source: []byte(markdown)}
	root := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Linkify)).Parser().Parse(text.NewReader(p.source))
	p.blocks(root, Block{Kind: Paragraph})
	return p
}

// blocks adds a node's children. Its first paragraph becomes a block like the one given.
func (p *parser) blocks(parent ast.Node, like Block) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			p.add(Block{Kind: Heading, Level: node.Level}, node)
		case *ast.Paragraph, *ast.TextBlock:
			p.add(like, node)
		case *ast.Blockquote:
			p.blocks(node, Block{Kind: Quote, Level: like.Level})
		case *ast.List:
			item := Block{Kind: Item, Level: min(like.Level+1, 9), Numbered: node.IsOrdered(), Number: node.Start}
			for child := node.FirstChild(); child != nil; child, item.Number = child.NextSibling(), item.Number+1 {
				p.blocks(child, item)
			}
		case *ast.FencedCodeBlock:
			fenced := draft{Block: Block{Kind: Code, Text: Plain(p.lines(node))}}
			if node.Info != nil {
				fenced.info = string(node.Info.Value(p.source))
			}
			p.drafts = append(p.drafts, fenced)
		case *ast.CodeBlock:
			p.drafts = append(p.drafts, draft{Block: Block{Kind: Code, Text: Plain(p.lines(node))}})
		case *ast.HTMLBlock:
			if raw := p.lines(node); node.HTMLBlockType != ast.HTMLBlockType2 && !isBreak(raw) { // the second type is a comment
				p.drafts = append(p.drafts, draft{Block: Block{Kind: Paragraph, Text: Plain(raw)}})
			}
		case *ast.ThematicBreak:
			p.drafts = append(p.drafts, draft{Block: Block{Kind: Rule}})
		case *gfm.Table:
			p.table(node)
		}
		if like.Kind == Item {
			like = Block{Kind: Paragraph, Level: like.Level}
		}
	}
}

func (p *parser) lines(node ast.Node) string {
	all := node.Lines().Value(p.source)
	if html, isHTML := node.(*ast.HTMLBlock); isHTML && html.HasClosure() {
		all = slices.Concat(all, html.ClosureLine.Value(p.source))
	}
	return strings.TrimRight(string(all), "\n")
}

func isBreak(html string) bool {
	return slices.Contains([]string{"<br>", "<br/>", "<br />"}, strings.ToLower(html))
}

func (p *parser) add(block Block, node ast.Node) {
	if block.Text = p.inline(node, Span{}, nil); strings.TrimSpace(block.Text.String()) != "" {
		p.drafts = append(p.drafts, draft{Block: block})
	}
	p.drafts, p.pictures = append(p.drafts, p.pictures...), nil
}

func (p *parser) table(node *gfm.Table) {
	table := draft{Block: Block{Kind: Rows}}
	for _, align := range node.Alignments {
		table.aligns = append(table.aligns, strings.TrimPrefix(align.String(), "none"))
	}
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []Text
		var source []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells, source = append(cells, p.inline(cell, Span{}, nil)), append(source, p.lines(cell))
		}
		table.cells, table.source = append(table.cells, cells), append(table.source, source)
	}
	p.drafts, p.pictures = append(append(p.drafts, table), p.pictures...), nil
}

func unescaped(source []byte) string {
	return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(source))))
}

// inline appends a node's text to out. A line's end is kept, since models do not wrap their lines.
func (p *parser) inline(parent ast.Node, look Span, out Text) Text {
	write := func(look Span, text string) {
		if last := len(out) - 1; last >= 0 {
			if look.Text = out[last].Text; look == out[last] {
				out[last].Text += text
				return
			}
		}
		if look.Text = text; text != "" {
			out = append(out, look)
		}
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		inner := look
		switch node := node.(type) {
		case *ast.Text:
			if look.Code {
				write(look, string(node.Value(p.source)))
			} else if write(look, unescaped(node.Value(p.source))); node.SoftLineBreak() || node.HardLineBreak() {
				write(look, "\n")
			}
		case *ast.RawHTML:
			if raw := string(node.Segments.Value(p.source)); isBreak(raw) {
				write(look, "\n")
			} else {
				write(look, raw)
			}
		case *gfm.TaskCheckBox:
			write(look, map[bool]string{true: "☒ ", false: "☐ "}[node.IsChecked])
		case *ast.AutoLink:
			if inner.Link = string(node.URL(p.source)); node.AutoLinkType == ast.AutoLinkEmail && !strings.HasPrefix(inner.Link, "mailto:") {
				inner.Link = "mailto:" + inner.Link
			}
			inner.Link = safeLink(inner.Link)
			write(inner, string(node.Label(p.source)))
		case *ast.Image:
			path := unescaped(node.Destination)
			if inner.Link = safeLink(path); inner.Link == "" {
				p.pictures = append(p.pictures, draft{Block: Block{Kind: Picture, Text: p.inline(node, Span{}, nil)}, path: strings.TrimPrefix(path, "file://")})
				continue
			}
			if p.notes = append(p.notes, fmt.Sprintf("The picture at %.80s is only linked to; just files are put in.", path)); !node.HasChildren() {
				write(inner, path)
			}
		case *ast.Link:
			inner.Link = safeLink(unescaped(node.Destination))
		case *ast.Emphasis:
			inner.Bold, inner.Italic = look.Bold || node.Level > 1, look.Italic || node.Level == 1
		case *ast.CodeSpan:
			inner.Code = true
		case *gfm.Strikethrough:
			inner.Struck = true
		}
		out = p.inline(node, inner, out)
	}
	return out
}

// safeLink drops an address that would open a file or a program.
func safeLink(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"http", "https", "mailto"}, parsed.Scheme) {
		return ""
	}
	return strings.ReplaceAll(parsed.String(), " ", "%20")
}
