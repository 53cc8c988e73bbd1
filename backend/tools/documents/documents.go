// Package documents holds the tools that read documents and images, and the one that runs SQL over a table.
package documents

import (
	"cmp"
	"context"
	"io"
	"os"

	"osagent/backend/agent"
	"osagent/backend/internal/picture"
	"osagent/backend/internal/reader"
	"osagent/backend/internal/reader/view"
	"osagent/backend/internal/report"
)

// FS is the file system as the model may use it. Names are as the model wrote them.
type FS interface {
	// Resolve returns the full path that a name leads to.
	Resolve(name string) (string, error)
	Open(name string) (*os.File, error)
}

// Options tunes the tools. The zero value is usable.
type Options struct {
	// MaxOutput is how many bytes one call gives the model. The default is 16,000.
	MaxOutput int
	// MaxDocumentBytes is the size of the largest file that is read. The default is 200 MB.
	MaxDocumentBytes int64
	// CacheDir keeps the compiled PDF engine, which otherwise takes each process seconds to
	// start. That is a program, so the model must not be able to write there.
	CacheDir string
}

func (o Options) reading() reader.Options {
	return reader.Options{MaxBytes: o.MaxDocumentBytes, CacheDir: o.CacheDir}
}

type documentInput struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitempty" jsonschema:"first page or slide; in other files, first line"`
	Limit  int    `json:"limit,omitempty" jsonschema:"how many of them"`
}

type imageInput struct {
	Path string `json:"path"`
}

// New returns read_document and read_image, for an agent that is not given read_file, which does the work of both.
func New(files FS, options Options) []agent.Tool {
	budget := report.Budget(options.MaxOutput)
	return []agent.Tool{
		agent.NewTool(agent.Definition[documentInput]{
			Name:        "read_document",
			Description: "Read a PDF, DOCX, XLSX, PPTX, CSV or HTML file, with its headings and tables.",
			Keywords:    "word excel powerpoint spreadsheet slides page text",
			About:       agent.About{Group: "Files", Risk: agent.ReadOnly, Summary: "Read a PDF, an Office file or a table."},
			Effects: func(in documentInput) agent.Effects {
				name, _ := view.Split(in.Path)
				return reads(files, name)
			},
			Run: func(ctx context.Context, in documentInput, _ io.Writer) agent.Result {
				request := view.Request{Offset: in.Offset, Limit: in.Limit, MaxBytes: budget}
				request.Name, request.Part = view.Split(in.Path)
				return withFile(files, request.Name, func(file *os.File) agent.Result {
					return view.Result(view.Show(ctx, file, request, options.reading()))
				})
			},
		}),
		agent.NewTool(agent.Definition[imageInput]{
			Name:        "read_image",
			Description: "View an image.",
			Keywords:    "photo picture screenshot look see",
			About:       agent.About{Group: "Files", Risk: agent.ReadOnly, Summary: "Look at an image."},
			Effects:     func(in imageInput) agent.Effects { return reads(files, in.Path) },
			Run: func(ctx context.Context, in imageInput, _ io.Writer) agent.Result {
				return withFile(files, in.Path, func(file *os.File) agent.Result {
					if !picture.Is(file) {
						return agent.Fail(in.Path + " is not an image; read_document reads other files")
					}
					return view.Result(view.Show(ctx, file, view.Request{Name: in.Path}, options.reading()))
				})
			},
		}),
	}
}

func reads(files FS, name string) agent.Effects {
	path, _ := files.Resolve(name)
	return agent.Effects{Risk: agent.ReadOnly, Reads: []string{cmp.Or(path, name)}}
}

func withFile(files FS, name string, work func(*os.File) agent.Result) agent.Result {
	file, err := files.Open(name)
	if err != nil {
		return agent.Fail(err.Error())
	}
	defer file.Close()
	return work(file)
}
