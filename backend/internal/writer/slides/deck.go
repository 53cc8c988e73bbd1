// Package slides makes and changes PPTX presentations.
package slides

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/ooxml"
)

// Deck is a presentation that is being changed.
type Deck struct {
	*ooxml.Package
	ctx  context.Context
	main string
	root *ooxml.Node
}

// New returns one that has no slides yet.
func New(ctx context.Context, title string) *Deck { return newDeck(ctx, template(title)) }

// Open reads one.
func Open(ctx context.Context, data []byte) (*Deck, error) {
	p, err := ooxml.Open(data, "presentation")
	if err != nil {
		return nil, err
	}
	return newDeck(ctx, p), nil
}

func newDeck(ctx context.Context, p *ooxml.Package) *Deck {
	return &Deck{Package: p, ctx: ctx, main: p.Main(), root: p.Root(p.Main())}
}

func (d *Deck) entries() []*ooxml.Node { return d.root.Child("sldIdLst").Children("sldId") }

func (d *Deck) partOf(entry *ooxml.Node) string { return d.Target(d.main, entry.LinkID()) }

// role returns the type of a placeholder, and "" for any other shape.
func role(shape *ooxml.Node) string {
	if placeholder := shape.Child("nvSpPr", "nvPr", "ph"); placeholder != nil {
		return cmp.Or(placeholder.Attr("type"), "obj")
	}
	return ""
}

func isTitle(shape *ooxml.Node) bool { return role(shape) == "title" || role(shape) == "ctrTitle" }

// Parts describes each slide, with its title on the first line.
func (d *Deck) Parts() (parts []doc.Part) {
	for _, entry := range d.entries() {
		slide, kind, lines := d.Root(d.partOf(entry)), "slide", []string{""}
		for _, shape := range slide.All("sp", "tr") {
			if isTitle(shape) {
				lines[0] = ooxml.Paragraphs(shape, " ")
			} else if text := ooxml.Paragraphs(shape, map[string]string{"sp": "\n", "tr": " | "}[shape.Name]); text != "" && role(shape) != "sldNum" {
				lines = append(lines, text)
			}
		}
		for _, shown := range slide.All("chart", "tbl", "pic") {
			kind += ", " + map[string]string{"chart": "chart", "tbl": "table", "pic": "picture"}[shown.Name]
		}
		parts = append(parts, doc.Part{Kind: fmt.Sprintf("%.60s", kind), Text: strings.Join(lines, "\n")})
	}
	return parts
}

// Replace changes text on the slides, in their notes and in their charts' titles, and returns how often it was found.
func (d *Deck) Replace(change doc.Replacement) int {
	var parts []string
	for _, entry := range d.entries() {
		parts = append(parts, d.partOf(entry))
		for _, link := range d.Links(d.partOf(entry), "notesSlide", "chart") {
			parts = append(parts, link.Target)
		}
	}
	return d.ReplaceIn(parts, change)
}

// Splice puts slides in place of those from one index up to another. They use the deck's own layouts.
func (d *Deck) Splice(from, to int, added doc.Document) error {
	const mostSlides = 500
	d.Declared(d.main, "p", space, "r", ooxml.Links)
	entries, list := d.entries(), d.root.Ensure("p:sldIdLst", "sldSz", "notesSz")
	id, neighbour := 255, (*ooxml.Node)(nil)
	for _, entry := range entries {
		id = max(id, entry.Int("id"))
	}
	if len(entries) > 0 {
		neighbour = entries[max(to-1, 0)]
	}
	master := cmp.Or(d.Related(d.Related(d.partOf(neighbour), "slideLayout"), "slideMaster"), d.Related(d.main, "slideMaster"))
	layouts, err := d.layouts(master)
	if err != nil {
		return err
	}
	planned := plan(added.Blocks, layouts, from == 0)
	if len(planned) > mostSlides {
		return fmt.Errorf("that would add %d slides, and the limit is %d. Sum the rows up with sql, or make an XLSX", len(planned), mostSlides)
	}
	var before *ooxml.Node
	if from < len(entries) {
		before = entries[from]
	}
	inSections := ""
	for _, s := range planned {
		part, err := d.write(s)
		if err != nil {
			return err
		}
		id++
		list.Insert(fmt.Sprintf(`<p:sldId id="%d" r:id="%s"/>`, id, d.Link(d.main, "slide", part)), before)
		inSections += fmt.Sprintf(`<%%[1]ssldId id="%d"/>`, id)
	}
	for _, listed := range d.root.Child("extLst").All("sldId") {
		if listed.Attr("id") == neighbour.Attr("id") && inSections != "" {
			siblings := append(listed.Parent.Children(), nil)
			listed.Parent.Insert(fmt.Sprintf(inSections, listed.Prefix()), siblings[slices.Index(siblings, listed)+min(to, 1)])
		}
	}
	return cmp.Or(d.remove(entries[from:to], from), d.ctx.Err())
}

func (d *Deck) remove(entries []*ooxml.Node, first int) error {
	var parts []string
	for _, entry := range entries {
		parts = append(parts, d.partOf(entry))
		for _, mention := range d.root.All("sldId", "sld") { // in the list of slides, in a section, or in a custom show
			if mention.LinkID() == entry.LinkID() || mention.Name == "sldId" && mention.Attr("id") == entry.Attr("id") {
				mention.Remove()
			}
		}
		d.Unlink(d.main, entry.String())
	}
	for _, kept := range d.entries() {
		for _, link := range d.Links(d.partOf(kept), "slide") {
			if at := slices.Index(parts, link.Target); at >= 0 {
				return fmt.Errorf("another slide links to slide %d, so that stays. Change its text with old_str instead", first+at+1)
			}
		}
	}
	if len(d.entries()) == 0 {
		return errors.New("a presentation needs a slide. Start each with a heading in content")
	}
	return nil
}
