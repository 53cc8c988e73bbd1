package chart

import (
	"fmt"
	"math"

	"osagent/backend/internal/writer/doc"
)

// Point is in points from the top left.
type Point struct{ X, Y float64 }

// Shape is a filled polygon.
type Shape struct {
	Points []Point
	Colour string
}

// Label is a line of text, at its baseline. Anchor is 0 for its left end, 0.5 for its middle and 1 for its right end.
type Label struct {
	Point
	Text, Colour string
	Size, Anchor float64
	Bold         bool
}

// Drawing is a chart, with its labels on top of its shapes.
type Drawing struct {
	Width, Height float64
	Shapes        []Shape
	Labels        []Label
}

const (
	textSize, titleSize = 8.5, 11.5
	// characterWidth is a little over that of a figure in the usual fonts.
	characterWidth = textSize * 0.57
	margin         = 6
)

type box struct{ left, top, right, bottom float64 }

// Draw lays the chart out in a size in points.
func (d Data) Draw(width, height float64) Drawing {
	out := Drawing{Width: width, Height: height}
	area := box{margin, margin + textSize, width - 2*margin, height - margin}
	if d.Title != "" {
		out.Labels = append(out.Labels, Label{Point{margin, margin + titleSize}, shorten(d.Title, (width-2*margin)*textSize/titleSize), doc.Ink, titleSize, 0, true})
		area.top += titleSize * 2
	}
	if d.Kind != doc.Pie && len(d.Series) > 1 {
		area.bottom -= out.legend(d.Series, area)
	}
	switch {
	case len(d.Labels) == 0 || len(d.Series) == 0:
	case d.Kind == doc.Pie:
		out.pie(d, area)
	case d.Sideways():
		out.lyingBars(d, area)
	default:
		out.upright(d, area)
	}
	return out
}

func widthOf(text string) float64 { return float64(doc.Width(text)) * characterWidth }

func shorten(text string, room float64) string {
	if widthOf(text) <= room {
		return text
	}
	letters := []rune(fmt.Sprintf("%.200s", text))
	for len(letters) > 1 && widthOf(string(letters))+characterWidth > room {
		letters = letters[:len(letters)-1]
	}
	return string(letters) + "…"
}

// text is centred on y.
func (o *Drawing) text(x, y, anchor float64, text, colour string) {
	o.Labels = append(o.Labels, Label{Point{x, y + textSize*0.35}, text, colour, textSize, anchor, false})
}

func (o *Drawing) rectangle(b box, colour string) {
	o.Shapes = append(o.Shapes, Shape{[]Point{{b.left, b.top}, {b.right, b.top}, {b.right, b.bottom}, {b.left, b.bottom}}, colour})
}

func (o *Drawing) line(from, to Point, width float64, colour string) {
	if length := math.Hypot(to.X-from.X, to.Y-from.Y); length > 0 {
		x, y := (from.Y-to.Y)/length*width/2, (to.X-from.X)/length*width/2
		o.Shapes = append(o.Shapes, Shape{[]Point{{from.X + x, from.Y + y}, {to.X + x, to.Y + y}, {to.X - x, to.Y - y}, {from.X - x, from.Y - y}}, colour})
	}
}

// arc runs clockwise from the top, between two shares of a full turn.
func arc(centre Point, radius, from, to float64) (points []Point) {
	steps := int((to-from)*min(max(radius*4, 8), 180)) + 1
	for i := range steps + 1 {
		angle := 2 * math.Pi * (from + (to-from)*float64(i)/float64(steps))
		points = append(points, Point{centre.X + radius*math.Sin(angle), centre.Y - radius*math.Cos(angle)})
	}
	return points
}

func (o *Drawing) key(x, y float64, i int, name string) {
	o.rectangle(box{x, y - 3.5, x + 7, y + 3.5}, doc.Colour(i))
	o.text(x+11, y, 0, name, doc.Ink)
}

// legend returns the height that it takes.
func (o *Drawing) legend(series []Series, area box) float64 {
	const gap, lineHeight = 24, textSize * 1.6
	places, at := make([]Point, len(series)), Point{area.left, 0}
	for i, s := range series {
		width := min(widthOf(s.Name), 150) + gap
		if i > 0 && at.X+width > area.right {
			at = Point{area.left, at.Y + lineHeight}
		}
		places[i], at.X = at, at.X+width
	}
	for i, place := range places {
		o.key(place.X, area.bottom-at.Y+place.Y-textSize/2, i, shorten(series[i].Name, 150))
	}
	return at.Y + lineHeight + margin
}

func (o *Drawing) pie(d Data, area box) {
	values, total := d.Series[0].Values, 0.0
	for _, value := range values {
		if value > 0 {
			total += value
		}
	}
	radius := min(area.bottom-area.top, (area.right-area.left)*0.45) / 2
	centre, from := Point{area.left + (area.right-area.left)*0.3, (area.top + area.bottom) / 2}, 0.0
	left, lineHeight := centre.X+radius+28, min(textSize*2, (area.bottom-area.top)/float64(len(values)))
	longest := 0.0
	for _, label := range d.Labels {
		longest = max(longest, widthOf(label))
	}
	area.right = min(area.right, left+longest+widthOf(d.ValueFormat().Show(total)+" (100%)")+20)
	for i, value := range values {
		if !(value > 0) {
			value = 0
		}
		share, y := value/max(total, math.SmallestNonzeroFloat64), centre.Y+(float64(i)-float64(len(values)-1)/2)*lineHeight
		if !(share <= 1) {
			share = 0
		}
		o.Shapes = append(o.Shapes, Shape{append(arc(centre, radius, from, from+share), centre), doc.Colour(i)})
		figures := d.ValueFormat().Show(value)
		if d.Format.Unit != "%" {
			figures += fmt.Sprintf(" (%.0f%%)", share*100)
		}
		o.key(left, y, i, shorten(d.Labels[i], area.right-left-widthOf(figures)-18))
		o.text(area.right, y, 1, figures, doc.Muted)
		from += share
	}
	for _, slice := range o.Shapes {
		if len(values) > 1 && slice.Points[len(slice.Points)-1] == centre {
			o.line(centre, slice.Points[0], 1.2, doc.White)
		}
	}
}

