package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
)

type service struct {
	title, url string
	request    func(query string) []byte
}

var services = map[string]service{
	"linkup": {"Linkup", "https://api.linkup.so/v1/search", func(query string) []byte {
		return fmt.Appendf(nil, `{"q":%s,"depth":"standard","outputType":"searchResults","maxResults":%d}`, quoted(query), mostResults)
	}},
	"tavily": {"Tavily", "https://api.tavily.com/search", func(query string) []byte {
		return fmt.Appendf(nil, `{"query":%s,"search_depth":"basic","max_results":%d}`, quoted(query), mostResults)
	}},
}

func quoted(text string) []byte {
	data, _ := json.Marshal(text) // text always encodes
	return data
}

// hit has its title in Name if it is Linkup's.
type hit struct{ Title, Name, URL, Content string }

// reply has the fields of both services. Error is Linkup's, and Detail Tavily's.
type reply struct {
	Results []hit
	Error   struct{ Code, Message string }
	Detail  struct{ Error string }
}

// refusal words a failure, to follow the service's name. None may pass for an empty result.
func (r reply) refusal(status int) string {
	const planSpent, capReached = 432, 433
	var text string
	switch {
	case status == planSpent || status == capReached || r.Error.Code == "INSUFFICIENT_FUNDS_CREDITS" || r.Error.Code == "EXCEED_BUDGET_LIMIT":
		text = "is out of credit; tell the user, and do not search again"
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		text = "refused the API key; tell the user to enter it again"
	case status == http.StatusTooManyRequests:
		text = "is getting too many requests; try again later"
	case status == http.StatusOK:
		text = "answered with something other than search results"
	default:
		text = fmt.Sprintf("failed with HTTP status %d", status)
	}
	if said := cmp.Or(r.Error.Message, r.Detail.Error); said != "" {
		text += fmt.Sprintf(" (%.300s)", said)
	}
	return text
}
