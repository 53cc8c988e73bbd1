package markdown

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	table "github.com/yuin/goldmark/extension/ast"

	"osagent/app/styled"
)

// row is whole lines of the source, and how they are set.
type row struct {
	start, end int
	lines      []styled.Line
	// needsNext means that the next line may yet make it part of a table.
	needsNext bool
}

// page collects the rows that end after from.
type page struct {
	source      []byte
	width, from int
	marks       bool
	rows        []row
	depth       int
}

// margin is what stands before the lines of a list item or a quotation. Its first is used once.
type margin struct {
	outer       *margin
	first, rest styled.Line
	used        bool
}

func (m *margin) take() (first, rest styled.Line) {
	if m == nil {
		return nil, nil
	}
	first, rest = m.outer.take()
	own := m.rest
	if !m.used {
		own, m.used = m.first, true
	}
	return first.Join(own), rest.Join(m.rest)
}

func (p *page) lineStart(offset int) int {
	return bytes.LastIndexByte(p.source[:min(max(offset, 0), len(p.source))], '\n') + 1
}

// lineEnd is past the end of the source for a line that has not ended.
func (p *page) lineEnd(offset int) int {
	offset = min(max(offset, 0), len(p.source))
	if at := bytes.IndexByte(p.source[offset:], '\n'); at >= 0 {
		return offset + at + 1
	}
	return len(p.source) + 1
}

func (p *page) lineAt(offset int) []byte {
	return p.source[p.lineStart(offset):min(p.lineEnd(offset), len(p.source))]
}

func (p *page) hasBlankLine(from, to int) bool {
	return from < to && len(bytes.Trim(p.source[from:to], " \t\r\n>")) == 0
}

// add sets the source from one offset's line to another's, unless that has been done.
func (p *page) add(from, to int, within *margin, needsNext bool, set func(first, rest styled.Line) []styled.Line) {
	first, rest := within.take()
	if end := p.lineEnd(to); end > p.from {
		p.rows = append(p.rows, row{p.lineStart(from), end, set(first, rest), needsNext})
	}
}

func (p *page) verbatim(at int, within *margin, line func() styled.Line) {
	p.add(at, at, within, false, func(first, _ styled.Line) []styled.Line { return []styled.Line{first.Join(line())} })
}

// startOf goes by a block's first line where it has that, since its own position is off after a tab.
func startOf(block ast.Node) int {
	switch block.(type) {
	case *table.Table:
		return block.FirstChild().Pos()
	case *ast.CodeBlock, *ast.Paragraph, *ast.TextBlock:
		if block.Lines().Len() > 0 {
			return block.Lines().At(0).Start
		}
	}
	return block.Pos()
}

func (p *page) children(parent ast.Node, within *margin) {
	for block := parent.FirstChild(); block != nil; block = block.NextSibling() {
		p.block(block, within)
	}
}

func (p *page) block(block ast.Node, within *margin) {
	switch block := block.(type) {
	case *ast.List:
		p.list(block, within)
	case *ast.Blockquote:
		bar := styled.Faint.Line("│ ")
		p.children(block, &margin{outer: within, first: bar, rest: bar})
	case *ast.ThematicBreak:
		p.verbatim(block.Pos(), within, func() styled.Line { return styled.Faint.Line(strings.Repeat("─", min(p.width, 40))) })
	case *ast.FencedCodeBlock:
		p.fenced(block, within)
	case *ast.CodeBlock:
		p.code(block, "", within)
	case *table.Table:
		rule := p.lineEnd(startOf(block))
		p.add(startOf(block), max(rule, block.LastChild().Pos()), within, true, func(first, rest styled.Line) []styled.Line {
			lines := p.table(block).Lines(max(p.width-first.Width(), 1))
			return append([]styled.Line{first.Join(lines[0])}, styled.Indent(rest, lines[1:])...)
		})
	case *ast.Heading:
		style, mark := styled.Bold|styled.Cyan, ""
		if block.Level > 2 {
			style = styled.Bold
		}
		if p.marks {
			mark = strings.Repeat("#", block.Level) + " "
		}
		p.prose(block, style, mark, within)
	default:
		p.prose(block, styled.Plain, "", within)
	}
}

