package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// service is a search provider's protocol.
type service struct {
	title, url string
	request    func(address, query string) (*http.Request, error)
	// read words a failure to follow the title. None may pass for an empty result.
	read func(status int, body []byte) ([]hit, error)
}

var services = map[string]service{
	"linkup":     {"Linkup", "https://api.linkup.so/v1/search", postJSON(`{"q":%s,"depth":"standard","outputType":"searchResults","maxResults":%d}`), readKeyed},
	"tavily":     {"Tavily", "https://api.tavily.com/search", postJSON(`{"query":%s,"search_depth":"basic","max_results":%d}`), readKeyed},
	"duckduckgo": {"DuckDuckGo", "https://html.duckduckgo.com/html/", askDuckDuckGo, readDuckDuckGo},
	"searxng":    {"SearXNG", "", askSearXNG, readSearXNG},
}

func postJSON(format string) func(address, query string) (*http.Request, error) {
	return func(address, query string) (*http.Request, error) {
		quoted, _ := json.Marshal(query) // text always encodes
		request, err := http.NewRequest(http.MethodPost, address, bytes.NewReader(fmt.Appendf(nil, format, quoted, mostResults)))
		if err == nil {
			request.Header.Set("Content-Type", "application/json")
		}
		return request, err
	}
}

// hit has its title in Name if it is Linkup's.
type hit struct{ Title, Name, URL, Content string }

func readKeyed(status int, body []byte) ([]hit, error) {
	const planSpent, capReached = 432, 433
	var reply struct {
		Results []hit
		Error   struct{ Code, Message string } // Linkup's
		Detail  struct{ Error string }         // Tavily's
	}
	readable := json.Unmarshal(body, &reply) == nil
	err := refusal(status)
	switch code := reply.Error.Code; {
	case status == http.StatusOK && readable && reply.Results != nil || code == "SEARCH_QUERY_NO_RESULT":
		return reply.Results, nil
	case status == planSpent || status == capReached || code == "INSUFFICIENT_FUNDS_CREDITS" || code == "EXCEED_BUDGET_LIMIT":
		err = errors.New("is out of credit; tell the user, and do not search again")
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		err = errors.New("refused the API key; tell the user to enter it again")
	}
	if said := cmp.Or(reply.Error.Message, reply.Detail.Error); said != "" {
		err = fmt.Errorf("%w (%.300s)", err, said)
	}
	return nil, err
}

func refusal(status int) error {
	switch status {
	case http.StatusTooManyRequests:
		return errors.New("is getting too many requests; try again later")
	case http.StatusOK:
		return errors.New("answered with something other than search results")
	}
	return fmt.Errorf("failed with HTTP status %d", status)
}

func askSearXNG(address, query string) (*http.Request, error) {
	target, err := url.Parse(address)
	if err != nil || target.Host == "" {
		return nil, errors.New("it has no address; tell the user to give one with /search searxng")
	}
	if target.Path = strings.TrimSuffix(target.Path, "/"); !strings.HasSuffix(target.Path, "/search") {
		target.Path += "/search"
	}
	target.RawQuery = url.Values{"q": {query}, "format": {"json"}}.Encode()
	return http.NewRequest(http.MethodGet, target.String(), nil)
}

func readSearXNG(status int, body []byte) ([]hit, error) {
	var reply struct {
		Results []hit
		Silent  [][]string `json:"unresponsive_engines"`
	}
	switch {
	case status == http.StatusForbidden:
		return nil, errors.New("refused; tell the user to add json to search.formats in its settings.yml")
	case status != http.StatusOK || json.Unmarshal(body, &reply) != nil || reply.Results == nil:
		return nil, refusal(status)
	case len(reply.Results) == 0 && len(reply.Silent) > 0:
		return nil, fmt.Errorf("was blocked or got no answer (%.200s); try again later", strings.Join(reply.Silent[0], ": "))
	}
	return reply.Results, nil
}
