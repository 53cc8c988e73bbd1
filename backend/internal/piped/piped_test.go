package piped

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"osagent/internal/testenv"
)

func TestWhatAPipeGives(t *testing.T) {
	wide := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	long := "größe\r\n" + strings.Repeat("middle line\r\n", 2000) + "ende ü\r\n"
	for _, c := range []struct{ input, starts, ends, attached string }{
		{"", "why", "why", ""},
		{wide("größe\r\n"), "```\ngröße\n```\n", "why", ""},
		{"caf\xe9\n", "```\ncafé\n", "why", ""},
		{long, "```\ngröße\n", "\nende ü\n```\nwhy", "input.txt"},
		{wide(long), "```\ngröße\n", "\nende ü\n```\nwhy", "input.txt"},
		{"\x89PNG\r\n\x1a\n\x00\x00\x00\x0dIHDR\x00\x00", "why", "why", "input.png"},
	} {
		folder := t.TempDir()
		message, err := Message("why", strings.NewReader(c.input), 600, func(name string, content io.Reader) (string, error) {
			data, _ := io.ReadAll(content)
			return filepath.Join(folder, name), os.WriteFile(filepath.Join(folder, name), data, 0o600)
		})
		testenv.Must(t, err)
		if !strings.HasPrefix(message.Text, c.starts) || !strings.HasSuffix(message.Text, c.ends) || len(message.Text) > 700 || len(message.Attachments) != min(len(c.attached), 1) {
			t.Errorf("%.20q gave %+v", c.input, message)
		}
		if c.attached != "" && testenv.Read(t, filepath.Join(folder, c.attached)) != c.input {
			t.Errorf("%.20q was not attached whole", c.input)
		}
	}
}
