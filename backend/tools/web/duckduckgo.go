package web

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
)

// DuckDuckGo has no API, so this reads its page for browsers without JavaScript.
func askDuckDuckGo(address, query string) (*http.Request, error) {
	request, err := http.NewRequest(http.MethodPost, address, strings.NewReader(url.Values{"q": {query}, "b": {""}, "kl": {"wt-wt"}}.Encode()))
	if err == nil {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.Header.Set("Referer", address)
	}
	return request, err
}

func readDuckDuckGo(status int, body []byte) (hits []hit, err error) {
	page, err := html.Parse(bytes.NewReader(body))
	if err != nil {
		return nil, refusal(status)
	}
	class := func(name string) func(*html.Node) bool {
		return func(n *html.Node) bool { return dom.HasClass(n, name) }
	}
	if status == http.StatusAccepted || status == http.StatusForbidden || dom.ContainsNode(page, func(n *html.Node) bool { return dom.HasID(n, "challenge-form") }) {
		return nil, errors.New("blocked the search as a robot's; tell the user, who can wait or choose another provider")
	}
	for _, result := range dom.FindAllNodes(page, class("web-result")) {
		link := dom.FindFirstNode(result, func(n *html.Node) bool { return n.Data == "a" && n.Parent.Data == "h2" })
		if link == nil || dom.HasClass(result, "result--ad") {
			continue
		}
		target, err := url.Parse(dom.GetAttributeOr(link, "href", ""))
		if err != nil {
			continue
		}
		found := hit{Title: dom.CollectText(link), URL: target.String()}
		if target.Path == "/l/" {
			found.URL = cmp.Or(target.Query().Get("uddg"), found.URL)
		}
		if snippet := dom.FindFirstNode(result, class("result__snippet")); snippet != nil {
			found.Content = dom.CollectText(snippet)
		}
		if !strings.Contains(found.URL, "duckduckgo.com/y.js") {
			hits = append(hits, found)
		}
	}
	if status != http.StatusOK || len(hits) == 0 && !dom.ContainsNode(page, class("no-results")) {
		return nil, refusal(status)
	}
	return hits, nil
}
