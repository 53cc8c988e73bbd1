package slides

import (
	"fmt"
	"strings"

	"osagent/backend/internal/writer/ooxml"
)

const (
	space       = "http://schemas.openxmlformats.org/presentationml/2006/main"
	namespaces  = ` xmlns:a="` + ooxml.Drawing + `" xmlns:r="` + ooxml.Links + `" xmlns:p="` + space + `"`
	colourMap   = ` bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" accent1="accent1" accent2="accent2" accent3="accent3" accent4="accent4" accent5="accent5" accent6="accent6" hlink="hlink" folHlink="folHlink"`
	sameColours = `<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>`
	emptyText   = `<a:p><a:endParaRPr/></a:p>`
	slideNumber = `<a:p><a:fld id="{5D1C0B52-6E0A-4C3B-9A57-2F4B8E7D1A90}" type="slidenum"><a:rPr/><a:t>#</a:t></a:fld></a:p>`
)

// The types of layout that we use.
const (
	titleLayout, sectionLayout = "title", "secHead"
	contentLayout, twoLayout   = "obj", "twoObj"
	titleOnlyLayout            = "titleOnly"
)

// box is in points.
type box struct{ x, y, width, height float64 }

func (b box) frame(tag string) string {
	if b.width == 0 {
		return ""
	}
	return "<" + tag + ">" + ooxml.Box(b.x, b.y, b.width, b.height) + "</" + tag + ">"
}

// canvas collects the shapes of a slide, a layout or a master.
type canvas struct {
	markup strings.Builder
	shapes int
}

// name starts a shape's description.
func (c *canvas) name(name, description string) string {
	c.shapes++
	return fmt.Sprintf(`<p:cNvPr id="%d" name="%s %[1]d" descr="%[3]s"/>`, c.shapes+1, name, ooxml.Escape(description))
}

// text adds a placeholder, such as `type="title"`, or a text box if that is empty. Without a box it has the layout's.
func (c *canvas) text(placeholder string, at box, body, styles, paragraphs string) {
	role, name := `<p:cNvSpPr txBox="1"/><p:nvPr/>`, "Text"
	if placeholder != "" {
		role = `<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph ` + placeholder + `/></p:nvPr>`
	}
	if strings.Contains(placeholder, "itle") {
		name = "Title"
	}
	shape := map[bool]string{true: rectangle}[at.width > 0]
	fmt.Fprintf(&c.markup, `<p:sp><p:nvSpPr>%s%s</p:nvSpPr><p:spPr>%s%s</p:spPr><p:txBody>%s<a:lstStyle>%s</a:lstStyle>%s</p:txBody></p:sp>`, c.name(name, ""), role, at.frame("a:xfrm"), shape, body, styles, paragraphs)
}

const rectangle = `<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>`

func (c *canvas) bar(at box, colour string) {
	fmt.Fprintf(&c.markup, `<p:sp><p:nvSpPr>%s<p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr><p:spPr>%s%s%s<a:ln><a:noFill/></a:ln></p:spPr></p:sp>`, c.name("Bar", ""), at.frame("a:xfrm"), rectangle, ooxml.Fill(colour))
}

func (c *canvas) content(name, background string) string {
	if background != "" {
		background = `<p:bg><p:bgPr>` + ooxml.Fill(background) + `<a:effectLst/></p:bgPr></p:bg>`
	}
	return `<p:cSld name="` + name + `">` + background + `<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>` + c.markup.String() + `</p:spTree></p:cSld>`
}

func anchored(side string) string {
	return `<a:bodyPr lIns="0" rIns="0" anchor="` + side + `"><a:normAutofit/></a:bodyPr>`
}

// firstLevel styles text that has no bullet.
func firstLevel(align string, size, bold int, colour, font string) string {
	return fmt.Sprintf(`<a:lvl1pPr marL="0" indent="0" algn="%s"><a:buNone/><a:defRPr sz="%d" b="%d">%s%s</a:defRPr></a:lvl1pPr>`, align, size*100, bold, ooxml.Fill(colour), fontOf(font))
}

