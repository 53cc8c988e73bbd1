// Package webpage turns what a site sends into text for a model, marked as untrusted and in parts that fit.
package webpage

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/dom"
	"github.com/gogs/chardet"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"osagent/backend/internal/reader"
)

const (
	mostTags = 500_000
	// mostScored bounds the work of finding an article, which grows faster than a page does.
	mostScored = 30_000
)

// Decode returns text in any charset as UTF-8. It goes by a BOM, the header, the page's own word, and else a guess.
func Decode(data []byte, contentType string) string {
	encoding, name, certain := charset.DetermineEncoding(data, contentType)
	start := bytes.ToLower(data[:min(len(data), 1024)])
	switch {
	case !strings.HasPrefix(name, "utf-16") && !strings.HasPrefix(name, "iso-2022") && utf8.Valid(data): // whatever a server's default says
		return strings.TrimPrefix(string(data), "\uFEFF")
	case !certain && !bytes.Contains(start, []byte("charset")):
		if guess, err := chardet.NewHtmlDetector().DetectBest(data[:min(len(data), 1<<16)]); err == nil && guess.Confidence >= 30 {
			if guessed, _ := charset.Lookup(strings.Replace(guess.Charset, "GB-", "GB", 1)); guessed != nil {
				encoding = guessed
			}
		}
	}
	text, _ := encoding.NewDecoder().Bytes(data) // damage becomes U+FFFD, not an error
	return strings.TrimPrefix(strings.ToValidUTF8(string(text), "\uFFFD"), "\uFEFF")
}

// Readable returns a page's title, and its article as Markdown. Of a page that is not mostly
// one article it returns all but the menus, since a shop's or a table's rows would be lost.
func Readable(ctx context.Context, text string, address *url.URL) (title, markdown string, err error) {
	if strings.Count(text, "<") > mostTags {
		return "", "", errors.New("the page has more than 500,000 tags")
	}
	root, err := html.Parse(strings.NewReader(text))
	if err != nil {
		return "", "", err
	}
	title, onward := strip(root, address)
	parser := readability.NewParser()
	parser.MaxElemsToParse = mostScored
	if article, err := parser.ParseDocument(root, address); err == nil && article.Node != nil && holdsMostOf(article.Node, root) {
		root = article.Node
	}
	if markdown, err = reader.FromHTML(ctx, root); onward != "" {
		markdown = "This page sends its reader on to " + onward + "\n\n" + markdown
	}
	return title, strings.TrimSpace(markdown), err
}

func holdsMostOf(article, page *html.Node) bool {
	letters := func(root *html.Node) int { return len(strings.Join(strings.Fields(dom.CollectText(root)), "")) }
	rows := func(root *html.Node) int {
		return len(dom.FindAllNodes(root, func(n *html.Node) bool { return n.Type == html.ElementNode && n.Data == "tr" }))
	}
	return 10*letters(article) >= 6*letters(page) && 2*rows(article) >= rows(page)
}

// strip takes out the menus and what is hidden, and makes links whole. It returns the title, and where a refresh leads.
func strip(root *html.Node, base *url.URL) (title, onward string) {
	whole := func(link string) string {
		if target, err := base.Parse(strings.TrimSpace(link)); err == nil && link != "" && link[0] != '#' {
			return target.String()
		}
		return ""
	}
	for _, n := range slices.Collect(root.Descendants()) {
		if n.Type != html.ElementNode {
			continue
		}
		attribute := func(name string) string { return dom.GetAttributeOr(n, name, "") }
		style := strings.ToLower(strings.Join(strings.Fields(attribute("style")), ""))
		switch {
		case n.Data == "title" && n.Namespace == "":
			title = cmp.Or(title, strings.Join(strings.Fields(dom.CollectText(n)), " "))
			dom.RemoveNode(n)
		case n.Data == "base" && whole(attribute("href")) != "":
			base, _ = base.Parse(strings.TrimSpace(attribute("href")))
		case n.Data == "meta" && strings.EqualFold(attribute("http-equiv"), "refresh"):
			_, link, _ := strings.Cut(attribute("content"), "=")
			onward = whole(strings.Trim(link, `'" `))
		case n.Data == "html" || n.Data == "body": // some are hidden until a script has run
		case slices.Contains([]string{"script", "style", "noscript", "nav", "dialog"}, n.Data), attribute("role") == "navigation",
			strings.Contains(style, "display:none"), strings.Contains(style, "visibility:hidden"):
			dom.RemoveNode(n)
		case n.Data == "a":
			n.Attr = []html.Attribute{{Key: "href", Val: whole(attribute("href"))}}
		}
	}
	return title, onward
}
