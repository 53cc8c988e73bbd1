package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/net/http/httpguts"

	"osagent/backend/internal/config"
)

// lockedError means that a server wants a sign-in. Challenges are its WWW-Authenticate headers.
type lockedError struct {
	Challenges []string `json:"challenges"`
}

func (*lockedError) Error() string { return "it needs you to sign in" }

func (s *server) remoteTransport(launch config.MCPLaunch) (sdk.Transport, error) {
	address, err := url.Parse(launch.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		return nil, errors.New("its url is not a web address")
	}
	carrier := &carrier{origin: address, headers: http.Header{}, account: s.account()}
	for name, value := range launch.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("%q is not a header's name with a value on one line", name)
		}
		carrier.headers.Set(name, value)
	}
	client := &http.Client{Transport: carrier}
	if launch.Type == config.MCPSSE {
		return &sdk.SSEClientTransport{Endpoint: launch.URL, HTTPClient: client, MaxEventSize: largestMessage}, nil
	}
	return &sdk.StreamableClientTransport{Endpoint: launch.URL, HTTPClient: client, MaxEventSize: largestMessage, MaxRetries: 2}, nil
}

// carrier adds a server's headers and token to requests, which it sends to that server alone.
type carrier struct {
	origin  *url.URL
	headers http.Header
	account *account
}

// unheardKey holds an *atomic.Bool in a call's context. It is set if the server turned the call
// away for having forgotten the session, which makes it safe to send again.
type unheardKey struct{}

func (c *carrier) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != c.origin.Scheme || !strings.EqualFold(request.URL.Host, c.origin.Host) {
		return nil, fmt.Errorf("it points on to %s://%s; if you trust that, put it in the server's url", request.URL.Scheme, request.URL.Host)
	}
	response, err := c.authorised(request)
	if err != nil {
		return nil, err
	}
	forgotten := request.Header.Get("Mcp-Session-Id") != "" && (response.StatusCode == http.StatusNotFound || response.StatusCode == http.StatusBadRequest)
	if unheard, ok := request.Context().Value(unheardKey{}).(*atomic.Bool); ok && forgotten && request.Method == http.MethodPost {
		unheard.Store(true)
	}
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		response.Body = http.MaxBytesReader(nil, response.Body, largestMessage)
	}
	return response, nil
}

func (c *carrier) authorised(request *http.Request) (*http.Response, error) {
	if c.headers.Get("Authorization") != "" {
		response, err := c.send(request, request.Body, "")
		if err == nil && response.StatusCode == http.StatusUnauthorized {
			_ = response.Body.Close()
			return nil, errors.New("it refused the key in its Authorization header; enter a new one")
		}
		return response, err
	}
	body, refused := request.Body, ""
	for retried := false; ; retried = true {
		token, err := c.account.token(request.Context(), refused)
		if err != nil {
			return nil, err
		}
		response, err := c.send(request, body, token)
		if err != nil {
			return nil, err
		}
		challenges := response.Header.Values("WWW-Authenticate")
		wantsMore := response.StatusCode == http.StatusForbidden && strings.Contains(strings.Join(challenges, ""), "insufficient_scope")
		if response.StatusCode != http.StatusUnauthorized && !wantsMore {
			return response, nil
		}
		if _ = response.Body.Close(); retried || wantsMore || token == "" {
			return nil, &lockedError{challenges}
		}
		if refused = token; request.GetBody != nil {
			if body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

func (c *carrier) send(request *http.Request, body io.ReadCloser, token string) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Body = body
	for name, values := range c.headers {
		if request.Header.Get(name) == "" {
			request.Header[name] = values
		}
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return http.DefaultTransport.RoundTrip(request)
}

// plainly leaves out the layers that an error has passed through, and the address, which may hold a key.
func plainly(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok && !errors.Is(err, context.Canceled) {
		return failed.Err
	}
	return err
}