func fontOf(theme string) string {
	return fmt.Sprintf(`<a:latin typeface="+%s-lt"/><a:ea typeface="+%[1]s-ea"/><a:cs typeface="+%[1]s-cs"/>`, theme)
}

// template returns a wide deck with a master, five layouts and no slides.
func template(title string) *ooxml.Package {
	const main, master = "ppt/presentation.xml", "ppt/slideMasters/slideMaster1.xml"
	const firstID, number, inherit = 1 << 31, `type="sldNum" sz="quarter" idx="12"`, `<a:bodyPr/>`
	p, other := ooxml.New(title), firstLevel("l", 18, 0, "tx1", "mn")
	p.Put(main, "presentationml.presentation.main", ooxml.Header+`<p:presentation`+namespaces+`><p:sldMasterIdLst/><p:sldSz cx="12192000" cy="6858000"/><p:notesSz cx="6858000" cy="9144000"/>`+
		`<p:defaultTextStyle>`+other+`</p:defaultTextStyle></p:presentation>`)
	p.Link("", "officeDocument", main)
	p.Root(main).Child("sldMasterIdLst").Append(fmt.Sprintf(`<p:sldMasterId id="%d" r:id="%s"/>`, int64(firstID), p.Link(main, "slideMaster", master)))
	p.Link(master, "theme", p.AddTheme(main))
	p.Attach(main, "presProps", "ppt/presProps.xml", "presentationml.presProps", ooxml.Header+`<p:presentationPr`+namespaces+`/>`)

	var layouts, levels strings.Builder
	for i, kind := range []string{titleLayout, contentLayout, sectionLayout, twoLayout, titleOnlyLayout} {
		var c canvas
		name, background, ownShapes := [...]string{"Title Slide", "Title and Content", "Section Header", "Two Content", "Title Only"}[i], "", 1
		switch kind {
		case titleLayout, sectionLayout:
			roles, ink, size := [...]string{`type="ctrTitle"`, `type="subTitle" idx="1"`}, [...]string{"bg1", "bg2"}, 46
			if background, ownShapes = "tx2", 0; kind == sectionLayout {
				roles, ink, size, background = [...]string{`type="title"`, `type="body" idx="1"`}, [...]string{"tx2", "tx1"}, 38, "bg2"
			}
			c.text(roles[0], box{80, 110, 800, 180}, anchored("b"), firstLevel("l", size, 1, ink[0], "mj"), emptyText)
			c.bar(box{80, 300, 90, 5}, "accent2")
			c.text(roles[1], box{80, 318, 800, 130}, anchored("t"), firstLevel("l", 22, 0, ink[1], "mn"), emptyText)
		default:
			c.text(`type="title"`, box{}, inherit, "", emptyText)
			switch kind {
			case contentLayout:
				c.text(`idx="1"`, box{}, inherit, "", emptyText)
			case twoLayout:
				c.text(`sz="half" idx="1"`, box{56, 122, 340, 372}, inherit, "", emptyText)
				c.text(`sz="half" idx="2"`, box{420, 122, 484, 372}, inherit, "", emptyText)
			}
			c.text(number, box{}, inherit, "", slideNumber)
		}
		colours := sameColours
		if background == "tx2" { // a link's blue cannot be read on it
			colours = `<p:clrMapOvr><a:overrideClrMapping` + strings.NewReplacer(`="hlink"`, `="lt1"`, `="folHlink"`, `="lt1"`).Replace(colourMap) + `/></p:clrMapOvr>`
		}
		part := p.FreeName("slideLayouts/slideLayout%d.xml")
		id := p.Attach(master, "slideLayout", part, "presentationml.slideLayout", fmt.Sprintf(ooxml.Header+`<p:sldLayout%s showMasterSp="%d" type="%s" preserve="1">%s%s</p:sldLayout>`,
			namespaces, ownShapes, kind, c.content(name, background), colours))
		p.Link(part, "slideMaster", master)
		fmt.Fprintf(&layouts, `<p:sldLayoutId id="%d" r:id="%s"/>`, int64(firstID+1+i), id)
	}
	for level := range 9 {
		fmt.Fprintf(&levels, `<a:lvl%dpPr marL="%d" indent="%d"><a:spcBef><a:spcPts val="%d"/></a:spcBef><a:buClr><a:schemeClr val="accent1"/></a:buClr><a:buFont typeface="Arial"/><a:buChar char="%s"/>`+
			`<a:defRPr sz="%d">%s%s</a:defRPr></a:lvl%[1]dpPr>`, level+1, ooxml.EMU(float64(bulletIndent*(level+1))), -ooxml.EMU(bulletIndent), max(1200-level*800, 400), [...]string{"•", "–"}[level%2],
			max(2400-400*level, 1800), ooxml.Fill("tx1"), fontOf("mn"))
	}
	var c canvas
	c.bar(box{0, 0, 960, 8}, "tx2")
	c.text(`type="title"`, box{56, 28, 848, 80}, anchored("ctr"), "", emptyText)
	c.text(`type="body" idx="1"`, box{56, 122, 848, 372}, anchored("t"), "", emptyText)
	c.text(number, box{824, 502, 80, 24}, anchored("ctr"), firstLevel("r", 12, 0, "tx2", "mn"), slideNumber)
	p.Put(master, "presentationml.slideMaster", ooxml.Header+`<p:sldMaster`+namespaces+`>`+c.content("", "bg1")+`<p:clrMap`+colourMap+`/><p:sldLayoutIdLst>`+layouts.String()+`</p:sldLayoutIdLst>`+
		`<p:txStyles><p:titleStyle>`+firstLevel("l", 32, 1, "tx2", "mj")+`</p:titleStyle><p:bodyStyle>`+levels.String()+`</p:bodyStyle><p:otherStyle>`+other+`</p:otherStyle></p:txStyles></p:sldMaster>`)
	return p
}

