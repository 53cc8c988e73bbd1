package word

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/ooxml"
)

func firstStyles(eastAsian string) string {
	return ooxml.Header + `<w:styles` + namespaces + `><w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" w:cs="Arial"/>` +
		size(11) + `<w:lang w:eastAsia="` + cmp.Or(eastAsian, "zh-CN") + `"/></w:rPr></w:rPrDefault>` +
		`<w:pPrDefault><w:pPr><w:spacing w:after="140" w:line="264" w:lineRule="auto"/></w:pPr></w:pPrDefault></w:docDefaults>` +
		`<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/><w:pPr><w:widowControl/></w:pPr></w:style></w:styles>`
}

func size(points float64) string {
	return fmt.Sprintf(`<w:sz w:val="%.0f"/><w:szCs w:val="%.0[1]f"/>`, points*2)
}

func colour(value string) string { return `<w:color w:val="` + value + `"/>` }

func shade(value string) string {
	return `<w:shd w:val="clear" w:color="auto" w:fill="` + value + `"/>`
}

func border(side string, eighths, distance int, value string) string {
	return fmt.Sprintf(`<w:%s w:val="single" w:sz="%d" w:space="%d" w:color="%s"/>`, side, eighths, distance, value)
}

const (
	bold, italic = `<w:b/><w:bCs/>`, `<w:i/><w:iCs/>`
	mono         = `<w:rFonts w:ascii="Courier New" w:hAnsi="Courier New" w:cs="Courier New"/>`
	tableStyle   = "Report Table"
)

// definition returns a style's type and properties. Its name is Word's own, where Word has one.
func definition(name string) (kind, properties string) {
	paragraph := func(layout, look string) (string, string) {
		return "paragraph", "<w:pPr>" + layout + "</w:pPr><w:rPr>" + look + "</w:rPr>"
	}
	if level, err := strconv.Atoi(strings.TrimPrefix(name, "heading ")); err == nil {
		return paragraph(fmt.Sprintf(`<w:keepNext/><w:keepLines/><w:spacing w:before="%d" w:after="80"/><w:outlineLvl w:val="%d"/>`, max(360-60*level, 160), level-1),
			bold+colour(doc.Accent)+size([...]float64{16, 13, 11.5, 11}[min(level, 4)-1]))
	}
	switch name {
	case "Title":
		return paragraph(`<w:keepNext/><w:pBdr>`+border("bottom", 10, 4, doc.Accent)+`</w:pBdr><w:spacing w:after="240" w:line="240" w:lineRule="auto"/>`, bold+colour(doc.Accent)+size(26))
	case "List Bullet", "List Number":
		return paragraph(`<w:contextualSpacing/>`, "")
	case "Quote":
		return paragraph(`<w:pBdr>`+border("left", 18, 8, doc.Line)+`</w:pBdr><w:ind w:left="240"/>`, italic+colour(doc.Muted))
	case "Code":
		return paragraph(`<w:pBdr>`+border("top", 4, 4, doc.Tint)+border("left", 4, 6, doc.Tint)+border("bottom", 4, 4, doc.Tint)+border("right", 4, 6, doc.Tint)+`</w:pBdr>`+
			shade(doc.Tint)+`<w:spacing w:before="120" w:after="180" w:line="240" w:lineRule="auto"/><w:ind w:left="130" w:right="130"/>`, mono+`<w:noProof/>`+size(9))
	case "caption":
		return paragraph(`<w:jc w:val="center"/>`, italic+colour(doc.Muted)+size(9))
	case "footer":
		return paragraph(`<w:spacing w:after="0"/><w:jc w:val="center"/>`, colour(doc.Muted)+size(9))
	case "Table Text":
		return paragraph(`<w:spacing w:before="0" w:after="0" w:line="240" w:lineRule="auto"/>`, size(tableSize))
	case "Table Heading":
		return paragraph(`<w:keepNext/><w:spacing w:before="0" w:after="0" w:line="240" w:lineRule="auto"/>`, bold+colour(doc.White)+size(tableSize))
	case "Hyperlink":
		return "character", "<w:rPr>" + colour(doc.Linked) + `<w:u w:val="single"/></w:rPr>`
	case "Inline Code":
		return "character", "<w:rPr>" + mono + `<w:noProof/>` + size(10) + shade(doc.Tint) + "</w:rPr>"
	}
	return "table", `<w:tblPr><w:tblBorders>` + border("bottom", 4, 0, doc.Line) + border("insideH", 4, 0, doc.Line) + `</w:tblBorders>` +
		`<w:tblCellMar><w:top w:w="60" w:type="dxa"/><w:left w:w="100" w:type="dxa"/><w:bottom w:w="60" w:type="dxa"/><w:right w:w="100" w:type="dxa"/></w:tblCellMar></w:tblPr>` +
		`<w:tblStylePr w:type="firstRow"><w:tcPr>` + shade(doc.Accent) + `</w:tcPr></w:tblStylePr><w:tblStylePr w:type="lastRow"><w:tcPr>` + shade(doc.Tint) + `</w:tcPr></w:tblStylePr>`
}

