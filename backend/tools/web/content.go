package web

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"

	"osagent/backend/internal/picture"
	"osagent/backend/internal/reader"
	"osagent/backend/internal/textfile"
	"osagent/backend/internal/webpage"
	"osagent/backend/model"
)

var officeTypes = map[string]string{"wordprocessingml": ".docx", "spreadsheetml": ".xlsx", "presentationml": ".pptx"}

// read goes by what the content is where that can be told, since servers often say otherwise.
func (f *fetcher) read(ctx context.Context, address *url.URL, contentType string, body []byte) (page webpage.Page, images []model.Image, err error) {
	page.URL = address.String()
	kind, _, _ := mime.ParseMediaType(contentType)
	if kind == "" || kind == "application/octet-stream" {
		kind, _, _ = mime.ParseMediaType(http.DetectContentType(body))
	}
	name := path.Base(address.Path)
	for word, ending := range officeTypes {
		if strings.Contains(kind, word) {
			name = strings.TrimSuffix(name, ending) + ending
		}
	}
	_, binary := textfile.Sniff(body[:min(len(body), 8192)])
	switch found := reader.KindOf(bytes.NewReader(body), name); {
	case found == reader.Image:
		image, err := picture.Prepare(bytes.NewReader(body))
		return webpage.Page{URL: page.URL, Text: "A picture."}, []model.Image{image}, err
	case bytes.HasPrefix(body, []byte("%PDF-")) || found != "" && binary != nil && found != reader.HTML && found != reader.Text:
		page.Title = name
		page.Text, err = f.readDocument(ctx, name, body)
	case kind == "text/html" || kind == "application/xhtml+xml":
		page.Title, page.Text, err = webpage.Readable(ctx, webpage.Decode(body, contentType), address)
		if len(page.Text) < 200 && bytes.Contains(body, []byte("<script")) {
			page.Text += "\n(There is little here without JavaScript; browser_open runs it.)"
		}
	case binary != nil && !strings.Contains(contentType, "charset"):
		err = fmt.Errorf("it is %.60s, which is not text; download it with bash instead", kind)
	default:
		page.Text = webpage.Decode(body, contentType)
		if compact := new(bytes.Buffer); strings.Contains(kind, "json") && json.Compact(compact, []byte(page.Text)) == nil {
			page.Text = compact.String()
		}
	}
	page.Text = cmp.Or(page.Text, "(It is empty.)")
	return page, nil, err
}

func (f *fetcher) readDocument(ctx context.Context, name string, body []byte) (string, error) {
	file, err := os.CreateTemp("", "osagent-fetch-")
	if err != nil {
		return "", err
	}
	defer func() { _, _ = file.Close(), os.Remove(file.Name()) }()
	if _, err := file.Write(body); err != nil {
		return "", err
	}
	document, err := reader.Read(ctx, file, name, reader.Options{CacheDir: f.CacheDir})
	return strings.TrimSpace(strings.Join(document.Notes, " ") + "\n" + reader.Join(document.Sections)), err
}