// bars calls draw with each bar's start and end along the axis of the labels, as shares of that.
func (d Data) bars(draw func(from, to, value float64, colour string)) {
	slot := 1 / float64(len(d.Labels))
	filled := min(0.66, 0.17*float64(len(d.Series))/slot)
	thickness := slot * filled / float64(len(d.Series))
	for i, series := range d.Series {
		for j, value := range series.Values {
			if from := slot*(float64(j)+(1-filled)/2) + thickness*float64(i); !math.IsNaN(value) {
				draw(from, from+thickness*0.94, value, doc.Colour(i))
			}
		}
	}
}

func (o *Drawing) lyingBars(d Data, area box) {
	s, room, labelled := d.scale(), 0.0, d.Labelled()
	axis, figures := d.AxisFormat(), d.ValueFormat()
	for _, label := range d.Labels {
		room = min(max(room, widthOf(label)), (area.right-area.left)*0.38)
	}
	area = box{area.left + room + margin, area.top - textSize, area.right - widthOf(figures.Show(s.most))*0.8, area.bottom - textSize*1.8}
	x := func(value float64) float64 { return area.left + s.share(value)*(area.right-area.left) }
	y := func(share float64) float64 { return area.top + share*(area.bottom-area.top) }
	for _, mark := range s.marks() {
		o.line(Point{x(mark), area.top}, Point{x(mark), area.bottom}, 0.5, doc.Line)
		o.text(x(mark), area.bottom+textSize*1.2, 0.5, axis.Show(mark), doc.Muted)
	}
	for i, label := range d.Labels {
		o.text(area.left-margin, y((float64(i)+0.5)/float64(len(d.Labels))), 1, shorten(label, room), doc.Ink)
	}
	d.bars(func(from, to, value float64, colour string) {
		if o.rectangle(box{x(0), y(from), x(value), y(to)}, colour); labelled {
			o.text(max(x(value), x(0))+3, y((from+to)/2), 0, figures.Show(value), doc.Ink)
		}
	})
}

func (o *Drawing) upright(d Data, area box) {
	s, axis := d.scale(), d.AxisFormat()
	area.left += max(widthOf(axis.Show(s.least)), widthOf(axis.Show(s.most))) + margin
	if area.bottom -= textSize * 1.8; d.Kind == doc.Scatter {
		o.text((area.left+area.right)/2, area.bottom+textSize*1.2, 0.5, shorten(d.Across, area.right-area.left), doc.Ink)
		area.bottom -= textSize * 1.6
	}
	x := func(share float64) float64 { return area.left + share*(area.right-area.left) }
	y := func(value float64) float64 { return area.bottom - s.share(value)*(area.bottom-area.top) }
	for _, mark := range s.marks() {
		o.line(Point{area.left, y(mark)}, Point{area.right, y(mark)}, 0.5, doc.Line)
		o.text(area.left-margin, y(mark), 1, axis.Show(mark), doc.Muted)
	}
	place := o.across(d, area)
	if d.Kind == doc.Bar {
		labelled, figures := d.Labelled(), d.ValueFormat()
		d.bars(func(from, to, value float64, colour string) {
			if o.rectangle(box{x(from), y(value), x(to), y(0)}, colour); labelled {
				o.text(x((from+to)/2), min(y(value), y(0))-textSize*0.8, 0.5, figures.Show(value), doc.Ink)
			}
		})
		return
	}
	radius := 2.4
	if d.Kind == doc.Lines && len(d.Labels) > 40 {
		radius = 0.8 // only a round joint
	}
	for i, series := range d.Series {
		for j, value := range series.Values {
			if math.IsNaN(value + place(j)) {
				continue
			}
			at := Point{x(place(j)), y(value)}
			if d.Kind == doc.Lines && j > 0 && !math.IsNaN(series.Values[j-1]) {
				o.line(Point{x(place(j - 1)), y(series.Values[j-1])}, at, 1.6, doc.Colour(i))
			}
			o.Shapes = append(o.Shapes, Shape{arc(at, radius, 0, 1), doc.Colour(i)})
		}
	}
}

// across labels the lower axis, and returns how far along it each row stands.
func (o *Drawing) across(d Data, area box) (place func(row int) float64) {
	width, y := area.right-area.left, area.bottom+textSize*1.2
	if d.Kind == doc.Scatter {
		s := newScale(extent(d.X))
		for _, mark := range s.marks() {
			o.text(area.left+s.share(mark)*width, y, 0.5, s.format(doc.Format{Comma: d.Format.Comma}).Show(mark), doc.Muted)
		}
		return func(row int) float64 { return s.share(d.X[row]) }
	}
	place = func(row int) float64 { return (float64(row) + 0.5) / float64(len(d.Labels)) }
	room := 0.0
	for _, label := range d.Labels {
		room = min(max(room, widthOf(label)), 100)
	}
	every := int(math.Ceil((room + 3) * float64(len(d.Labels)) / width))
	for i := 0; i < len(d.Labels); i += every {
		if x := area.left + place(i)*width; x+min(widthOf(d.Labels[i]), room)/2 <= o.Width {
			o.text(x, y, 0.5, shorten(d.Labels[i], room), doc.Ink)
		}
	}
	return place
}
