package webpage

import (
	"net/url"
	"testing"
	"unicode/utf8"
)

func FuzzAnyPageGivesValidTextWithinItsBudget(f *testing.F) {
	f.Add([]byte(`<base href="/b/"><title>t</title><meta http-equiv=refresh content="0;url=x"><table><tr><td rowspan=2><a href=c>é</a></table>`), "text/html; charset=utf-16", 3)
	f.Fuzz(func(t *testing.T, data []byte, contentType string, offset int) {
		title, text, _ := Readable(t.Context(), Decode(data, contentType), &url.URL{Scheme: "https", Host: "a.example"})
		if part := (Page{Title: title, Text: text}).Part(offset, 1000).Content; !utf8.ValidString(part) || len(part) > 1000 {
			t.Errorf("%d bytes: %q", len(part), part)
		}
	})
}
