package chart

import (
	"encoding/xml"
	"fmt"
	"strings"
)

// Fonts is the CSS list of fonts in which pages and charts are set.
const Fonts = `Calibri, Carlito, 'Helvetica Neue', Arial, 'Liberation Sans', sans-serif`

// SVG returns the drawing with its text as text, for the viewer's fonts to show.
func (o Drawing) SVG() string {
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0[1]fpt" height="%.0[2]fpt" viewBox="0 0 %.0[1]f %.0[2]f" font-family="%[3]s">`+
		`<rect width="100%%" height="100%%" fill="#fff"/>`, o.Width, o.Height, Fonts)
	for _, shape := range o.Shapes {
		fmt.Fprintf(&out, `<polygon fill="#%s" points="`, shape.Colour)
		for _, point := range shape.Points {
			fmt.Fprintf(&out, "%.2f,%.2f ", point.X, point.Y)
		}
		out.WriteString(`"/>`)
	}
	for _, label := range o.Labels {
		fmt.Fprintf(&out, `<text x="%.1f" y="%.1f" font-size="%g" fill="#%s" text-anchor="%s" font-weight="%s">`,
			label.X, label.Y, label.Size, label.Colour, [...]string{"start", "middle", "end"}[int(label.Anchor*2)], map[bool]string{true: "bold", false: "normal"}[label.Bold])
		_ = xml.EscapeText(&out, []byte(label.Text)) // a Builder never fails
		out.WriteString("</text>")
	}
	return out.String() + "</svg>\n"
}

// Words returns all of its text.
func (o Drawing) Words() string {
	var all strings.Builder
	for _, label := range o.Labels {
		all.WriteString(label.Text + "\n")
	}
	return all.String()
}