func (p *page) prose(block ast.Node, style styled.Style, mark string, within *margin) {
	for _, segment := range block.Lines().Sliced(0, block.Lines().Len()) {
		line := bytes.TrimSpace(segment.Value(p.source))
		p.add(segment.Start, segment.Start, within, bytes.ContainsRune(line, '|'), func(first, rest styled.Line) []styled.Line {
			return style.Line(mark).Join(inline(line, style, p.marks)).Hang(first, rest, p.width)
		})
	}
}

func (p *page) list(list *ast.List, within *margin) {
	bullet, number := []string{"• ", "◦ "}[p.depth%2], list.Start
	p.depth++
	defer func() { p.depth-- }()
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		if list.IsOrdered() {
			if written := p.numberAt(item.Pos()); written != list.Start { // a list of nothing but "1." counts by itself
				number = written
			}
			bullet, number = fmt.Sprintf("%d. ", number), number+1
		}
		marker := styled.Faint.Line(bullet)
		inside := &margin{outer: within, first: marker, rest: styled.Spaces(marker.Width())}
		if first := item.FirstChild(); first == nil || p.lineStart(startOf(first)) > item.Pos() {
			p.verbatim(item.Pos(), inside, func() styled.Line { return nil })
		}
		p.children(item, inside)
	}
}

func (p *page) numberAt(offset int) (number int) {
	_, _ = fmt.Sscanf(string(p.source[min(max(offset, 0), len(p.source)):min(offset+12, len(p.source))]), "%d", &number)
	return number
}

// fenced keeps the fences, which set code apart without putting anything in the way of copying it.
func (p *page) fenced(block *ast.FencedCodeBlock, within *margin) {
	fence := func(at int) {
		line := p.lineAt(at)
		p.verbatim(at, within, func() styled.Line {
			return styled.Faint.Line(string(bytes.TrimSpace(line[max(bytes.IndexAny(line, "`~"), 0):])))
		})
	}
	last := block.Pos()
	fence(last)
	p.code(block, strings.ToLower(string(block.Language(p.source))), within)
	if count := block.Lines().Len(); count > 0 {
		last = block.Lines().At(count - 1).Start
	}
	if next := p.lineEnd(last); next < len(p.source) && !startsBlock(block, p.lineEnd(next)) {
		if line := bytes.Trim(p.lineAt(next), " \t\r\n>"); len(line) >= 3 && len(bytes.Trim(line, "`~")) == 0 {
			fence(next)
		}
	}
}

// startsBlock reports whether the block that follows one starts before an offset.
func startsBlock(block ast.Node, before int) bool {
	for ; block != nil; block = block.Parent() {
		if next := block.NextSibling(); next != nil {
			return startOf(next) < before
		}
	}
	return false
}

func (p *page) code(block ast.Node, language string, within *margin) {
	for _, segment := range block.Lines().Sliced(0, block.Lines().Len()) {
		if segment.Stop <= p.from && within.used { // a long block is not gone through again for each token
			continue
		}
		p.verbatim(segment.Start, within, func() styled.Line {
			segment.ForceNewline = false // which would write into the source
			return Code(strings.TrimRight(string(segment.Value(p.source)), "\r\n"), language)
		})
	}
}

func (p *page) table(block *table.Table) styled.Table {
	set, style := styled.Table{Ruled: true}, styled.Bold
	for _, alignment := range block.Alignments {
		set.Right = append(set.Right, alignment == table.AlignRight)
	}
	for line := block.FirstChild(); line != nil; line = line.NextSibling() {
		var cells []styled.Line
		for cell := line.FirstChild(); cell != nil; cell = cell.NextSibling() {
			written := cell.Lines().Value(p.source)
			if cell.NextSibling() == nil && cell.Lines().Len() > 0 { // it takes any cells that there is no column for
				start := cell.Lines().At(0).Start
				written = bytes.TrimRight(p.source[start:min(p.lineEnd(start), len(p.source))], " \t\r\n|")
			}
			content := strings.NewReplacer(`\|`, "|", "<br>", " ").Replace(string(written))
			cells = append(cells, inline([]byte(content), style, p.marks))
		}
		set.Rows, style = append(set.Rows, cells), styled.Plain
	}
	return set
}
