package bash

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
)

const maxSavedBytes = 64 << 20

// capture keeps the start and the end of a command's output in memory. Once that
// leaves something out, the whole goes to a file.
type capture struct {
	limit      int
	dir        string
	head, tail []byte
	total      int
	lines      int
	file       *os.File
	saved      int
}

func (c *capture) Write(data []byte) (int, error) {
	if c.total <= c.limit && c.total+len(data) > c.limit {
		c.startFile()
	}
	c.total += len(data)
	c.lines += bytes.Count(data, []byte("\n"))
	c.save(data)
	room := min(c.limit/2-len(c.head), len(data))
	c.head, c.tail = append(c.head, data[:room]...), append(c.tail, data[room:]...)
	c.tail = c.tail[max(len(c.tail)-(c.limit-c.limit/2), 0):]
	return len(data), nil
}

// startFile may fail: the model then gets the start and the end alone.
func (c *capture) startFile() {
	if c.dir != "" && os.MkdirAll(c.dir, 0o700) == nil {
		c.file, _ = os.CreateTemp(c.dir, "*.txt")
		c.save(c.head)
		c.save(c.tail)
	}
}

func (c *capture) save(data []byte) {
	if c.file != nil && c.saved < maxSavedBytes {
		n, _ := c.file.Write(data[:min(len(data), maxSavedBytes-c.saved)])
		c.saved += n
	}
}

// finish returns the output as the model should read it.
func (c *capture) finish() string {
	if c.total <= c.limit {
		return clean(string(c.head) + string(c.tail))
	}
	note := fmt.Sprintf("[… cut: %d lines, %d bytes in all", c.lines, c.total)
	if c.file != nil && c.file.Close() == nil {
		if c.saved < c.total {
			note += fmt.Sprintf("; the first %d bytes are", c.saved)
		}
		note += " in " + c.file.Name()
	}
	// Half a line at either side of the cut could be misread as a whole one.
	head, tail := c.head, c.tail
	if end := bytes.LastIndexByte(head, '\n'); end > len(head)/2 {
		head = head[:end]
	}
	if start := bytes.IndexByte(tail, '\n'); start < len(tail)/2 {
		tail = tail[start+1:]
	}
	return clean(string(head)) + "\n" + note + " …]\n" + clean(string(tail))
}

var colourCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`) })

func clean(output string) string {
	if strings.Contains(output, "\x1b") {
		output = colourCodes().ReplaceAllString(output, "")
	}
	return strings.TrimRight(strings.ToValidUTF8(strings.ReplaceAll(output, "\x00", "\uFFFD"), "\uFFFD"), "\r\n")
}
