package office

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"osagent/backend/internal/reader/markup"
)

// Content is what a Word file or a slide says.
type Content struct {
	Markdown string
	// Pictures counts the images, whose content is not read.
	Pictures int
	// Tracked means that there are tracked changes, which are read as if accepted.
	Tracked bool
}

type word struct {
	*Archive
	Content
	links  links
	styles map[string]*node
	lists  lists
	out    markup.Text
	// floating has the text boxes and charts of the paragraph being read, which follow it.
	floating []*node
	// titled moves the headings down a level, below a title.
	titled bool
	err    error
}

// Word reads a DOCX file. Page headers, footnotes and comments follow its body.
func (a *Archive) Word() (Content, error) {
	w := &word{Archive: a, styles: map[string]*node{}}
	var err error
	if w.links, err = a.links(a.Main); err != nil {
		return Content{}, err
	}
	styles, stylesErr := a.tree(w.links.first("styles"))
	numbering, numberingErr := a.tree(w.links.first("numbering"))
	if err := errors.Join(stylesErr, numberingErr); err != nil {
		return Content{}, err
	}
	for _, style := range styles.all("style") {
		w.styles[style.attr("styleId")] = style
	}
	w.lists = newLists(numbering)
	err = a.each(a.Main, []string{"p", "tbl", "altChunk"}, func(block *node) error {
		w.block(block)
		return cmp.Or(w.err, w.out.Err())
	})
	if err == nil {
		err = w.margins()
	}
	w.Markdown = w.out.String()
	return w.Content, cmp.Or(err, w.out.Err())
}

func (w *word) block(n *node) {
	switch n.name {
	case "p":
		w.paragraph(n)
	case "tbl":
		w.table(n)
	case "chart":
		w.err = cmp.Or(w.err, w.chart(w.links.byID[n.linkID()], &w.out))
	case "altChunk":
		w.out.Paragraph("[Embedded content, which is not read]")
	default:
		for _, child := range n.children {
			w.block(child)
		}
	}
}

func (w *word) paragraph(p *node) {
	text, properties := w.inline(p), p.child("pPr")
	level, list, depth := w.role(properties)
	mark := ""
	if strings.TrimSpace(text) != "" {
		mark = w.lists.next(list, depth)
	}
	switch {
	case level > 0:
		w.out.Heading(level, strings.TrimPrefix(mark, "-")+" "+text)
	case mark != "":
		w.out.Item(depth, mark, text)
	default:
		w.out.Paragraph(text)
	}
	floating := w.floating
	w.floating = nil
	for _, box := range floating {
		w.block(box)
	}
}

// role returns a paragraph's heading level or 0, and its list. Each is the paragraph's own, or else its styles'.
func (w *word) role(properties *node) (level int, list string, depth int) {
	const bodyText, longestChain = 9, 20
	outline, style := -1, w.styles[properties.child("pStyle").attr("val")]
	depth = -1
	for range longestChain {
		if outline < 0 {
			outline = properties.child("outlineLvl").number("val", -1)
		}
		if depth < 0 {
			depth = properties.child("numPr", "ilvl").number("val", -1)
		}
		if list = cmp.Or(list, properties.child("numPr", "numId").attr("val")); style == nil {
			break
		}
		// The built-in styles have English names in every language.
		name := strings.ToLower(style.child("name").attr("val"))
		if name == "title" && outline < 0 {
			w.titled = true
			return 1, "", 0
		}
		if number, err := strconv.Atoi(strings.TrimPrefix(name, "heading ")); err == nil && outline < 0 && strings.HasPrefix(name, "heading ") {
			outline = number - 1
		}
		properties, style = style.child("pPr"), w.styles[style.child("basedOn").attr("val")]
	}
	if outline >= 0 && outline < bodyText {
		if level = outline + 1; w.titled {
			level++
		}
	}
	return level, list, max(depth, 0)
}

func (w *word) inline(n *node) string {
	var text line
	baseline := w.baseline(n)
	for _, child := range n.children {
		switch child.name {
		case "t":
			text.plain(w.typed(n, child.content()))
		case "sym", "symEx":
			text.plain(symbolElement(child))
		case "checkBox":
			text.plain(map[bool]string{true: "☑", false: "☐"}[isOn(cmp.Or(child.child("checked"), child.child("default")))])
		case "tab", "ptab":
			text.plain("\t")
		case "br", "cr":
			text.plain("\n")
		case "noBreakHyphen":
			text.plain("-")
		case "footnoteReference", "endnoteReference", "commentReference":
			text.plain(noteMark(strings.TrimSuffix(child.name, "Reference"), child))
		case "del", "moveFrom":
			w.Tracked = true
		case "txbxContent", "chart":
			w.floating = append(w.floating, child)
		case "blip", "imagedata":
			w.Pictures++
		case "docPr":
			if description := child.attr("descr"); description != "" && len(n.all("chart")) == 0 {
				text.plain("[Picture: " + description + "]")
			}
		case "hyperlink":
			label, address := w.inline(child), w.links.byID[child.linkID()]
			if text.plain(label); address != "" && !strings.Contains(address, strings.TrimSpace(label)) {
				text.plain(" (" + address[:min(len(address), 500)] + ")")
			}
		case "r":
			if !isOn(w.property(child, "vanish")) {
				text.add(w.inline(child), w.look(child, baseline))
			}
		case "den": // without their marks, a fraction of 1 and 2 would read as 12
			text.plain("/(" + w.inline(child) + ")")
		case "num":
			text.plain("(" + w.inline(child) + ")")
		case "sup":
			text.plain(marked("^(", w.inline(child), ")"))
		case "pPr", "rPr", "Fallback", "rt":
		default:
			w.Tracked = w.Tracked || child.name == "ins"
			text.plain(w.inline(child))
		}
	}
	return text.String()
}

