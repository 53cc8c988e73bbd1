package chart

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"osagent/backend/internal/writer/fonts"
)

// pixels is how many there are to a point.
const pixels = 2.6

// PNG draws the chart in the system's fonts. It fails rather than draw a letter wrongly.
func (o Drawing) PNG(installed *fonts.System) ([]byte, error) {
	set, problem := installed.Setting(o.Words())
	if problem != "" {
		return nil, fmt.Errorf("a PNG cannot be drawn here, since %s. End the path in .svg instead", problem)
	}
	canvas := image.NewRGBA(image.Rect(0, 0, int(o.Width*pixels), int(o.Height*pixels)))
	draw.Draw(canvas, canvas.Bounds(), image.White, image.Point{}, draw.Src)
	for _, shape := range o.Shapes {
		var outline sfnt.Segments
		for i, point := range shape.Points {
			outline = append(outline, sfnt.Segment{Op: sfnt.SegmentOp(min(i, int(sfnt.SegmentOpLineTo))), Args: [3]fixed.Point26_6{toFixed(point)}})
		}
		fill(canvas, outline, fixed.Point26_6{}, shape.Colour)
	}
	for _, label := range o.Labels {
		if err := write(canvas, label, set); err != nil {
			return nil, err
		}
	}
	var out bytes.Buffer
	err := png.Encode(&out, canvas)
	return out.Bytes(), err
}

func toFixed(p Point) fixed.Point26_6 {
	return fixed.Point26_6{X: fixed.Int26_6(math.Round(p.X * pixels * 64)), Y: fixed.Int26_6(math.Round(p.Y * pixels * 64))}
}

func write(canvas *image.RGBA, label Label, set *fonts.Setting) error {
	size, width := fixed.Int26_6(label.Size*pixels*64), fixed.Int26_6(0)
	var outlines []sfnt.Segments
	var offsets []fixed.Int26_6
	for _, r := range fonts.Printable(label.Text) {
		face := set.Face(r, fonts.Style{Bold: label.Bold})
		glyph, _ := face.GlyphIndex(nil, r)
		advance, _ := face.GlyphAdvance(nil, glyph, size, font.HintingNone)
		outline, err := face.LoadGlyph(nil, glyph, size, nil)
		if err != nil {
			return fmt.Errorf("%q cannot be drawn in the font %s (%w). End the path in .svg instead", r, face.Path, err)
		}
		outlines, offsets, width = append(outlines, outline), append(offsets, width), width+advance
	}
	start := toFixed(label.Point).Sub(fixed.Point26_6{X: fixed.Int26_6(float64(width) * label.Anchor)})
	for i, outline := range outlines {
		fill(canvas, outline, start.Add(fixed.Point26_6{X: offsets[i]}), label.Colour)
	}
	return nil
}

func fill(canvas *image.RGBA, outline sfnt.Segments, at fixed.Point26_6, colour string) {
	bounds := outline.Bounds().Add(at)
	area := image.Rect(bounds.Min.X.Floor(), bounds.Min.Y.Floor(), bounds.Max.X.Ceil(), bounds.Max.Y.Ceil()).Intersect(canvas.Bounds())
	if area.Empty() {
		return
	}
	path := vector.NewRasterizer(area.Dx(), area.Dy())
	for _, segment := range outline {
		var x, y [3]float32
		for i, point := range segment.Args {
			x[i], y[i] = float32(point.X+at.X)/64-float32(area.Min.X), float32(point.Y+at.Y)/64-float32(area.Min.Y)
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			path.ClosePath()
			path.MoveTo(x[0], y[0])
		case sfnt.SegmentOpLineTo:
			path.LineTo(x[0], y[0])
		case sfnt.SegmentOpQuadTo:
			path.QuadTo(x[0], y[0], x[1], y[1])
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	path.ClosePath()
	rgb, _ := hex.DecodeString(colour)
	path.Draw(canvas, area, image.NewUniform(color.RGBA{rgb[0], rgb[1], rgb[2], 0xff}), image.Point{})
}
