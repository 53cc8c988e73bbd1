package files

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/cloud"
	"osagent/backend/internal/reader"
	"osagent/backend/internal/reader/view"
	"osagent/backend/internal/report"
	"osagent/backend/internal/tables"
	"osagent/backend/internal/textfile"
	"osagent/backend/tools/internal/document"
	"osagent/internal/prose"
)

type readInput struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitempty" jsonschema:"first line"`
	Limit  int    `json:"limit,omitempty"`
}

func readTool(files FS, budget int, options reader.Options) agent.Tool {
	return agent.NewTool(agent.Definition[readInput]{
		Name:        "read_file",
		Description: "Read a file or document, view an image or list a folder.",
		About:       agent.About{Group: "Files", Risk: agent.ReadOnly, Summary: "Read a text file or a document, look at an image, or list a folder."},
		Effects: func(in readInput) agent.Effects {
			name, _ := view.Split(in.Path)
			return document.ReadEffects(files, name)
		},
		Run: func(ctx context.Context, in readInput, _ io.Writer) agent.Result {
			if in.Offset < 0 || in.Limit < 0 {
				return agent.Fail("offset and limit cannot be negative")
			}
			request := view.Request{Offset: in.Offset, Limit: in.Limit, MaxBytes: budget}
			request.Name, request.Part = view.Split(in.Path)
			file, err := files.Open(request.Name)
			if err != nil {
				return agent.Fail(err.Error())
			}
			defer file.Close()
			info, err := file.Stat()
			if err != nil {
				return agent.Fail(err.Error())
			}
			var content pages
			if info.IsDir() {
				content, err = listing(file)
			} else if result, shown := showDocument(ctx, file, info.Size(), request, options); shown {
				return result
			} else {
				content, err = contents(file, request.Name)
			}
			if err != nil {
				return agent.Fail(err.Error())
			}
			return content.page(in, budget)
		},
	})
}

// showDocument leaves a file that can be edited to be shown as it is written,
// unless it is a web page that is too long for that and has text to show instead.
func showDocument(ctx context.Context, file *os.File, size int64, request view.Request, options reader.Options) (result agent.Result, shown bool) {
	switch reader.KindOf(file, request.Name) {
	case "", reader.Text, reader.Markdown, reader.CSV:
		return result, false
	case reader.HTML:
		if request.Part == view.Source || request.Part == "" && (size <= int64(request.MaxBytes) || request.Offset > 0) {
			return result, false
		}
		request.Part = view.Text
		page, err := view.Show(ctx, file, request, options)
		page.Text += fmt.Sprintf("\n[This is the page's text. For its HTML, use path=%q.]", request.Name+"#"+view.Source)
		return view.Result(page, err), request.Offset > 0 || err == nil && page.Summary != view.Empty
	}
	return view.Result(view.Show(ctx, file, request, options)), true
}

// pages is a file's text or a folder's listing.
type pages struct {
	total int
	// from yields the lines, with their ends, starting at a number.
	from func(first int, yield func(string) bool)
	// unit is what a line stands for.
	unit string
	// note is always added, and instead only when the budget cuts the lines asked for.
	note, instead string
}

func contents(file *os.File, name string) (pages, error) {
	doc, err := document.Decode(file, name)
	content := textPages(strings.ToValidUTF8(doc.Format.Unix(doc.Text), "\uFFFD"))
	if doc.Format.Encoding == textfile.Windows1252 {
		content.note = "[Not UTF-8; read as Windows-1252.]"
	}
	if reader.KindOf(file, name) == reader.CSV {
		content.note = strings.TrimSpace(content.note + "\n" + tables.Hint(name, ""))
	}
	return content, err
}

func textPages(text string) pages {
	content := pages{unit: "line", instead: "Better than reading it all: search_files to find text, edit_file with replace_all or bash to change it."}
	if text != "" {
		content.total = strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	}
	content.from = func(first int, yield func(string) bool) {
		for line := range strings.Lines(text) {
			if first--; first <= 0 && !yield(line) {
				return
			}
		}
	}
	return content
}

// listing looks up sizes only for the entries that are shown.
func listing(folder *os.File) (pages, error) {
	entries, err := folder.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	from := func(first int, yield func(string) bool) {
		for i := first - 1; i < len(entries); i++ {
			line := describeEntry(entries[i])
			if i < len(entries)-1 {
				line += "\n"
			}
			if !yield(line) {
				return
			}
		}
	}
	return pages{total: len(entries), from: from, unit: "item", instead: "Better than listing it all: find_files, or move_files with globs."}, err
}

func describeEntry(entry fs.DirEntry) string {
	name := strings.ToValidUTF8(report.Name(entry.Name()), "\uFFFD")
	if entry.IsDir() {
		return name + "/"
	}
	switch info, err := entry.Info(); {
	case err != nil:
		return name
	case info.Mode()&fs.ModeSymlink != 0:
		return name + "\tlink"
	case cloud.Holds(info):
		return name + "\tin the cloud"
	case info.Size() == 0: // empty, or not a thing that has a size
		return name
	default:
		return name + "\t" + prose.Size(info.Size())
	}
}

// page returns the lines asked for, as many as fit, and says how to get the rest.
func (p pages) page(in readInput, budget int) agent.Result {
	if p.total == 0 {
		return agent.Result{Content: "[Empty.]", Display: agent.Display{Summary: "empty"}}
	}
	first := max(in.Offset, 1)
	if first > p.total {
		return agent.Fail(fmt.Sprintf("offset %d is past the end; %s has %s", first, in.Path, prose.Count(p.total, p.unit)))
	}
	var shown strings.Builder
	last, instead := first-1, ""
	p.from(first, func(line string) bool {
		if shown.Len() > 0 && shown.Len()+len(line) > budget {
			if shown.Len() <= budget { // else the cut line has its own advice
				instead = "[" + p.instead + "]\n"
			}
			return false
		}
		if last++; len(line) > budget {
			line = fmt.Sprintf("%s\n[Line %d is cut: it has %d bytes. Use bash for the rest.]\n", strings.ToValidUTF8(line[:budget], ""), last, len(line))
		}
		shown.WriteString(line)
		return last+1-first != in.Limit
	})
	summary := prose.Count(p.total, p.unit)
	if first > 1 || last < p.total {
		summary = fmt.Sprintf("%ss %d–%d of %d", p.unit, first, last, p.total)
	}
	content := shown.String()
	if last < p.total {
		content += instead + fmt.Sprintf("[%ss %d-%d of %d. Continue with offset=%d.]", strings.ToUpper(p.unit[:1])+p.unit[1:], first, last, p.total, last+1)
	}
	if p.note != "" {
		content = strings.TrimSuffix(content, "\n") + "\n" + p.note
	}
	return agent.Result{Content: content, Display: agent.Display{Summary: summary, Text: content}}
}
