package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"osagent/backend/internal/reader/markup"
)

// Slides returns the parts of a PPTX file's slides, in the order shown.
func (a *Archive) Slides() (parts []string, err error) {
	links, err := a.links(a.Main)
	if err != nil {
		return nil, err
	}
	presentation, err := a.tree(a.Main)
	for _, slide := range presentation.child("sldIdLst").all("sldId") {
		parts = append(parts, links.byID[slide.linkID()])
	}
	return parts, err
}

type slide struct {
	*Archive
	Content
	links links
	out   markup.Text
}

// Slide reads one: its title, its other shapes, and the speaker's notes.
func (a *Archive) Slide(part string) (Content, error) {
	root, err := a.tree(part)
	if err != nil {
		return Content{}, err
	}
	s := &slide{Archive: a}
	if s.links, err = a.links(part); err != nil {
		return Content{}, err
	}
	for _, shape := range root.all("sp") {
		if isTitle(shape) {
			s.out.Heading(1, drawnText(shape, " "))
		}
	}
	if show := root.attr("show"); show == "0" || show == "false" {
		s.out.Paragraph("[This slide is hidden]")
	}
	if err := s.shapes(root); err != nil {
		return Content{}, err
	}
	notes, err := a.tree(s.links.first("notesSlide"))
	for _, shape := range notes.all("sp") {
		if placeholder(shape) == "body" {
			s.out.Paragraph(marked("Speaker's notes: ", drawnText(shape, "\n"), ""))
		}
	}
	s.Markdown = s.out.String()
	return s.Content, cmp.Or(err, s.out.Err())
}

// placeholder returns the part that a shape plays in the layout, if any.
func placeholder(shape *node) string {
	if role := shape.child("nvSpPr", "nvPr", "ph"); role.attr("type") == "obj" { // the default, spelt out
		return "body"
	} else if role != nil {
		return cmp.Or(role.attr("type"), "body")
	}
	return ""
}

func isTitle(shape *node) bool {
	return placeholder(shape) == "title" || placeholder(shape) == "ctrTitle"
}

func (s *slide) shapes(parent *node) (err error) {
	for _, n := range parent.inside() {
		switch n.name {
		case "sp":
			if !isTitle(n) && !slices.Contains([]string{"sldNum", "dt"}, placeholder(n)) {
				s.text(n)
			}
		case "tbl":
			s.table(n)
		case "pic":
			s.Pictures++
			s.out.Paragraph(marked("[Picture: ", n.child("nvPicPr", "cNvPr").attr("descr"), "]"))
		case "chart":
			err = s.chart(s.links.byID[n.linkID()], &s.out)
		case "relIds": // SmartArt
			err = s.each(s.links.byID[n.attr("dm")], []string{"pt"}, func(point *node) error {
				s.out.Item(0, "-", drawnText(point, " "))
				return s.out.Err()
			})
		case "Fallback":
		default:
			err = s.shapes(n)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *slide) text(shape *node) {
	var counts [listDepths]int
	for _, p := range shape.all("p") {
		style, text := p.child("pPr"), drawnLine(p)
		depth := min(max(style.number("lvl", 0), 0), listDepths-1)
		switch numbered := style.child("buAutoNum"); {
		case strings.TrimSpace(text) == "":
		case numbered != nil:
			s.out.Item(depth, strconv.Itoa(numbered.number("startAt", 1)+counts[depth])+".", text)
			counts[depth]++
			clear(counts[depth+1:])
		case style.child("buChar") != nil || placeholder(shape) == "body" && style.child("buNone") == nil:
			s.out.Item(depth, "-", text)
		default:
			s.out.Paragraph(text)
		}
	}
}

func (s *slide) table(table *node) {
	var rows [][]string
	var above []string
	for _, tr := range table.all("tr") {
		var row []string
		for i, cell := range tr.all("tc") {
			if row = append(row, drawnText(cell, "; ")); cell.flag("vMerge") && i < len(above) {
				row[i] = above[i]
			}
		}
		rows, above = append(rows, row), row
	}
	s.out.Table(rows)
}

func drawnText(shape *node, separator string) string {
	var lines []string
	for _, p := range shape.all("p") {
		if line := strings.TrimSpace(drawnLine(p)); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, separator)
}

func drawnLine(p *node) string {
	var text line
	for _, run := range p.children {
		if run.name == "br" {
			text.plain("\n")
		}
		style := run.child("rPr")
		height, _ := strconv.ParseFloat(strings.TrimSuffix(style.attr("baseline"), "%"), 64)
		text.add(inFont(run.joined("t", ""), style.child("latin").attr("typeface"), style.child("sym").attr("typeface")),
			look{struck: style.attr("strike") != "" && style.attr("strike") != "noStrike", raised: height > 0, lowered: height < 0})
	}
	return text.String()
}

// chart writes the figures that a chart was drawn from, with a row for each point.
func (a *Archive) chart(part string, out *markup.Text) error {
	const mostPoints, mostSeries = 10_000, 255
	root, err := a.tree(part)
	rows := [][]string{{""}}
	place := func(column int, values *node) {
		for _, point := range values.all("pt") {
			if at := point.number("idx", -1) + 1; at > 0 && at <= mostPoints && column <= mostSeries {
				rows = append(rows, make([][]string, max(at+1-len(rows), 0))...)
				rows[at] = append(rows[at], make([]string, max(column+1-len(rows[at]), 0))...)
				rows[at][column] = point.child("v").content()
			}
		}
	}
	for i, series := range root.all("ser") {
		rows[0] = append(rows[0], series.child("tx").joined("v", " "))
		place(0, cmp.Or(series.child("cat"), series.child("xVal")))
		place(i+1, cmp.Or(series.child("val"), series.child("yVal")))
	}
	out.Paragraph("[Chart" + marked(": ", drawnText(root.child("chart", "title"), " "), "") + "]")
	if len(rows) > 1 {
		out.Table(rows)
	}
	return err
}
