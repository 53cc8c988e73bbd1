package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"osagent/backend/internal/writer/formula"
	"osagent/backend/internal/writer/ooxml"
)

// Delete empties a place's cells, or removes a whole sheet that nothing else refers to.
func (b *Book) Delete(place string) error {
	s, area, err := b.locate(place)
	if err != nil {
		return err
	} else if b.named(strings.Trim(strings.TrimSpace(place), `'"`)) == s {
		return b.removeSheet(s)
	}
	for _, at := range s.order {
		if c := s.cells[at]; area.Has(at) && len(c.Children()) > 0 {
			if _, err := b.open(s, at, 0); err != nil {
				return err
			}
			c.fill(content{})
		}
	}
	if len(s.changed) == 0 {
		return fmt.Errorf("%s is empty already", place)
	}
	b.finish(true)
	return nil
}

func (b *Book) removeSheet(s *worksheet) error {
	at := slices.Index(b.sheets, s)
	b.sheets = slices.Delete(b.sheets, at, at+1)
	if !slices.ContainsFunc(b.sheets, func(other *worksheet) bool { return !strings.HasSuffix(other.entry.Attr("state"), "idden") }) {
		return errors.New("a workbook needs one sheet that is shown. Add another first")
	}
	for _, name := range b.root.Child("definedNames").Children() {
		if local := name.Int("localSheetId"); local > at {
			name.SetAttr("localSheetId", strconv.Itoa(local-1))
		} else if name.Attr("localSheetId") == strconv.Itoa(at) {
			name.Remove()
		}
	}
	if len(b.root.Child("definedNames").Children()) == 0 {
		b.root.Child("definedNames").Remove()
	}
	used := len(b.Links(s.part, "table", "pivotTable")) > 0 || len(b.Links(b.main, "pivotCacheDefinition")) > 0
	b.eachFormula(func(_ *worksheet, text *ooxml.Node) {
		ranges, _ := formula.References(text.Text())
		used = used || slices.ContainsFunc(ranges, func(r formula.Range) bool { return strings.EqualFold(r.Sheet, s.name) })
	})
	if used {
		return fmt.Errorf("formulas, charts or tables may depend on the sheet %q, so it can only be deleted in a spreadsheet", s.name)
	}
	for _, view := range b.root.Child("bookViews").Children() {
		view.SetAttr("activeTab", "")
		view.SetAttr("firstSheet", "")
	}
	s.entry.Remove()
	b.Unlink(b.main, s.entry.String())
	b.finish(false)
	return nil
}

// eachFormula visits the elements whose text may refer to cells. The sheet is nil for one of the workbook's own names.
func (b *Book) eachFormula(visit func(own *worksheet, text *ooxml.Node)) {
	for _, name := range b.root.Child("definedNames").Children() {
		visit(nil, name)
	}
	for _, s := range b.sheets {
		texts := b.Root(s.part).All("f", "formula", "formula1", "formula2")
		for _, drawing := range b.Links(s.part, "drawing") {
			for _, chart := range b.Links(drawing.Target, "chart") {
				texts = append(texts, b.Root(chart.Target).All("f")...)
			}
		}
		for _, text := range texts {
			visit(s, text)
		}
	}
}
