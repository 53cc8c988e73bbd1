package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	silenceLimit = time.Minute
	longestWait  = 5 * time.Minute
)

// Client makes requests. Its zero value is ready to use.
type Client struct {
	// Token is sent to the host that a request names, and to no other.
	Token string
	// Explain may word a refusal better than its status does, or return nil.
	Explain func(*http.Response) error
}

// passingError is a failure that another attempt may not meet.
type passingError struct {
	error
	wait time.Duration
}

// Do makes one request, and returns a response only if it succeeded.
func (c Client) Do(ctx context.Context, method, address string) (*http.Response, error) {
	return c.request(ctx, method, address, 0)
}

func (c Client) request(ctx context.Context, method, address string, offset int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity")
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := (&http.Client{CheckRedirect: keepTokenHome}).Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok { // its text holds the address, which may be signed
		return nil, &passingError{error: fmt.Errorf("cannot reach %s (%w); check the network and try again", request.URL.Host, failure.Err)}
	} else if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK || response.StatusCode == http.StatusPartialContent {
		return response, nil
	}
	defer response.Body.Close()
	refusal := fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	if code := response.StatusCode; code == http.StatusTooManyRequests || code == http.StatusRequestTimeout || code >= 500 {
		return nil, &passingError{fmt.Errorf("%w; try again later", refusal), requestedWait(response.Header)}
	}
	if c.Explain != nil {
		if explained := c.Explain(response); explained != nil {
			return nil, explained
		}
	}
	return nil, refusal
}

// keepTokenHome is stricter than net/http, which passes a token on to subdomains and other ports.
func keepTokenHome(next *http.Request, earlier []*http.Request) error {
	first := earlier[0].URL
	if next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
		next.Header.Del("Authorization")
	}
	switch {
	case first.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("it redirects to an unencrypted address")
	case len(earlier) >= 10:
		return errors.New("it redirects more than ten times")
	}
	return nil
}

func requestedWait(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	for field := range strings.SplitSeq(header.Get("RateLimit"), ";") {
		if seconds, found := strings.CutPrefix(strings.TrimSpace(field), "t="); found {
			text = seconds
		}
	}
	seconds, _ := strconv.ParseUint(text, 10, 31)
	return min(time.Duration(seconds)*time.Second, longestWait)
}
