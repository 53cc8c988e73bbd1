package model

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// exchange is one HTTP request, placed under go-openai to keep what the library
// loses: our message fields, error bodies and headers, and errors inside a stream.
type exchange struct {
	config ChatConfig
	// messages is nil for a request that is not a chat completion.
	messages []wireMessage
	onBytes  func()
}

const (
	maxErrorBody  = 64 << 10
	maxStreamLine = 16 << 20
)

func (x *exchange) Do(request *http.Request) (*http.Response, error) {
	if x.messages != nil {
		if err := x.addMessages(request); err != nil {
			return nil, err
		}
	}
	response, err := (&http.Client{Transport: x.config.Transport}).Do(request)
	if err != nil {
		return nil, connectionError(err)
	}
	isStream := strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream")
	if response.StatusCode == http.StatusOK && (x.messages == nil || isStream) {
		if isStream {
			response.Body = newDataLines(response.Body, x.onBytes)
		}
		return response, nil
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return nil, &Error{Message: x.config.URL + " did not answer with a stream; check that it is an OpenAI-compatible base URL, which usually ends in /v1"}
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody))
	if len(x.config.APIKey) >= 8 { // some servers quote the key they refuse
		body = bytes.ReplaceAll(body, []byte(x.config.APIKey), []byte("[key]"))
	}
	return nil, serverError(response.StatusCode, response.Header, body)
}

func (x *exchange) addMessages(request *http.Request) error {
	var fields map[string]json.RawMessage
	if err := json.NewDecoder(request.Body).Decode(&fields); err != nil {
		return err
	}
	if delete(fields, "messages"); x.config.Progress {
		fields["return_progress"] = json.RawMessage("true")
	}
	others, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	// Spliced rather than nested, so that a long history is encoded only once.
	body := bytes.NewBuffer(bytes.TrimSuffix(others, []byte("}")))
	body.WriteString(`,"messages":`)
	if err := json.NewEncoder(body).Encode(x.messages); err != nil {
		return err
	}
	body.WriteByte('}')
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body.Bytes())), nil }
	request.ContentLength = int64(body.Len())
	request.Body, err = request.GetBody()
	return err
}

func connectionError(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if _, network := errors.AsType[net.Error](err); network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return &Error{kind: ErrUnreachable, Message: err.Error(), retryable: true}
	}
	return err
}

// dataLines passes on only a stream's "data:" lines, and turns one that holds an
// error into a read error.
type dataLines struct {
	io.Closer
	scanner *bufio.Scanner
	onBytes func()
	pending []byte
}

func newDataLines(body io.ReadCloser, onBytes func()) *dataLines {
	scanner := bufio.NewScanner(body)
	scanner.Buffer(nil, maxStreamLine)
	return &dataLines{Closer: body, scanner: scanner, onBytes: onBytes}
}

func (d *dataLines) Read(buffer []byte) (int, error) {
	for len(d.pending) == 0 {
		if !d.scanner.Scan() {
			if err := d.scanner.Err(); err != nil {
				return 0, cutError(err.Error())
			}
			return 0, io.EOF
		}
		d.onBytes()
		payload, isData := bytes.CutPrefix(d.scanner.Bytes(), []byte("data:"))
		if payload = bytes.TrimSpace(payload); !isData || len(payload) == 0 {
			continue
		}
		if holdsError(payload) {
			return 0, serverError(0, nil, payload)
		}
		d.pending = fmt.Appendf(nil, "data: %s\n", payload)
	}
	n := copy(buffer, d.pending)
	d.pending = d.pending[n:]
	return n, nil
}

func holdsError(payload []byte) bool {
	if !bytes.Contains(payload, []byte(`"error"`)) {
		return false
	}
	var chunk struct {
		Error json.RawMessage `json:"error"`
	}
	return json.Unmarshal(payload, &chunk) == nil && present(chunk.Error)
}

func present(value json.RawMessage) bool { return len(value) > 0 && string(value) != "null" }
