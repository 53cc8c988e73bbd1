package model

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// exchange is one HTTP request, placed under go-openai to keep what the library
// loses: vendors' fields, error bodies and headers, and errors inside a stream.
type exchange struct {
	config  Config
	onBytes func()
	// fields are added to the request's body, in place of the library's.
	fields map[string]json.RawMessage
	// optional names the fields that the request can do without, and leftOut those
	// that it does without, since they are among the refused.
	optional, leftOut []string
	refused           map[string]bool
	// accepted is set once the reply has begun.
	accepted bool
}

const (
	maxErrorBody = 64 << 10
	maxDocument  = 32 << 20
)

func encode[Value any](value Value) json.RawMessage {
	data, _ := json.Marshal(value) // the wire types hold only text, numbers and checked JSON
	return data
}

func (x *exchange) set(field string, value json.RawMessage) {
	if x.fields == nil {
		x.fields = map[string]json.RawMessage{}
	}
	x.fields[field] = value
}

// offer sets an optional field, and reports whether it will be sent.
func (x *exchange) offer(field string, value json.RawMessage) bool {
	if x.refused[field] {
		x.leftOut = append(x.leftOut, field)
		return false
	}
	x.set(field, value)
	x.optional = append(x.optional, field)
	return true
}

func (x *exchange) library() *openai.Client {
	config := openai.DefaultConfig("")
	config.BaseURL, config.HTTPClient = x.config.URL, x
	return openai.NewClientWithConfig(config)
}

// Do sends the library's request for an event stream.
func (x *exchange) Do(request *http.Request) (*http.Response, error) {
	var own map[string]json.RawMessage
	if err := json.NewDecoder(request.Body).Decode(&own); err != nil {
		return nil, err
	}
	maps.Copy(own, x.fields)
	x.fields = own
	response, err := x.send(request.Context(), request.URL.String())
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		response.Body.Close()
		return nil, x.notAnAPI("a stream")
	}
	response.Body = newDataLines(response.Body, x.onBytes)
	return response, nil
}

func (x *exchange) notAnAPI(wanted string) error {
	return &Error{kind: ErrWrongAddress, Message: fmt.Sprintf("%s did not answer with %s; an OpenAI-compatible base URL usually ends in /v1", x.config.URL, wanted)}
}

// body joins the fields as they are, so that a long history is encoded only once.
// That goes last, so each request starts with the bytes of the one before.
func (x *exchange) body() []byte {
	body, names := []byte("{"), slices.Sorted(maps.Keys(x.fields))
	if i := slices.IndexFunc(names, func(name string) bool { return name == "messages" || name == "input" }); i >= 0 {
		names = slices.Concat(names[:i], names[i+1:], names[i:i+1])
	}
	for i, name := range names {
		if i > 0 {
			body = append(body, ',')
		}
		body = append(fmt.Appendf(body, "%q:", name), x.fields[name]...)
	}
	return append(body, '}')
}

// send posts the fields, or gets the address if there are none. Any status but 200 is an error.
func (x *exchange) send(ctx context.Context, address string) (*http.Response, error) {
	method, body := http.MethodGet, io.Reader(nil)
	if x.fields != nil {
		method, body = http.MethodPost, bytes.NewReader(x.body())
	}
	request, err := http.NewRequestWithContext(ctx, method, address, body)
	if err != nil {
		return nil, err
	}
	x.config.addHeaders(request)
	// A redirect would take the key, and the conversation, to an address that nobody chose.
	client := http.Client{Transport: x.config.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, connectionError(err)
	}
	if x.accepted = response.StatusCode == http.StatusOK; x.accepted {
		return response, nil
	}
	defer response.Body.Close()
	if target, err := response.Location(); err == nil {
		target.RawQuery = ""
		return nil, &Error{kind: ErrWrongAddress, Status: response.StatusCode, Message: "it redirects to " + BaseURL(target.String())}
	}
	refusal, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody))
	return nil, serverError(response.StatusCode, response.Header, []byte(x.config.hideKey(string(refusal))))
}

// fetch decodes a reply that is one JSON document.
func fetch[Document any](ctx context.Context, x *exchange, address string) (document Document, err error) {
	response, err := x.send(ctx, address)
	if err != nil {
		return document, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(io.LimitReader(response.Body, maxDocument)).Decode(&document)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); err != nil && (!ok || mismatch.Field == "") {
		return document, x.notAnAPI("the JSON that was expected")
	}
	return document, nil // with whichever fields had the expected type
}

func (c Config) addHeaders(request *http.Request) {
	request.Header.Set("Content-Type", "application/json")
	if c.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+c.APIKey)
	}
	if c.Vendor == Anthropic && request.Method == http.MethodGet { // its list of models is not part of its OpenAI layer
		request.Header.Del("Authorization")
		request.Header.Set("X-Api-Key", c.APIKey)
		request.Header.Set("Anthropic-Version", "2023-06-01")
	}
	for name, value := range c.Headers {
		request.Header.Set(name, value)
	}
}

// hideKey is for servers that quote the key they refuse. Some take theirs in a header of their own.
func (c Config) hideKey(text string) string {
	for _, key := range append([]string{c.APIKey}, slices.Collect(maps.Values(c.Headers))...) {
		if key = strings.TrimPrefix(key, "Bearer "); len(key) >= 8 {
			text = strings.ReplaceAll(text, key, "[key]")
		}
	}
	return text
}

func (c Config) withoutKey(err error) error {
	if failure, ok := errors.AsType[*Error](err); ok {
		failure.Message = c.hideKey(failure.Message)
	}
	return err
}

func connectionError(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	// net/http does not export its errors for a kept connection that the server has dropped.
	dropped := slices.ContainsFunc([]string{"server closed idle connection", "GOAWAY", "stream error:", "connection lost"}, func(phrase string) bool {
		return strings.Contains(err.Error(), phrase)
	})
	if _, network := errors.AsType[net.Error](err); network || dropped || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return &Error{kind: ErrUnreachable, Message: err.Error(), retryable: true}
	}
	return err
}