// part returns the root of one that goes with the document, which it makes if need be.
func (f *File) part(kind string) *ooxml.Node {
	if f.Related(f.main, kind) == "" {
		f.Attach(f.main, kind, "word/"+kind+".xml", "wordprocessingml."+kind, ooxml.Header+"<w:"+kind+namespaces+"/>")
	}
	return f.Declared(f.Related(f.main, kind), "w", space)
}

// style returns the id of the document's own style of a name, and adds ours if it has none.
func (f *File) style(name string) string {
	if id := f.styleIDs[strings.ToLower(name)]; id != "" {
		return ooxml.Escape(id)
	}
	styles, id := f.part("styles"), strings.ToUpper(name[:1])+strings.ReplaceAll(name[1:], " ", "")
	for slices.ContainsFunc(styles.Children("style"), func(style *ooxml.Node) bool { return style.Attr("styleId") == id }) {
		id += "0"
	}
	kind, properties := definition(name)
	if normal := ooxml.Escape(f.styleIDs["normal"]); kind == "paragraph" && normal != "" {
		next := map[bool]string{true: `<w:next w:val="` + normal + `"/>`}[name == "Title" || strings.HasPrefix(name, "heading")]
		properties = `<w:basedOn w:val="` + normal + `"/>` + next + `<w:qFormat/>` + properties
	}
	styles.Append(fmt.Sprintf(`<w:style w:type="%s" w:styleId="%s"><w:name w:val="%s"/>%s</w:style>`, kind, id, name, properties))
	f.styleIDs[strings.ToLower(name)] = id
	return id
}

func (f *File) styled(name string) string { return `<w:pStyle w:val="` + f.style(name) + `"/>` }

// list is a numbering that is in use, with the number that its next item would get.
type list struct {
	id, next int
	numbered bool
}

// numbering returns the id for an item, which is a new one unless the item goes on from the last of its level.
func (f *File) numbering(item doc.Block) int {
	clear(f.lists[item.Level+1:])
	current := &f.lists[item.Level]
	if current.id == 0 || current.numbered != item.Numbered || item.Numbered && current.next != item.Number {
		*current = list{id: f.addNumbering(item), numbered: item.Numbered}
	}
	current.next = item.Number + 1
	return current.id
}

func (f *File) addNumbering(item doc.Block) (id int) {
	root := f.part("numbering")
	for _, entry := range root.Children("abstractNum", "num") {
		id = max(id, entry.Int("abstractNumId"), entry.Int("numId"))
	}
	var levels strings.Builder
	for level := range 9 {
		start, format, text := 1, "bullet", [...]string{"•", "–"}[level%2]
		if item.Numbered {
			format, text = "decimal", fmt.Sprintf("%%%d.", level+1)
		}
		if item.Numbered && level == item.Level-1 {
			start = item.Number
		}
		fmt.Fprintf(&levels, `<w:lvl w:ilvl="%d"><w:start w:val="%d"/><w:numFmt w:val="%s"/><w:lvlText w:val="%s"/><w:lvlJc w:val="left"/><w:pPr><w:ind w:left="%d" w:hanging="%d"/></w:pPr></w:lvl>`,
			level, start, format, text, listIndent*(level+1), listIndent)
	}
	id++
	root.Insert(fmt.Sprintf(`<w:abstractNum w:abstractNumId="%d"><w:multiLevelType w:val="hybridMultilevel"/>%s</w:abstractNum>`, id, levels.String()), cmp.Or(root.Child("num"), root.Child("numIdMacAtCleanup")))
	root.Insert(fmt.Sprintf(`<w:num w:numId="%d"><w:abstractNumId w:val="%[1]d"/></w:num>`, id), root.Child("numIdMacAtCleanup"))
	return id
}

const listIndent = 18 * twips

// joinList has new items go on in the list that a paragraph is in, if it is in one.
func (f *File) joinList(paragraph *ooxml.Node, first doc.Block) {
	place := paragraph.Child("pPr", "numPr")
	id, level := place.Child("numId").Int("val"), place.Child("ilvl").Int("val")
	root := f.Root(f.Related(f.main, "numbering"))
	for _, entry := range root.Children("num") {
		for _, abstract := range root.Children("abstractNum") {
			levels := abstract.Children("lvl")
			if entry.Int("numId") == id && abstract.Int("abstractNumId") == entry.Child("abstractNumId").Int("val") && level >= 0 && level < len(levels) {
				f.lists[1] = list{id, first.Number, levels[0].Child("numFmt").Attr("val") != "bullet"}
			}
		}
	}
}
