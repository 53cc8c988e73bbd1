package ooxml

import (
	"fmt"
	"strings"

	"osagent/backend/internal/writer/doc"
)

// EMU turns points into the unit of drawings.
func EMU(points float64) int { return int(points * 12700) }

// AddImage adds a picture for a part to show, and returns the link's id.
func (p *Package) AddImage(from string, image *doc.Image) string {
	ending := map[bool]string{true: "jpeg", false: "png"}[image.JPEG]
	return p.Attach(from, "image", p.FreeName("media/image%d."+ending), "image/"+ending, string(image.Data))
}

// PictureBody is what follows a picture's name, in an element whose children have this prefix. The box is in points.
func PictureBody(prefix, id string, x, y, width, height float64) string {
	return fmt.Sprintf(`<%[1]s:blipFill><a:blip r:embed="%s"/><a:stretch><a:fillRect/></a:stretch></%[1]s:blipFill>`+
		`<%[1]s:spPr><a:xfrm>%[3]s</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></%[1]s:spPr>`, prefix, id, Box(x, y, width, height))
}

// Box places a shape, given points.
func Box(x, y, width, height float64) string {
	return fmt.Sprintf(`<a:off x="%d" y="%d"/><a:ext cx="%d" cy="%d"/>`, EMU(x), EMU(y), EMU(width), EMU(height))
}

// Fill paints with a colour of the theme, so that what is added suits the document that it joins.
func Fill(colour string) string {
	return `<a:solidFill><a:schemeClr val="` + colour + `"/></a:solidFill>`
}

// AddTheme gives a part our colours and fonts, and returns the theme's name.
func (p *Package) AddTheme(from string) string {
	var colours strings.Builder
	values := []string{doc.Ink, doc.White, doc.Accent, doc.Tint, doc.Colour(0), doc.Colour(1), doc.Colour(2), doc.Colour(3), doc.Colour(4), doc.Colour(5), doc.Linked, doc.Muted}
	for i, name := range strings.Fields("dk1 lt1 dk2 lt2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink") {
		fmt.Fprintf(&colours, `<a:%s><a:srgbClr val="%s"/></a:%[1]s>`, name, values[i])
	}
	const fonts = `<a:latin typeface="Calibri"/><a:ea typeface=""/><a:cs typeface=""/>`
	fills, name := strings.Repeat(Fill("phClr"), 3), p.FreeName("theme/theme%d.xml")
	p.Attach(from, "theme", name, "theme", Header+`<a:theme xmlns:a="`+Drawing+`" name="Plain"><a:themeElements><a:clrScheme name="Plain">`+colours.String()+`</a:clrScheme>`+
		`<a:fontScheme name="Plain"><a:majorFont>`+fonts+`</a:majorFont><a:minorFont>`+fonts+`</a:minorFont></a:fontScheme>`+
		`<a:fmtScheme name="Plain"><a:fillStyleLst>`+fills+`</a:fillStyleLst><a:lnStyleLst>`+strings.Repeat(`<a:ln w="9525">`+Fill("phClr")+`</a:ln>`, 3)+`</a:lnStyleLst>`+
		`<a:effectStyleLst>`+strings.Repeat(`<a:effectStyle><a:effectLst/></a:effectStyle>`, 3)+`</a:effectStyleLst><a:bgFillStyleLst>`+fills+`</a:bgFillStyleLst></a:fmtScheme>`+
		`</a:themeElements></a:theme>`)
	return name
}
