package slides

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"osagent/backend/internal/writer/ooxml"
)

// slot is a placeholder of a layout.
type slot struct {
	// placeholder is its attributes, as a slide repeats them.
	placeholder string
	box
	// size is that of its text, in points.
	size float64
}

type layout struct {
	part          string
	title, number slot
	bodies        []slot
}

// layouts returns one for each type that we use. Where a master lacks one, its layout for content stands in.
func (d *Deck) layouts(master string) (map[string]layout, error) {
	found := map[string]layout{}
	for _, link := range d.Links(master, "slideLayout") {
		root := d.Root(link.Target)
		read, kind := d.readLayout(link.Target, master), root.Attr("type")
		if len(read.bodies) == 1 && (kind == "tx" || kind == "" || kind == "cust") {
			kind = "plain"
		}
		if needed := map[string]int{twoLayout: 2, contentLayout: 1}[kind]; found[kind].part == "" && read.title.placeholder != "" && len(read.bodies) >= needed {
			found[kind] = read
		}
	}
	if found[contentLayout].part == "" {
		found[contentLayout] = found["plain"]
	}
	if found[contentLayout].part == "" {
		return nil, cmp.Or(d.Err(), errors.New("it has no layout with a title and content. Add one in its master, or change its text with old_str"))
	}
	for _, kind := range []string{titleLayout, sectionLayout, titleOnlyLayout} {
		if found[kind].part == "" {
			found[kind] = found[contentLayout]
		}
	}
	return found, nil
}

func (d *Deck) readLayout(part, master string) layout {
	l, above := layout{part: part}, d.Root(master)
	for _, shape := range d.Root(part).All("sp") {
		kind, style := role(shape), "bodyStyle"
		if isTitle(shape) {
			style = "titleStyle"
		}
		var inherited *ooxml.Node
		for _, other := range above.All("sp") {
			if isTitle(shape) && isTitle(other) || !isTitle(shape) && role(other) == "body" {
				inherited = other
			}
		}
		frame := cmp.Or(shape.Child("spPr", "xfrm"), inherited.Child("spPr", "xfrm"))
		points := func(name, attribute string) float64 {
			return float64(frame.Child(name).Int(attribute)) / float64(ooxml.EMU(1))
		}
		s := slot{
			placeholder: fmt.Sprintf(`type="%s" idx="%d"`, ooxml.Escape(kind), shape.Child("nvSpPr", "nvPr", "ph").Int("idx")),
			box:         box{points("off", "x"), points("off", "y"), max(points("ext", "cx"), 100), max(points("ext", "cy"), 40)},
			size: min(max(float64(cmp.Or(shape.Child("txBody", "lstStyle", "lvl1pPr", "defRPr").Int("sz"), inherited.Child("txBody", "lstStyle", "lvl1pPr", "defRPr").Int("sz"),
				above.Child("txStyles", style, "lvl1pPr", "defRPr").Int("sz"), 2400))/100, 8), 96),
		}
		switch {
		case isTitle(shape):
			l.title = s
		case kind == "sldNum":
			l.number = s
		case slices.Contains([]string{"obj", "body", "subTitle"}, kind):
			l.bodies = append(l.bodies, s)
		}
	}
	return l
}
