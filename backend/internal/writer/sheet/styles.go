package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"osagent/backend/internal/reader/grid"
	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/ooxml"
)

const plainFont = `<sz val="11"/><color rgb="FF` + doc.Ink + `"/><name val="Calibri"/><family val="2"/>`

const firstStyles = ooxml.Header + `<styleSheet xmlns="` + space + `"><fonts count="1"><font>` + plainFont + `</font></fonts>` +
	`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
	`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
	`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
	`<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>` +
	`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`

// role is what a cell is in its sheet.
type role int

const (
	body role = iota
	header
	total
	note
	title
)

// look is a style of ours.
type look struct {
	role
	code, align string
	wraps       bool
	indent      int
	// quoted keeps text such as "=1+1" or "007" as text, even after the cell is edited.
	quoted bool
}

// styles appends to those that a workbook has.
type styles struct {
	book  *Book
	known map[look]int
}

func (s *styles) root() *ooxml.Node {
	b := s.book
	if !b.Has(b.Related(b.main, "styles")) {
		b.Attach(b.main, "styles", "xl/styles.xml", "spreadsheetml.styles", firstStyles)
	}
	return b.editable(b.Related(b.main, "styles"))
}

// enlist returns the place of an entry in a list, to which it is added if it is new.
func (s *styles) enlist(name, entry string) int {
	order := []string{"numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs", "tableStyles", "colors", "extLst"}
	list := s.root().Ensure(name, order[slices.Index(order, name):]...)
	entries := list.Children()
	if at := slices.IndexFunc(entries, func(has *ooxml.Node) bool { return has.String() == entry }); at >= 0 {
		return at
	}
	list.Append(entry)
	list.SetAttr("count", strconv.Itoa(len(entries)+1))
	return len(entries)
}

func (s *styles) numberFormat(code string) int {
	if id, builtIn := map[string]int{"": 0, "0": 1, "0.00": 2, "#,##0": 3, "#,##0.00": 4, "0%": 9, "0.00%": 10}[code]; builtIn {
		return id
	}
	id := 164 // the first that is not built in
	for _, format := range s.root().Child("numFmts").Children() {
		if format.Attr("formatCode") == code {
			return format.Int("numFmtId")
		}
		id = max(id, format.Int("numFmtId")+1)
	}
	s.enlist("numFmts", fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, id, ooxml.Escape(code)))
	return id
}

func (s *styles) of(l look) int {
	if at, known := s.known[l]; known {
		return at
	}
	solid := func(colour string) string {
		return `<patternFill patternType="solid"><fgColor rgb="FF` + colour + `"/></patternFill>`
	}
	edge := func(side, colour string) string {
		return `<` + side + ` style="thin"><color rgb="FF` + colour + `"/></` + side + `>`
	}
	font, fill, edges := plainFont, `<patternFill patternType="none"/>`, `<top/>`+edge("bottom", doc.Line)
	switch l.role {
	case header:
		font, fill = `<b/><sz val="11"/><color rgb="FFFFFFFF"/><name val="Calibri"/><family val="2"/>`, solid(doc.Accent)
	case total:
		font, fill, edges = `<b/>`+plainFont, solid(doc.Tint), edge("top", doc.Accent)+edge("bottom", doc.Line)
	case title:
		font, edges = `<b/><sz val="14"/><color rgb="FF`+doc.Accent+`"/><name val="Calibri"/><family val="2"/>`, `<top/><bottom/>`
	case note:
		edges = `<top/><bottom/>`
	}
	at := s.enlist("cellXfs", fmt.Sprintf(`<xf numFmtId="%d" fontId="%d" fillId="%d" borderId="%d" xfId="0" quotePrefix="%t" applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1">`+
		`<alignment horizontal="%s" vertical="center" wrapText="%t" indent="%d"/></xf>`,
		s.numberFormat(l.code), s.enlist("fonts", "<font>"+font+"</font>"), s.enlist("fills", "<fill>"+fill+"</fill>"), s.enlist("borders", "<border><left/><right/>"+edges+"<diagonal/></border>"),
		l.quoted, cmp.Or(l.align, "general"), l.wraps, l.indent))
	if s.known == nil {
		s.known = map[look]int{}
	}
	s.known[l] = at
	return at
}

func (s *styles) entry(at int) *ooxml.Node {
	if all := s.book.Root(s.book.Related(s.book.main, "styles")).Child("cellXfs").Children("xf"); at >= 0 && at < len(all) {
		return all[at]
	}
	return nil
}

// code returns a style's number format, or one of the same kind if that is built in. It is empty for General.
func (s *styles) code(at int) string {
	id := s.entry(at).Int("numFmtId")
	code := map[int]string{1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 22: dateAndTime, 49: "@"}[id]
	if id >= 14 && id <= 17 {
		code = date
	} else if id > 0 && code == "" {
		code = "0.##########"
	}
	for _, format := range s.book.Root(s.book.Related(s.book.main, "styles")).Child("numFmts").Children() {
		if format.Int("numFmtId") == id {
			code = format.Attr("formatCode")
		}
	}
	if code == "General" {
		return ""
	}
	return code
}

func (s *styles) format(at int) *grid.Format {
	return grid.ParseFormat(s.code(at), s.book.from1904())
}

// withFormat returns a style like another, but for its number format.
func (s *styles) withFormat(at int, code string) int {
	copied := s.root().Append(cmp.Or(s.entry(at).String(), "<xf/>"))
	copied.Remove()
	copied.SetAttr("numFmtId", strconv.Itoa(s.numberFormat(code)))
	copied.SetAttr("applyNumberFormat", "1")
	return s.enlist("cellXfs", copied.String())
}
