package search

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"osagent/backend/internal/report"
	"osagent/backend/internal/textfile"
	"osagent/backend/tools/internal/linematch"
	"osagent/backend/tools/internal/walk"
)

const (
	chunkBytes = 64 << 10
	// maxHeldBytes limits what must be in memory at once: a line, or a whole file in UTF-16 or UTF-32.
	maxHeldBytes = 64 << 20
)

// scanner searches one file after another, with the same buffers.
type scanner struct {
	matcher *linematch.Matcher
	limit   int
	// compose is set if the pattern has accents, which a file may hold as separate marks.
	compose bool
	buffer  []byte
	// lines are the last file's first matches, and total counts them all.
	lines []string
	total int
}

// scan reads a file in chunks of whole lines, so that its size does not matter.
func (s *scanner) scan(ctx context.Context, root walk.Root, entry walk.Entry) error {
	s.lines, s.total = nil, 0
	file, err := root.Open(entry)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if s.buffer == nil {
		s.buffer = make([]byte, chunkBytes)
	}
	held, ended, err := fill(file, s.buffer[:0])
	if err != nil {
		return err
	}
	wide, err := textfile.Sniff(held)
	if !wide {
		held = bytes.TrimPrefix(held, []byte("\uFEFF"))
	}
	for linesBefore := 0; err == nil && ctx.Err() == nil; {
		whole := len(held)
		if !ended {
			whole = wholeLines(held, wide)
		}
		s.match(held[:whole], wide, linesBefore, root, entry)
		if ended {
			break
		}
		linesBefore += countLines(held[:whole])
		if held = held[:copy(held, held[whole:])]; len(held) > maxHeldBytes {
			return walk.ErrTooLarge
		}
		held, ended, err = fill(file, slices.Grow(held, max(len(held), 1)))
	}
	return err
}

func fill(file io.Reader, buffer []byte) (filled []byte, ended bool, err error) {
	n, err := io.ReadFull(file, buffer[len(buffer):cap(buffer)])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		ended, err = true, nil
	}
	return buffer[:len(buffer)+n], ended, err
}

func wholeLines(held []byte, wide bool) int {
	if wide {
		return 0
	}
	return bytes.LastIndexByte(held, '\n') + 1
}

func countLines(chunk []byte) int { return bytes.Count(chunk, []byte{'\n'}) }

func (s *scanner) match(chunk []byte, wide bool, linesBefore int, root walk.Root, entry walk.Entry) {
	if len(chunk) == 0 || !wide && !s.matcher.Possible(chunk) {
		return
	}
	if wide || bytes.IndexByte(chunk, '\r') >= 0 || !utf8.Valid(chunk) {
		text, format := textfile.DecodeAny(chunk)
		chunk = []byte(format.Unix(text))
	}
	if s.compose {
		chunk = norm.NFC.Bytes(chunk)
	}
	for line := range s.matcher.Lines(chunk) {
		if s.total++; s.total <= s.limit {
			s.lines = append(s.lines, fmt.Sprintf("%s:%d: %s", report.Name(root.Name(entry.Path)), linesBefore+line.Number, line.Excerpt(excerptWidth)))
		}
	}
}
