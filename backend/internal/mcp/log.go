package mcp

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"osagent/internal/prose"
)

const (
	// A log that passes twice logKept is cut back to that.
	logKept     = 64 << 10
	longestLine = 2000
	hidden      = "(hidden)"
)

// logFile is a server's log, which all processes add to. One that cannot be written stops nothing.
type logFile struct {
	path    string
	mutex   sync.Mutex
	secrets []string
}

// hide keeps a secret, and the token in one such as "Bearer TOKEN", out of the log and of errors.
func (l *logFile) hide(secret string) {
	const shortest = 6 // or ordinary words would be hidden
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, part := range append(strings.Split(secret, "\n"), secret[strings.LastIndex(secret, " ")+1:]) {
		if len(part) >= shortest && !slices.Contains(l.secrets, part) {
			l.secrets = append(l.secrets, part)
		}
	}
}

func (l *logFile) redact(text string) string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, secret := range l.secrets {
		text = strings.ReplaceAll(text, secret, hidden)
	}
	return text
}

// note adds a line of our own.
func (l *logFile) note(text string) { l.add("[OSagent] " + text) }

// add returns the line as it was logged.
func (l *logFile) add(line string) string {
	line = prose.Clip(l.redact(strings.TrimRight(line, "\r\n")), longestLine)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	_ = os.MkdirAll(filepath.Dir(l.path), 0o700)
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return line
	}
	defer file.Close()
	_, _ = file.WriteString(time.Now().Format("2006-01-02 15:04:05 ") + line + "\n")
	if info, err := file.Stat(); err == nil && info.Size() > 2*logKept {
		_ = os.WriteFile(l.path, []byte(l.text()), 0o600)
	}
	return line
}

// copy logs a stream to its end, and returns the line that best explains a failure.
func (l *logFile) copy(stream io.Reader) (telling string) {
	lines, isError := bufio.NewReaderSize(stream, 32<<10), false
	for continued := false; ; {
		piece, more, err := lines.ReadLine()
		if err != nil {
			return telling
		}
		if !continued && len(bytes.TrimSpace(piece)) > 0 {
			line := l.add(string(piece))
			if names := strings.Contains(strings.ToLower(line), "error"); !strings.HasPrefix(line, " ") && (names || !isError) {
				telling, isError = line, names
			}
		}
		continued = more
	}
}

// text returns the whole lines among its last logKept bytes.
func (l *logFile) text() string {
	data, _ := os.ReadFile(l.path)
	if len(data) > logKept {
		_, data, _ = bytes.Cut(data[len(data)-logKept:], []byte("\n"))
	}
	return strings.ToValidUTF8(string(data), "\ufffd")
}
