package markdown

import (
	"bytes"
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

// unescape knows only the marks that are worth escaping, so that most backslashes in paths stay.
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
	return phrase{source, marks, bytes.Contains(source, []byte(`:\`))}.children(inlineParser().Parse(text.NewReader(source)), style)
}

type phrase struct {
	source                []byte
	marks, hasWindowsPath bool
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
		if node.IsRaw() || p.hasWindowsPath {
			return style.Line(string(node.Value(p.source)))
		}
		return style.Line(string(util.ResolveEntityNames([]byte(unescape().Replace(string(node.Value(p.source)))))))
	case *ast.CodeSpan:
		return p.marked(node, "`", style|styled.Cyan)
	case *ast.Emphasis:
		if mark := p.literalMark(node); mark != "" {
			return style.Line(mark).Join(p.children(node, style)).Add(style, mark)
		}
		return p.children(node, style|[]styled.Style{styled.Italic, styled.Bold}[node.Level-1])
	case *extra.Strikethrough:
		if !bytes.HasPrefix(p.source[max(node.Pos(), 0):], []byte("~~")) { // as in ~/a:~/b
			return style.Line("~").Join(p.children(node, style)).Add(style, "~")
		}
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

// literalMark returns the mark of what only looks like emphasis, such as __init__.py, 2*3*4 or src/*.go and lib/*.go.
func (p phrase) literalMark(node *ast.Emphasis) string {
	at := node.Pos()
	if at < 0 || at+node.Level >= len(p.source) {
		return ""
	}
	mark, next := strings.Repeat(string(p.source[at]), node.Level), p.source[at+node.Level]
	inWord := at > 0 && (util.IsAlphaNumeric(p.source[at-1]) || p.source[at-1] == '/' || p.source[at-1] == '\\')
	if mark == "__" || inWord || mark == "*" && (next == '.' || next == '/') {
		return mark
	}
	return ""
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
