// Package words says things alike in the terminal chat and in the subcommands.
package words

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"osagent/internal/tilde"

	"github.com/dustin/go-humanize"
)

// Count puts a number before a noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Number has commas between the thousands.
func Number(n int) string { return humanize.Comma(int64(n)) }

// Duration is as exact as is worth reading.
func Duration(took time.Duration) string {
	switch {
	case took < time.Second:
		return fmt.Sprintf("%d ms", took.Milliseconds())
	case took < time.Minute:
		return fmt.Sprintf("%.1f s", took.Seconds())
	}
	return fmt.Sprintf("%d min %d s", int(took.Minutes()), int(took.Seconds())%60)
}

// Ago words a time in the past.
func Ago(then time.Time) string {
	if time.Since(then) < time.Minute {
		return "just now"
	}
	return humanize.Time(then)
}

// onOff words a switch.
func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// Dotted joins the parts that are not empty.
func Dotted(parts ...string) (text string) {
	for _, part := range parts {
		if text != "" && part != "" {
			text += " · "
		}
		text += part
	}
	return text
}

// Tilde shortens a path in the home folder.
func Tilde(path string) string {
	home, _ := os.UserHomeDir()
	if relative, err := filepath.Rel(home, path); err == nil && filepath.IsLocal(relative) {
		return filepath.Join("~", relative)
	}
	return path
}

// Folder is the one from which paths are told.
type Folder string

// Short returns a path from the folder, if it is inside that.
func (f Folder) Short(path string) string {
	if relative, err := filepath.Rel(string(f), path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return strings.ReplaceAll(path, "\n", `\n`)
}

// Resolve returns the full path for one that is full already, or starts at ~ or at the folder.
func (f Folder) Resolve(path string) string {
	if tilde.Leads(path) {
		home, _ := os.UserHomeDir()
		return filepath.Clean(tilde.Expand(path, home))
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(string(f), path)
}

// Path takes a file's name as it is typed or dropped, and returns its full path if it is there.
func Path(typed string) string {
	home, _ := os.UserHomeDir()
	for _, path := range []string{typed, strings.Trim(typed, `"'`), strings.ReplaceAll(typed, `\ `, " ")} {
		path = tilde.Expand(path, home)
		if full, err := filepath.Abs(path); err == nil && path != "" {
			if _, err := os.Stat(full); err == nil {
				return full
			}
		}
	}
	return typed
}
