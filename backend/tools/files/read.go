package files

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/textfile"
)

type readInput struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitempty" jsonschema:"first line"`
	Limit  int    `json:"limit,omitempty" jsonschema:"number of lines"`
}

func readTool(fs FS, maxOutput int) agent.Tool {
	return agent.NewTool(agent.Definition[readInput]{
		Name:        "read_file",
		Description: "Read a text file or list a folder.",
		Effects:     func(in readInput) agent.Effects { return readEffects(fs, in.Path) },
		Run: func(_ context.Context, in readInput, _ io.Writer) agent.Result {
			if in.Offset < 0 || in.Limit < 0 {
				return agent.Fail("offset and limit cannot be negative")
			}
			text, note, err := contents(fs, in.Path)
			if err != nil {
				return agent.Fail(err.Error())
			}
			return page(text, note, in, maxOutput)
		},
	})
}

// contents returns a file's text or a folder's listing, and anything the model should know about it.
func contents(fs FS, name string) (text, note string, err error) {
	file, err := fs.Open(name)
	if err != nil {
		return "", "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		text, err = listing(file)
		return text, "", err
	}
	doc, err := decode(file, name)
	if doc.format.Encoding == textfile.Windows1252 {
		note = "[Not UTF-8; read as Windows-1252.]"
	}
	return strings.ToValidUTF8(doc.format.Unix(doc.text), "\uFFFD"), note, err
}

func listing(folder *os.File) (string, error) {
	entries, err := folder.ReadDir(-1)
	names := make([]string, len(entries))
	for i, entry := range entries {
		if names[i] = entry.Name(); entry.IsDir() {
			names[i] += "/"
		}
	}
	slices.Sort(names)
	return strings.Join(names, "\n"), err
}

// page returns the lines asked for, as many as fit, and says how to get the rest.
func page(text, note string, in readInput, maxOutput int) agent.Result {
	if text == "" {
		return agent.Result{Content: "[Empty.]", Display: agent.Display{Summary: "empty"}}
	}
	total := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	first := max(in.Offset, 1)
	if first > total {
		return agent.Fail(fmt.Sprintf("offset %d is past the end; %s has %s", first, in.Path, count(total, "line")))
	}
	var shown strings.Builder
	last := 0
	for line := range strings.Lines(text) {
		if last+1 >= first {
			if in.Limit > 0 && last+1-first >= in.Limit || shown.Len() > 0 && shown.Len()+len(line) > maxOutput {
				break
			}
			if len(line) > maxOutput {
				line = fmt.Sprintf("%s\n[Line %d is cut: it has %d bytes. Use bash for the rest.]\n", strings.ToValidUTF8(line[:maxOutput], ""), last+1, len(line))
			}
			shown.WriteString(line)
		}
		last++
	}
	summary := count(total, "line")
	if first > 1 || last < total {
		summary = fmt.Sprintf("lines %d–%d of %d", first, last, total)
	}
	content := shown.String()
	if last < total {
		content += fmt.Sprintf("[Lines %d-%d of %d. Continue with offset=%d.]", first, last, total, last+1)
	}
	if note != "" {
		content = strings.TrimSuffix(content, "\n") + "\n" + note
	}
	return agent.Result{Content: content, Display: agent.Display{Summary: summary, Text: content}}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
