package markdown

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extra "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"osagent/app/styled"
)

var inlineParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewLinkParser(), 2), util.Prioritized(parser.NewAutoLinkParser(), 3),
			util.Prioritized(parser.NewEmphasisParser(), 4), util.Prioritized(extension.NewStrikethroughParser(), 5),
		),
	)
})

// unescape leaves the backslashes that a Windows path is likely to have.
var unescape = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for _, mark := range "*_`[]()#|~<>$!" {
		pairs = append(pairs, `\`+string(mark), string(mark))
	}
	return strings.NewReplacer(pairs...)
})

// longestMarkedUp bounds the time that a line of nothing but marks can take.
const longestMarkedUp = 20_000

func inline(source []byte, style styled.Style, marks bool) styled.Line {
	if len(source) > longestMarkedUp {
		return style.Line(string(source))
	}
	return phrase{source, marks}.children(inlineParser().Parse(text.NewReader(source)), style)
}

type phrase struct {
	source []byte
	marks  bool
}

func (p phrase) children(parent ast.Node, style styled.Style) (line styled.Line) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		line = append(line, p.node(node, style)...)
	}
	return line
}

func (p phrase) node(node ast.Node, style styled.Style) styled.Line {
	switch node := node.(type) {
	case *ast.Text:
		if node.IsRaw() {
			return style.Line(string(node.Value(p.source)))
		}
		return style.Line(string(util.ResolveEntityNames([]byte(unescape().Replace(string(node.Value(p.source)))))))
	case *ast.CodeSpan:
		return p.marked(node, "`", style|styled.Cyan)
	case *ast.Emphasis:
		if at := node.Pos(); node.Level == 2 && at >= 0 && p.source[at] == '_' { // more often __init__.py than bold
			return style.Line("__").Join(p.children(node, style)).Add(style, "__")
		}
		return p.children(node, style|[]styled.Style{styled.Italic, styled.Bold}[node.Level-1])
	case *extra.Strikethrough:
		return p.marked(node, "~~", style|styled.Struck)
	case *ast.AutoLink:
		return (style | styled.Underlined).Line(string(node.Label(p.source)))
	case *ast.Link:
		return p.link(node, string(node.Destination), style)
	case *ast.Image:
		return p.link(node, string(node.Destination), style)
	}
	return p.children(node, style)
}

func (p phrase) marked(node ast.Node, mark string, style styled.Style) styled.Line {
	if !p.marks {
		mark = ""
	}
	return style.Line(mark).Join(p.children(node, style)).Add(style, mark)
}

// link always shows where it leads.
func (p phrase) link(node ast.Node, address string, style styled.Style) styled.Line {
	label := p.children(node, style|styled.Underlined)
	if label.String() == address {
		return label
	}
	return label.Add(styled.Faint, " ("+address+")")
}
