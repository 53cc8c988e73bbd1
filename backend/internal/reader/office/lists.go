package office

import (
	"strconv"
	"strings"
)

const listDepths = 9

// lists numbers paragraphs as Word does, since a contract refers to "clause 4.2" and the file holds no such text.
type lists map[string]*list

type list struct {
	levels [listDepths]*node
	// counts is shared by the lists of one definition. A level that has not begun has nil.
	counts *[listDepths]*int
	// restarts apply when the list is first used at that depth.
	restarts map[int]int
}

func newLists(numbering *node) lists {
	definitions, all := map[string]list{}, lists{}
	for _, definition := range numbering.all("abstractNum") {
		shared := list{counts: new([listDepths]*int)}
		shared.define(definition)
		definitions[definition.attr("abstractNumId")] = shared
	}
	for _, instance := range numbering.all("num") {
		own, defined := definitions[instance.child("abstractNumId").attr("val")]
		if !defined {
			continue
		}
		own.define(instance)
		own.restarts = map[int]int{}
		for _, override := range instance.all("lvlOverride") {
			if start := override.child("startOverride"); start != nil {
				own.restarts[override.number("ilvl", 0)] = start.number("val", 1)
			}
		}
		all[instance.attr("numId")] = &own
	}
	return all
}

func (l *list) define(definition *node) {
	for _, level := range definition.all("lvl") {
		if depth := level.number("ilvl", 0); depth >= 0 && depth < listDepths {
			l.levels[depth] = level
		}
	}
}

// next counts an item and returns its mark, which is empty outside a list.
func (all lists) next(id string, depth int) string {
	l := all[id]
	if l == nil || depth >= listDepths {
		return ""
	}
	for outer := range depth + 1 {
		if l.counts[outer] == nil {
			l.counts[outer] = new(l.levels[outer].child("start").number("val", 1))
		} else if outer == depth {
			*l.counts[outer]++
		}
	}
	if start, restarts := l.restarts[depth]; restarts {
		*l.counts[depth] = start
		delete(l.restarts, depth)
	}
	clear(l.counts[depth+1:])
	if l.levels[depth].child("numFmt").attr("val") == "bullet" {
		return "-"
	}
	mark := l.levels[depth].child("lvlText").attr("val")
	mark = strings.ToValidUTF8(mark[:min(len(mark), 100)], "")
	for outer := range depth + 1 {
		style := l.levels[outer].child("numFmt").attr("val")
		if l.levels[depth].child("isLgl") != nil {
			style = "decimal"
		}
		mark = strings.ReplaceAll(mark, "%"+strconv.Itoa(outer+1), numeral(*l.counts[outer], style))
	}
	return strings.TrimSpace(mark)
}

func numeral(n int, style string) string {
	text := strconv.Itoa(n)
	switch {
	case style == "none":
		return ""
	case n < 1 || n > 3999:
	case strings.HasSuffix(style, "Letter"):
		text = strings.Repeat(string(rune('a'+(n-1)%26)), (n-1)/26+1)
	case strings.HasSuffix(style, "Roman"):
		text = ""
		values := []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
		for i, letters := range strings.Fields("m cm d cd c xc l xl x ix v iv i") {
			text, n = text+strings.Repeat(letters, n/values[i]), n%values[i]
		}
	}
	if strings.HasPrefix(style, "upper") {
		return strings.ToUpper(text)
	}
	return text
}
