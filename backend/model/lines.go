package model

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

const maxStreamLine = 16 << 20

// lines reads a stream that has one JSON value on each line that starts with prefix.
type lines struct {
	scanner *bufio.Scanner
	prefix  []byte
	onBytes func()
}

func newLines(body io.Reader, prefix string, onBytes func()) lines {
	scanner := bufio.NewScanner(body)
	scanner.Buffer(nil, maxStreamLine)
	return lines{scanner: scanner, prefix: []byte(prefix), onBytes: onBytes}
}

// next returns a value, or the error that it holds.
func (l lines) next() ([]byte, error) {
	for l.scanner.Scan() {
		l.onBytes()
		payload, isData := bytes.CutPrefix(l.scanner.Bytes(), l.prefix)
		if payload = bytes.TrimSpace(payload); !isData || len(payload) == 0 {
			continue
		}
		if holdsError(payload) {
			return nil, serverError(0, nil, payload)
		}
		return payload, nil
	}
	if err := l.scanner.Err(); err != nil {
		return nil, cutError(err.Error())
	}
	return nil, io.EOF
}

// dataLines is an event stream with nothing but its "data:" lines. One that holds an
// error is a read error.
type dataLines struct {
	io.Closer
	lines   lines
	pending []byte
}

func newDataLines(body io.ReadCloser, onBytes func()) *dataLines {
	return &dataLines{Closer: body, lines: newLines(body, "data:", onBytes)}
}

func (d *dataLines) Read(buffer []byte) (int, error) {
	if len(d.pending) == 0 {
		payload, err := d.lines.next()
		if err != nil {
			return 0, err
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
		Type  string          `json:"type"`
		Error json.RawMessage `json:"error"`
	}
	return json.Unmarshal(payload, &chunk) == nil && (present(chunk.Error) || chunk.Type == "error")
}

func present(value json.RawMessage) bool { return len(value) > 0 && string(value) != "null" }

func brokenChunk(payload []byte) error {
	return cutError("the server sent a broken chunk: " + shorten(string(payload)))
}
