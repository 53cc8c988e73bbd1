package program

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// MostOutput is the bytes that a program may print.
const MostOutput = 16 << 20

// ErrTooMuch means that it printed more.
var ErrTooMuch = errors.New("printed more than 16 MB")

// Capture keeps what is written to it, up to MostOutput, and then calls Full with ErrTooMuch.
type Capture struct {
	Full func(error)
	// Live, if set, is given all that is kept.
	Live io.Writer
	text strings.Builder
}

func (c *Capture) Write(data []byte) (int, error) {
	kept := data[:min(len(data), MostOutput-c.text.Len())]
	if c.text.Write(kept); c.Live != nil && len(kept) > 0 {
		_, _ = c.Live.Write(kept) // the result does not depend on who watches
	}
	if len(kept) < len(data) {
		c.Full(ErrTooMuch)
	}
	return len(data), nil
}

// readFrom reads a pipe to its end or its deadline. A read after the deadline fails even if there is
// something to read, and that may be a hook's refusal.
func (c *Capture) readFrom(pipe *os.File) {
	if _, err := io.Copy(c, pipe); errors.Is(err, os.ErrDeadlineExceeded) {
		_, _ = c.Write(leftover(pipe))
	}
}

func (c *Capture) String() string { return c.text.String() }

// Clean makes printed bytes into text, without a byte-order mark or the last line's end.
func Clean(printed string) string {
	printed = strings.ReplaceAll(strings.TrimPrefix(printed, "\uFEFF"), "\x00", "\uFFFD")
	return strings.TrimRight(strings.ToValidUTF8(printed, "\uFFFD"), "\r\n")
}

// Fit returns printed text or, if that is over room bytes, its start and its end. The whole is then saved in dir, if there is one.
func Fit(printed string, room int, dir string) string {
	if len(printed) <= room {
		return Clean(printed)
	}
	where := ""
	if dir != "" && os.MkdirAll(dir, 0o700) == nil {
		if file, err := os.CreateTemp(dir, "*.txt"); err == nil {
			if _, err = file.WriteString(printed); errors.Join(err, file.Close()) == nil {
				where = " in " + file.Name()
			}
		}
	}
	start, end := printed[:room/2], printed[len(printed)-room/2:]
	// Half a line could be misread as a whole one.
	if at := strings.LastIndexByte(start, '\n'); at > room/4 {
		start = start[:at]
	}
	if at := strings.IndexByte(end, '\n'); at < room/4 {
		end = end[at+1:]
	}
	return fmt.Sprintf("%s\n[… cut: %d bytes in all%s …]\n%s", Clean(start), len(printed), where, Clean(end))
}
