package bot

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"osagent/backend/internal/netguard"
)

const (
	// patience covers a long poll.
	patience = time.Minute
	// FilePatience is for one file, either way.
	FilePatience = 5 * time.Minute
	// MaxReply is several times a hundred of the longest messages.
	MaxReply = 16 << 20
)

// Access is the way to one bot. No error that its methods return holds the token.
type Access struct {
	Server, Token string
	// Second is the unit of every wait between requests. Tests shorten it.
	Second time.Duration
}

// Redact takes the token out of text, also where only its secret part is there.
func (a Access) Redact(text string) string {
	for _, secret := range []string{a.Token, a.Token[strings.LastIndexAny(a.Token, ":.")+1:]} {
		if len(secret) >= 8 {
			text = strings.ReplaceAll(text, secret, "[token]")
		}
	}
	return text
}

// Unreachable words a failure of the network without the request's address.
func (a Access) Unreachable(err error) error {
	if wrapped, hasAddress := errors.AsType[*url.Error](err); hasAddress {
		err = wrapped.Err
	}
	return fmt.Errorf("the connection failed: %.200s", a.Redact(err.Error()))
}

// Client follows no redirect, which could take the token elsewhere.
func Client() *http.Client {
	return &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// Body is a request's. The zero value is none.
type Body struct {
	kind string
	data []byte
}

// JSON is for a value that cannot fail to be encoded.
func JSON[Value any](value Value) Body {
	data, _ := json.Marshal(value)
	return Body{"application/json", data}
}

// Text returns it as it is sent.
func (b Body) Text() string { return string(b.data) }

// Form has one field and one file.
func Form(field, value, fileField string, file Upload) Body {
	var data bytes.Buffer // which no write fails on
	form := multipart.NewWriter(&data)
	_ = form.WriteField(field, value)
	part, _ := form.CreateFormFile(fileField, file.Name)
	_, _ = part.Write(file.Content)
	_ = form.Close()
	return Body{form.FormDataContentType(), data.Bytes()}
}

// Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Number returns a header's, or 0.
func (r Reply) Number(header string) float64 {
	number, _ := strconv.ParseFloat(r.Header.Get(header), 64)
	return number
}

// Do makes a request of the server. Header may be nil.
func (a Access) Do(ctx context.Context, method, path string, header http.Header, body Body) (Reply, error) {
	limit := patience
	if strings.HasPrefix(body.kind, "multipart/") {
		limit = FilePatience
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, a.Server+path, bytes.NewReader(body.data))
	if err != nil {
		return Reply{}, a.Unreachable(err)
	}
	if header != nil {
		request.Header = header
	}
	if body.kind != "" {
		request.Header.Set("Content-Type", body.kind)
	}
	response, err := Client().Do(request)
	if err != nil {
		return Reply{}, a.Unreachable(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, MaxReply))
	if err != nil {
		return Reply{}, a.Unreachable(err)
	}
	return Reply{response.StatusCode, response.Header, data}, nil
}

// Download opens an address that the service gave. On this computer or its network, only the server itself is reached.
func (a Access) Download(ctx context.Context, address string) (io.ReadCloser, error) {
	server, err := netguard.Parse(a.Server)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, a.Unreachable(err)
	}
	client := http.Client{Transport: netguard.Leave{Local: []string{netguard.Endpoint(server)}}, CheckRedirect: func(next *http.Request, before []*http.Request) error {
		if next.Header.Del("Referer"); len(before) > 5 { // the address may hold the token
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return nil, a.Unreachable(err)
	} else if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, Fault{Status: response.StatusCode, Text: fmt.Sprintf("the service answered %d", response.StatusCode)}
	}
	return response.Body, nil
}
