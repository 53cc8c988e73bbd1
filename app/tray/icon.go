package tray

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"math"
)

// The icon is assets/icons/icon.svg, in the same 128 units, with bolder strokes for
// its small size. Each state has its own shape, since macOS shows no colours.
var (
	teal  = color.NRGBA{0x0f, 0x76, 0x6e, 0xff}
	mint  = color.NRGBA{0x99, 0xf6, 0xe4, 0xff}
	amber = color.NRGBA{0xfb, 0xbf, 0x24, 0xff}
	white = color.NRGBA{0xff, 0xff, 0xff, 0xff}
	black = color.NRGBA{A: 0xff}
)

// markAt returns the colour of the ring and dot at a point, and false beside them.
func markAt(s state, x, y float64) (color.NRGBA, bool) {
	fromCentre, fromDot := math.Hypot(x-64, y-64), math.Hypot(x-90, y-38)
	dot, dotRadius := mint, 13.0
	if s == needsYou {
		dot, dotRadius, fromDot = amber, 25, math.Hypot(x-92, y-36)
	}
	switch {
	case s == loading: // a ring of beads
		angle := math.Round(math.Atan2(y-64, x-64)/(math.Pi/4)) * math.Pi / 4
		return white, math.Hypot(x-64-36*math.Cos(angle), y-64-36*math.Sin(angle)) <= 9.5
	case s == working && fromCentre <= 17:
		return mint, true
	case s != working && fromDot <= dotRadius+8:
		return dot, fromDot <= dotRadius
	}
	return white, math.Abs(fromCentre-35) <= 7.5
}

func tileAt(s state, x, y float64) color.NRGBA {
	if mark, onMark := markAt(s, x, y); onMark {
		return mark
	} else if math.Hypot(max(math.Abs(x-64)-32, 0), max(math.Abs(y-64)-32, 0)) <= 30 {
		return teal
	}
	return color.NRGBA{}
}

// templateAt is the mark alone, black on clear, for the macOS menu bar to tint.
func templateAt(s state, x, y float64) color.NRGBA {
	const zoom = 1.2
	if _, onMark := markAt(s, 64+(x-64)/zoom, 64+(y-64)/zoom); onMark {
		return black
	}
	return color.NRGBA{}
}

// draw returns a PNG whose pixels each average samples×samples points.
func draw(s state, at func(state, float64, float64) color.NRGBA, size, samples int) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, size, size))
	step := 128 / float64(size*samples)
	for pixel := range size * size {
		var sum [4]int
		for sample := range samples * samples {
			c := at(s, (float64(pixel%size*samples+sample%samples)+.5)*step, (float64(pixel/size*samples+sample/samples)+.5)*step)
			sum = [4]int{sum[0] + int(c.R), sum[1] + int(c.G), sum[2] + int(c.B), sum[3] + int(c.A)}
		}
		for channel, total := range sum {
			picture.Pix[pixel*4+channel] = uint8(total / (samples * samples))
		}
	}
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, picture) // a Buffer takes all it is given
	return file.Bytes()
}

func iconFor(s state, system string) []byte {
	switch system {
	case "darwin":
		return draw(s, templateAt, 44, 4)
	case "windows":
		return ico(s, 16, 20, 24, 32, 48)
	}
	// systray garbles the colour of a half-clear pixel, so the panel smooths the edges as it scales down.
	return draw(s, tileAt, 128, 1)
}

func ico(s state, sizes ...int) []byte {
	order := binary.LittleEndian
	index, pictures := order.AppendUint16([]byte{0, 0, 1, 0}, uint16(len(sizes))), []byte{}
	for _, size := range sizes {
		picture := draw(s, tileAt, size, 4)
		index = append(index, byte(size), byte(size), 0, 0, 1, 0, 32, 0)
		index = order.AppendUint32(order.AppendUint32(index, uint32(len(picture))), uint32(6+16*len(sizes)+len(pictures)))
		pictures = append(pictures, picture...)
	}
	return append(index, pictures...)
}