const bulletIndent = 26

// addNotes gives a slide its speaker's notes.
func (d *Deck) addNotes(slide, paragraphs string) {
	page := func(picture, text box, paragraphs string) string {
		var c canvas
		fmt.Fprintf(&c.markup, `<p:sp><p:nvSpPr>%s<p:cNvSpPr/><p:nvPr><p:ph type="sldImg" idx="2"/></p:nvPr></p:nvSpPr><p:spPr>%s</p:spPr></p:sp>`, c.name("Slide", ""), picture.frame("a:xfrm"))
		c.text(`type="body" idx="1"`, text, `<a:bodyPr/>`, "", paragraphs)
		return c.content("", "")
	}
	master := d.Related(d.main, "notesMaster")
	if master == "" {
		master = d.FreeName("notesMasters/notesMaster%d.xml")
		id := d.Attach(d.main, "notesMaster", master, "presentationml.notesMaster",
			ooxml.Header+`<p:notesMaster`+namespaces+`>`+page(box{54, 90, 432, 243}, box{54, 346, 432, 284}, emptyText)+`<p:clrMap`+colourMap+`/></p:notesMaster>`)
		d.AddTheme(master)
		d.root.Ensure("p:notesMasterIdLst", "handoutMasterIdLst", "sldIdLst", "sldSz", "notesSz").Append(`<p:notesMasterId r:id="` + id + `"/>`)
	}
	part := d.FreeName("notesSlides/notesSlide%d.xml")
	d.Attach(slide, "notesSlide", part, "presentationml.notesSlide", ooxml.Header+`<p:notes`+namespaces+`>`+page(box{}, box{}, paragraphs)+sameColours+`</p:notes>`)
	d.Link(part, "notesMaster", master)
	d.Link(part, "slide", slide)
}