// property returns a run's own, or else that of its character style.
func (w *word) property(r *node, name string) *node {
	if own := r.child("rPr", name); own != nil {
		return own
	} else if style := r.child("rPr", "rStyle"); style != nil {
		return w.styles[style.attr("val")].child("rPr", name)
	}
	return nil
}

func isOn(property *node) bool {
	return property != nil && !slices.Contains([]string{"0", "false", "off"}, property.attr("val"))
}

func (w *word) typed(r *node, text string) string {
	fonts := w.property(r, "rFonts")
	return inFont(text, fonts.attr("ascii"), fonts.attr("hAnsi"))
}

// position is how far a run is raised, in half points.
func (w *word) position(r *node) float64 {
	text, inPoints := strings.CutSuffix(w.property(r, "position").attr("val"), "pt")
	if text == "" {
		return 0
	}
	height, _ := strconv.ParseFloat(text, 64)
	if inPoints {
		return height * 2
	}
	return height
}

// baseline is the position that all of a paragraph's runs share, or else 0.
func (w *word) baseline(p *node) (shared float64) {
	first := true
	for _, r := range p.children {
		if r.name != "r" || r.child("t") == nil {
			continue
		} else if !first && w.position(r) != shared {
			return 0
		}
		shared, first = w.position(r), false
	}
	return shared
}

func (w *word) look(r *node, baseline float64) look {
	const noticeable = 4 // less only evens out a line
	align, height := w.property(r, "vertAlign").attr("val"), 0.0
	if r.child("t") != nil || r.child("sym") != nil {
		height = w.position(r) - baseline
	}
	return look{
		struck: isOn(w.property(r, "strike")) || isOn(w.property(r, "dstrike")),
		raised: align == "superscript" || height >= noticeable, lowered: align == "subscript" || height <= -noticeable,
	}
}

func marked(before, text, after string) string {
	if strings.TrimSpace(text) == "" {
		return text
	}
	return before + text + after
}

func noteMark(kind string, note *node) string {
	return "[^" + strings.TrimPrefix(kind, "footnote") + note.attr("id") + "]"
}

// flat returns all that is in a cell or a note, on one line.
func (w *word) flat(n *node) string {
	var parts []string
	for _, p := range n.all("p") {
		if text := strings.TrimSpace(w.inline(p)); text != "" {
			_, list, depth := w.role(p.child("pPr"))
			parts = append(parts, strings.TrimSpace(w.lists.next(list, depth)+" "+text))
		}
	}
	floating := w.floating
	w.floating = nil
	for _, box := range floating {
		parts = append(parts, w.flat(box))
	}
	return strings.Join(parts, "; ")
}

// table repeats a cell that is merged downwards, so that each row stands alone.
func (w *word) table(table *node) {
	const widest = 64 // as in Word
	var rows [][]string
	var above []string
	for _, tr := range table.all("tr") {
		if tr.child("trPr", "del") != nil {
			w.Tracked = true
			continue
		}
		cells := tr.all("tc")
		if len(cells) == 1 && len(table.child("tblGrid").inside()) <= 1 { // a frame around ordinary text
			w.block(cells[0])
			continue
		}
		row := make([]string, min(max(tr.child("trPr", "gridBefore").number("val", 0), 0), widest))
		for _, cell := range cells {
			text := w.flat(cell)
			if merge := cell.child("tcPr", "vMerge"); merge != nil && merge.attr("val") != "restart" && len(row) < len(above) {
				text = above[len(row)]
			}
			span := min(max(cell.child("tcPr", "gridSpan").number("val", 1), 1), widest)
			row = append(append(row, text), make([]string, span-1)...)
		}
		rows, above = append(rows, row), row
	}
	w.out.Table(rows)
}

func (w *word) margins() error {
	var lines []string
	seen, parts := map[string]bool{}, w.links.all
	w.links = links{} // each part has its own
	for _, part := range parts {
		kind := strings.TrimSuffix(part.kind, "s")
		if !slices.Contains([]string{"header", "footer", "footnote", "endnote", "comment"}, kind) || !w.Has(part.target) {
			continue
		}
		held := 0
		err := w.each(part.target, []string{"hdr", "ftr", kind}, func(note *node) error {
			label, text := noteMark(kind, note)+": "+marked("", note.attr("author"), ": "), w.flat(note)
			if note.name != kind {
				label = "Page " + kind + ": "
			}
			if line := label + text; text != "" && !seen[line] {
				lines, seen[line], held = append(lines, line), true, held+len(line)
			}
			if held > markup.MaxBytes {
				return markup.ErrTooLong
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for _, line := range lines {
		w.out.Paragraph(line)
	}
	return nil
}
