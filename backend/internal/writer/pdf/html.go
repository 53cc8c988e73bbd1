package pdf

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	escaping "html"
	"strings"

	"osagent/backend/internal/writer/chart"
	"osagent/backend/internal/writer/doc"
)

// style gives a browser's pages the look of our own.
const style = `* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact }
body { margin: 0; color: #` + doc.Ink + `; line-height: 1.5; font-family: ` + chart.Fonts + `; overflow-wrap: break-word }
p, blockquote, pre, figure { margin: 0 0 7pt }
p, blockquote, pre, td, th { white-space: pre-wrap }
h1, h2, h3, h4, h5, h6 { margin: .8em 0 3pt; color: #` + doc.Accent + `; break-after: avoid }
.title { margin: 0 0 11pt; padding-bottom: 3pt; border-bottom: 1.2pt solid }
.item { display: list-item; margin-bottom: 3pt } .item::marker { color: #` + doc.Accent + ` }
.item + :not(.item) { margin-top: 8pt }
blockquote { padding-inline-start: 10pt; border-inline-start: 2.5pt solid #` + doc.Line + `; color: #` + doc.Muted + ` }
pre, code, .total { background: #` + doc.Tint + ` } pre { padding: 4pt 8pt; font-size: 8.5pt } .total { font-weight: bold }
a { color: #` + doc.Linked + ` } hr { border: 0; border-top: .75pt solid #` + doc.Line + ` }
figure { text-align: center; break-inside: avoid } figcaption { color: #` + doc.Muted + `; font-size: 9pt }
table { width: 100%; margin: 2pt 0 12pt; border-collapse: collapse; table-layout: fixed } tr { break-inside: avoid }
td, th { padding: 3pt 5pt; border-bottom: .5pt solid #` + doc.Line + `; vertical-align: top } th { background: #` + doc.Accent + `; color: #fff }`

// html returns the document as a page that needs nothing else.
func html(d doc.Document) []byte {
	var out bytes.Buffer
	width, height := d.Page()
	title := d.Title()
	fmt.Fprintf(&out, `<!doctype html><html lang="%s"><meta charset="utf-8"><title>%s</title><style>%s body { font-size: %gpt }`+
		`@page { size: %gpt %gpt; margin: %dpt; @bottom-center { content: counter(page); font: 9pt sans-serif; color: #%s } } @page :first { @bottom-center { content: none } }</style>`,
		doc.EastAsian(d.Words()), escaping.EscapeString(cmp.Or(title, " ")), style, bodySize, width, height, margin, doc.Muted)
	width -= 2 * margin
	for _, b := range d.Blocks {
		text := inline(b.Text)
		switch b.Kind {
		case doc.Heading:
			level := levelOf(b, title != "")
			fmt.Fprintf(&out, `<h%d dir="auto" class="%s" style="font-size: %gpt">%s</h%[1]d>`, b.Level, map[int]string{0: "title"}[level], headingSize(level), text)
		case doc.Item:
			mark := [...]string{"circle", "disc"}[b.Level%2]
			if b.Numbered {
				mark = fmt.Sprint("decimal; counter-set: list-item ", b.Number)
			}
			fmt.Fprintf(&out, `<p dir="auto" class="item" style="margin-inline-start: %dpt; list-style: %s">%s</p>`, indent*b.Level, mark, text)
		case doc.Quote:
			fmt.Fprintf(&out, `<blockquote dir="auto">%s</blockquote>`, text)
		case doc.Code:
			fmt.Fprintf(&out, `<pre>%s</pre>`, text)
		case doc.Rule:
			out.WriteString("<hr>")
		case doc.Picture:
			shown, _ := b.Image.Fit(width, height/2)
			fmt.Fprintf(&out, `<figure><img style="width: %.1fpt" src="data:image/%s;base64,%s"><figcaption dir="auto">%s</figcaption></figure>`,
				shown, map[bool]string{true: "jpeg", false: "png"}[b.Image.JPEG], base64.StdEncoding.EncodeToString(b.Image.Data), text)
		case doc.Rows:
			if b.Chart != nil {
				fmt.Fprintf(&out, "<figure>%s</figure>", chart.Of(b).Draw(width-1, chartHeight).SVG())
			}
			if b.ShowsTable() {
				htmlTable(&out, b.Table, width)
			}
		default:
			fmt.Fprintf(&out, `<p dir="auto" style="margin-inline-start: %dpt">%s</p>`, indent*b.Level, text)
		}
	}
	return out.Bytes()
}

func htmlTable(out *bytes.Buffer, t *doc.Table, width float64) {
	widths, size := t.Fit(width, tableSize)
	fmt.Fprintf(out, `<table dir="%s" style="font-size: %gpt">`, map[bool]string{true: "rtl", false: "ltr"}[t.RightToLeft()], size)
	shown := t.Shown()
	for i, row := range shown {
		start, tag, end := "<tr>", "td", "</tr>"
		if i == 0 {
			start, tag, end = "<thead><tr>", "th", "</tr></thead>"
		} else if t.Total && i == len(shown)-1 {
			start = `<tr class="total">`
		}
		out.WriteString(start)
		for j, text := range row {
			fmt.Fprintf(out, `<%s style="width: %.1fpt; text-align: %s"><bdi>%s</bdi></%[1]s>`, tag, widths[j], cmp.Or(map[string]string{"center": "center", "right": "end"}[t.Columns[j].Align], "start"), inline(text))
		}
		out.WriteString(end)
	}
	out.WriteString("</table>")
}

func inline(text doc.Text) string {
	var out strings.Builder
	for _, span := range text {
		marked := escaping.EscapeString(span.Text)
		for i, on := range []bool{span.Code, span.Bold, span.Italic, span.Struck} {
			if on {
				marked = fmt.Sprintf("<%s>%s</%[1]s>", [...]string{"code", "b", "i", "s"}[i], marked)
			}
		}
		if span.Link != "" {
			marked = `<a href="` + escaping.EscapeString(span.Link) + `">` + marked + "</a>"
		}
		out.WriteString(marked)
	}
	return out.String()
}
