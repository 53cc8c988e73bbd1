package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"sync/atomic"
	"time"

	"golang.org/x/net/publicsuffix"

	"osagent/backend/agent"
	"osagent/backend/internal/netguard"
	"osagent/backend/internal/report"
	"osagent/backend/internal/webpage"
)

// FetchOptions bounds web_fetch. The zero value reaches every public host, and no local one.
type FetchOptions struct {
	// Local lists the hosts on this computer or its network that it may reach, each with its port, as in "localhost:3000".
	Local []string
	// CacheDir keeps the compiled PDF engine, which otherwise takes each process seconds to start.
	CacheDir string
	// MaxOutput is how many bytes one call gives the model. The default is 16,000.
	MaxOutput int
}

const (
	largestPage   = 30 << 20
	mostRedirects = 10
	fetchTimeout  = 90 * time.Second
	// Many sites refuse a client whose name does not start like a browser's.
	userAgent = "Mozilla/5.0 (compatible; OSagent)"
)

type fetchInput struct {
	URL    string `json:"url"`
	Offset int    `json:"offset,omitempty"`
}

type fetcher struct {
	FetchOptions
	// last is read on without a request, so that its parts fit together.
	last atomic.Pointer[fetched]
}

type fetched struct {
	asked string
	webpage.Page
}

// NewFetch returns web_fetch.
func NewFetch(options FetchOptions) agent.Tool {
	f := &fetcher{FetchOptions: options}
	return agent.NewTool(agent.Definition[fetchInput]{
		Name: "web_fetch", Description: "Read a web page.",
		About: agent.About{Group: "Web", Risk: agent.Sensitive, Summary: "Read a web page. It asks, unless you or a search gave the address."},
		Effects: func(in fetchInput) agent.Effects {
			if f.held(in) != nil {
				return agent.Effects{Risk: agent.ReadOnly}
			}
			return agent.Effects{Risk: agent.Sensitive, URLs: []string{in.URL}}
		},
		Run: f.run,
	})
}

func (f *fetcher) held(in fetchInput) *fetched {
	if last := f.last.Load(); last != nil && in.Offset > 0 && (last.asked == in.URL || last.URL == in.URL) {
		return last
	}
	return nil
}

func (f *fetcher) run(ctx context.Context, in fetchInput, _ io.Writer) agent.Result {
	budget := report.Budget(f.MaxOutput)
	if last := f.held(in); last != nil {
		return last.Part(in.Offset, budget)
	}
	address, err := netguard.Parse(in.URL)
	if err != nil {
		return agent.Fail(err.Error())
	}
	leave, gated := netguard.Of(ctx)
	if !gated {
		leave = netguard.Leave{Hosts: []string{address.Hostname()}, Local: f.Local, Onward: true}
	}
	timed, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	landed, contentType, body, err := get(timed, leave, address)
	if errors.Is(timed.Err(), context.DeadlineExceeded) && err != nil {
		return agent.Fail(address.Host + " took more than 90 seconds; try later")
	} else if err != nil {
		return agent.Fail(err.Error())
	}
	page, images, err := f.read(ctx, landed, contentType, body)
	if err != nil {
		return agent.Fail(err.Error())
	}
	f.last.Store(&fetched{in.URL, page})
	result := page.Part(in.Offset, budget)
	result.Images = images
	return result
}

// get follows redirects itself, so that each is judged as the first address was.
func get(ctx context.Context, leave netguard.Leave, address *url.URL) (landed *url.URL, contentType string, body []byte, err error) {
	cookies, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // some sites set one on the way
	client := http.Client{Transport: leave, Jar: cookies, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	for hop := 0; hop <= mostRedirects; hop++ {
		if !leave.Admits(address) && (hop == 0 || !leave.Onward || netguard.NamesLocal(address.Hostname())) {
			return nil, "", nil, needsApproval(address)
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
		if err != nil {
			return nil, "", nil, err
		}
		request.Header.Set("User-Agent", userAgent)
		request.Header.Set("Accept", "text/markdown, text/html;q=0.9, */*;q=0.8")
		response, err := client.Do(request)
		if _, local := errors.AsType[netguard.LocalError](err); local {
			return nil, "", nil, needsApproval(address)
		} else if err != nil {
			return nil, "", nil, fmt.Errorf("%s could not be reached: %w", address.Host, cmp.Or(errors.Unwrap(err), err))
		}
		next, noLocation := response.Location()
		if response.StatusCode/100 != 3 || noLocation != nil {
			body, err = bodyOf(response)
			return address, response.Header.Get("Content-Type"), body, cmp.Or(err, response.Body.Close())
		}
		_ = response.Body.Close()
		if next.Scheme != "http" && next.Scheme != "https" {
			return nil, "", nil, errors.New("it redirects to something other than a web page")
		} else if address, err = netguard.Parse(next.String()); err != nil {
			return nil, "", nil, fmt.Errorf("its redirect cannot be followed: %w", err)
		}
	}
	return nil, "", nil, fmt.Errorf("it redirects more than %d times", mostRedirects)
}

func needsApproval(address *url.URL) error {
	return fmt.Errorf("it leads to %.500s, which needs its own approval; if the task needs it, call web_fetch with that address", address)
}

func bodyOf(response *http.Response) ([]byte, error) {
	host, status := response.Request.URL.Host, fmt.Sprint(response.StatusCode, " ", http.StatusText(response.StatusCode))
	tooLarge := fmt.Errorf("it is larger than %d MB; download it with bash instead", largestPage>>20)
	switch code := response.StatusCode; {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return nil, fmt.Errorf("%s answered %s. It needs a login or blocks programs; browser_open may get in", host, status)
	case code == http.StatusTooManyRequests || code >= 500:
		return nil, fmt.Errorf("%s answered %s; try later", host, status)
	case code >= 300:
		return nil, fmt.Errorf("%s answered %s", host, status)
	case response.ContentLength > largestPage:
		return nil, tooLarge
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, largestPage+1))
	if err != nil {
		return nil, fmt.Errorf("the connection to %s was lost: %w", host, err)
	} else if len(body) > largestPage {
		return nil, tooLarge
	}
	return body, nil
}
