// Package piped makes a message of a prompt and of what a pipe gave.
package piped

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"osagent/backend/internal/textfile"
	"osagent/backend/protocol"
	"osagent/internal/prose"
)

// sniffed is how much is read to tell text from the rest.
const sniffed = 8192

// Message puts text of up to room bytes in the message itself. Anything else is saved by
// attach, and of long text the message shows the start and the end. Without a prompt, the text is the prompt.
func Message(prompt string, input io.Reader, room int, attach func(name string, content io.Reader) (string, error)) (protocol.Message, error) {
	start, err := io.ReadAll(io.LimitReader(input, int64(max(room, sniffed))+1))
	if err != nil {
		return protocol.Message{}, fmt.Errorf("cannot read standard input: %w", err)
	}
	text, format, notText := textfile.Decode(start)
	switch text = tidy(text); {
	case notText == nil && len(start) <= room && (text == "" || prompt == ""):
		return protocol.Message{Text: prompt + text}, nil
	case notText == nil && len(start) <= room:
		return protocol.Message{Text: fenced(text) + prompt}, nil
	}
	name := "input.txt"
	if notText != nil {
		name = "input" + extensions[http.DetectContentType(start)]
	}
	path, err := attach(name, io.MultiReader(bytes.NewReader(start), input))
	if err != nil || notText != nil {
		return protocol.Message{Text: prompt, Attachments: []string{path}}, err
	}
	end, size, err := readEnd(path, room*2/3)
	if bom, _ := format.Encode(""); len(bom) > 0 {
		end = append(bom, end...)
	}
	last, _ := textfile.DecodeAny(end)
	first := text[:min(len(text), room/3)]
	excerpt := fmt.Sprintf("%s\n[… The whole input, %s, is in the attached file. …]\n%s", wholeLines(first, true), prose.Size(size), wholeLines(tidy(last), false))
	return protocol.Message{Text: strings.TrimSpace(fenced(excerpt) + prompt), Attachments: []string{path}}, err
}

var extensions = map[string]string{
	"image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif", "image/webp": ".webp",
	"application/pdf": ".pdf", "application/zip": ".zip", "application/x-gzip": ".gz",
}

func tidy(text string) string {
	return strings.TrimRight(strings.TrimLeft(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), " \t\n")
}

// fenced uses more backticks than text has in a row, so that the text cannot end the block.
func fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + "\n" + text + "\n" + fence + "\n"
}

// wholeLines drops the line that was cut, at the end or else at the start, unless it is the only one.
func wholeLines(text string, cutAtEnd bool) string {
	if at := strings.LastIndexByte(text, '\n'); cutAtEnd && at > 0 {
		text = text[:at]
	} else if _, rest, found := strings.Cut(text, "\n"); !cutAtEnd && found {
		text = rest
	}
	return strings.ToValidUTF8(text, "")
}

// readEnd starts at a multiple of four, where a wide encoding's characters do.
func readEnd(path string, most int) (end []byte, size int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	if size, err = file.Seek(0, io.SeekEnd); err != nil {
		return nil, 0, err
	}
	from := max(size-int64(most), 0) &^ 3
	end = make([]byte, size-from)
	if _, err = file.ReadAt(end, from); errors.Is(err, io.EOF) {
		err = nil
	}
	return end, size, err
}
