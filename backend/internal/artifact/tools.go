package artifact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/reader"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/tables"
	"osagent/backend/internal/writer"
	"osagent/backend/internal/writer/doc"
	"osagent/internal/prose"
)

// CreateTool is the tool that makes a document.
const CreateTool = "artifact_create"

// Studio has the tools that make documents and keep their revisions.
type Studio struct {
	Shelf   Shelf
	Disk    sandbox.FS
	Writer  writer.Writer
	Reading reader.Options
	// MaxOutput is how many bytes one call gives the model.
	MaxOutput int
}

// material is what goes into a document.
type material struct {
	Content  string      `json:"content,omitempty" jsonschema:"Markdown. In slides, each ## heading starts one"`
	Data     string      `json:"data,omitempty" jsonschema:"path of a CSV or XLSX file to take a table from; never retype its rows"`
	SQL      string      `json:"sql,omitempty" jsonschema:"a SELECT over data, whose table is data or a sheet's name"`
	Rows     [][]*string `json:"rows,omitempty" jsonschema:"a table that is in no file"`
	Chart    string      `json:"chart,omitempty" jsonschema:"bar, line, pie or scatter, to draw the table"`
	Totals   bool        `json:"totals,omitempty" jsonschema:"add a row of sums"`
	Formulas bool        `json:"formulas,omitempty" jsonschema:"cells that start with = are formulas; the header is row 1"`
	Decimal  string      `json:"decimal,omitempty" jsonschema:"only if a result asks"`
	Dates    string      `json:"dates,omitempty" jsonschema:"only if a result asks"`
	Header   int         `json:"header,omitempty" jsonschema:"only if a result asks"`
}

// rows takes a null for an empty cell.
func (m material) rows() [][]string {
	rows := make([][]string, len(m.Rows))
	for i, row := range m.Rows {
		for _, cell := range row {
			rows[i] = append(rows[i], *cmp.Or(cell, new("")))
		}
	}
	return rows
}

type createInput struct {
	Path string `json:"path" jsonschema:"the new file: .docx, .xlsx, .pptx, .pdf, or .png or .svg for a chart"`
	material
	Paper string `json:"paper,omitempty" jsonschema:"a4 or letter"`
}

type reviseInput struct {
	Path       string `json:"path"`
	Old        string `json:"old_str,omitempty"`
	New        string `json:"new_str,omitempty"`
	ReplaceAll bool   `json:"replace_all,omitempty"`
	Replace    string `json:"replace,omitempty" jsonschema:"the place that content replaces: a heading, 3, 3-5 or Sheet!B2"`
	After      string `json:"after,omitempty" jsonschema:"the place that content follows, or the sheet to add rows to"`
	Delete     string `json:"delete,omitempty" jsonschema:"a place"`
	material
}

type restoreInput struct {
	Path     string `json:"path"`
	Revision int    `json:"revision"`
}

// Tools returns the six.
func (s Studio) Tools() []agent.Tool {
	return append([]agent.Tool{
		agent.NewTool(agent.Definition[createInput]{
			Name:        CreateTool,
			Description: "Make a Word document, Excel spreadsheet, PowerPoint deck, PDF or chart, and hand it to the user.",
			Keywords:    "create write generate export convert new office word excel powerpoint docx xlsx pptx report letter memo invoice workbook presentation slides graph plot",
			About:       agent.About{Group: "Office documents", Risk: agent.Mutating, Summary: "Make a Word, Excel, PowerPoint or PDF file, or a chart."},
			Exclusive:   true,
			Effects:     func(in createInput) agent.Effects { return s.writes(in.Path, in.material, "") },
			Run: func(ctx context.Context, in createInput, _ io.Writer) agent.Result {
				return s.change(in.Path, func(t *tracked) (writer.Made, error) { return s.create(ctx, t, in) })
			},
		}),
		agent.NewTool(agent.Definition[reviseInput]{
			Name:        "artifact_revise",
			Description: "Change a DOCX, XLSX or PPTX file, or a PDF made here, keeping the rest of it. Use old_str and new_str, or delete, or content, which goes at the end unless replace or after is set.",
			Keywords:    "edit update modify fix append word excel powerpoint office document spreadsheet deck slide cell row paragraph",
			About:       agent.About{Group: "Office documents", Risk: agent.Mutating, Summary: "Change part of one, keeping the rest as it is."},
			Exclusive:   true,
			Effects: func(in reviseInput) agent.Effects {
				return s.writes(in.Path, in.material, in.intent())
			},
			Run: func(ctx context.Context, in reviseInput, _ io.Writer) agent.Result {
				return s.change(in.Path, func(t *tracked) (writer.Made, error) { return s.revise(ctx, t, in) })
			},
		}),
		agent.NewTool(agent.Definition[restoreInput]{
			Name:        "artifact_restore",
			Description: "Bring back an earlier revision of a document, as its newest.",
			Keywords:    "revert roll back version previous",
			About:       agent.About{Group: "Office documents", Risk: agent.Mutating, Summary: "Bring back an earlier revision."},
			Exclusive:   true,
			Effects: func(in restoreInput) agent.Effects {
				return s.writes(in.Path, material{}, fmt.Sprint("Restore revision ", in.Revision))
			},
			Run: func(_ context.Context, in restoreInput, _ io.Writer) agent.Result {
				return s.with(in.Path, func(t *tracked) (agent.Result, error) {
					var notes []string
					if t.editedOutside() {
						notes = []string{fmt.Sprintf("It had been edited elsewhere; that version is kept as revision %d.", t.latest()+1)}
					}
					if err := t.restore(in.Revision); err != nil {
						return agent.Result{}, err
					}
					return s.report(t, writer.Made{Built: doc.Built{Notes: notes}}), nil
				})
			},
		}),
	}, s.lookingTools()...)
}

func (in reviseInput) intent() string {
	switch {
	case in.Old != "":
		return fmt.Sprintf("Change %q to %q", in.Old, in.New)
	case in.Delete != "":
		return "Delete " + in.Delete
	case in.Replace != "":
		return "In place of " + in.Replace + ":"
	}
	return "After " + cmp.Or(in.After, "the end") + ":"
}

// request opens only the files that were declared, whatever a query puts into the text.
func (s Studio) request(m material) doc.Request {
	r := doc.Request{
		Markdown: m.Content, Rows: m.rows(), Data: m.Data, SQL: m.SQL, Chart: m.Chart, Totals: m.Totals, Formulas: m.Formulas,
		Options: tables.Options{Options: s.Reading, Decimal: m.Decimal, Dates: m.Dates, Header: m.Header},
	}
	declared := r.Files()
	r.Open = func(name string) (*os.File, error) {
		if !slices.Contains(declared, name) {
			return nil, errors.New("a picture's path must be written out, and not come from a query")
		}
		return s.Disk.Open(name)
	}
	return r
}

func (s Studio) resolved(name string) string {
	path, _ := s.Disk.Resolve(name)
	return cmp.Or(path, name)
}

// writes declares a file, the folders that must be made for it, and what is read to fill it.
func (s Studio) writes(name string, m material, intent string) agent.Effects {
	effects := agent.Effects{Risk: agent.Mutating, Writes: []string{s.resolved(name)}}
	for folder := filepath.Dir(effects.Writes[0]); filepath.IsAbs(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := s.Disk.Lstat(folder); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		effects.Writes = append(effects.Writes, folder)
	}
	for _, source := range s.request(m).Files() {
		effects.Reads = append(effects.Reads, s.resolved(source))
	}
	effects.Preview = func() agent.Display {
		lines := []string{intent, m.Content}
		for _, row := range m.rows() {
			lines = append(lines, strings.Join(row, " | "))
		}
		if m.Data != "" {
			lines = append(lines, "Rows from "+m.Data, m.SQL)
		}
		return agent.Display{Text: prose.Clip(strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"), 20_000)}
	}
	return effects
}

func (s Studio) with(name string, work func(*tracked) (agent.Result, error)) (result agent.Result) {
	t, err := s.Shelf.track(s.Disk, name)
	if err == nil {
		result, err = work(t)
	}
	if errors.Is(err, tables.ErrAmbiguous) {
		err = fmt.Errorf("%w. Do not guess: unless the user has said which, ask", err)
	}
	if err != nil {
		return agent.Fail(prose.Clip(err.Error(), s.MaxOutput))
	}
	return result
}

// change writes what a tool makes as the file's next revision.
func (s Studio) change(name string, produce func(*tracked) (writer.Made, error)) agent.Result {
	return s.with(name, func(t *tracked) (agent.Result, error) {
		if t.editedOutside() {
			return agent.Result{}, t.conflict()
		}
		made, err := produce(t)
		if err == nil {
			err = t.write(made.File, made.Summary)
		}
		if err != nil {
			return agent.Result{}, err
		}
		return s.report(t, made), nil
	})
}

func (s Studio) create(ctx context.Context, t *tracked, in createInput) (made writer.Made, err error) {
	paper := strings.TrimPrefix(strings.ToLower(in.Paper), "us ")
	switch {
	case !strings.HasSuffix(strings.ToLower(t.path), "."+string(t.Format)) || t.Format == "":
		return made, errors.New("path must end in .docx, .xlsx, .pptx or .pdf, or in .png or .svg for a chart. Put a file to take rows from in data; write_file makes text files")
	case t.exists && len(t.history) == 0:
		return made, fmt.Errorf("%s is there already. Choose another name, or change it with artifact_revise. To replace it, first keep it with artifact_adopt", in.Path)
	case paper != "" && paper != "a4" && paper != "letter":
		return made, fmt.Errorf("paper is a4 or letter, not %.20q", in.Paper)
	}
	made, err = s.Writer.Create(ctx, t.Format, s.request(in.material), paper == "letter")
	made.Summary = map[bool]string{true: "made anew: ", false: "made: "}[len(t.history) > 0] + made.Summary
	made.Notes = append(made.Notes, "Only this file was made. If the user asked for another too, call "+CreateTool+" again now.")
	return made, err
}

func (s Studio) revise(ctx context.Context, t *tracked, in reviseInput) (made writer.Made, err error) {
	if !t.exists {
		return made, t.missing()
	} else if t.Format == "" {
		return made, fmt.Errorf("%s is no DOCX, XLSX, PPTX or PDF file. Change a text file with edit_file; save another kind in one of those formats first", in.Path)
	}
	if in.Old == "" && in.Content == "" && in.Replace+in.After != "" { // a small model's name for the new content
		in.Content = in.New
	}
	made, err = s.Writer.Revise(ctx, t.File, writer.Change{
		Text: doc.Replacement{Old: in.Old, New: in.New}, Everywhere: in.ReplaceAll, Replace: in.Replace, After: in.After, Delete: in.Delete, Content: s.request(in.material),
	})
	if err != nil {
		err = fmt.Errorf("%s is unchanged: %w", in.Path, err)
	}
	return made, err
}

// report has the figures that were worked out, so that the model can quote them and not guess.
func (s Studio) report(t *tracked, made writer.Made) agent.Result {
	const fewRows = 25
	lines := []string{fmt.Sprintf("The user now has %s, revision %d (%s).", t.name, t.current.Artifact.Revision, t.current.Artifact.Change)}
	for _, note := range made.Notes {
		lines = append(lines, "["+note+"]")
	}
	if len(made.Values) > 0 {
		lines = append(lines, "The queries in its text gave: "+strings.Join(made.Values, "; "))
	}
	figures := len(lines)
	for _, table := range made.Computed {
		short := *table
		if len(table.Rows) > fewRows {
			short.Rows, lines = table.Rows[len(table.Body()):], append(lines, fmt.Sprintf("It has a table of %d rows:", len(table.Body())))
		}
		lines = append(lines, strings.TrimSpace(short.Lines()))
	}
	result := t.card(prose.Clip(strings.Join(lines, "\n"), s.MaxOutput/2))
	result.Display.Text = strings.Join(append([]string{t.current.Artifact.Change}, lines[figures:]...), "\n")
	return result
}

// card shows the revision that the file is, or else its latest.
func (t *tracked) card(text string) agent.Result {
	result := agent.Result{Content: text, Display: agent.Display{Text: text}}
	if len(t.history) > 0 {
		shown := cmp.Or(t.current, &t.history[len(t.history)-1]).Artifact
		result.Display.Artifact, result.Display.Summary = new(agent.Artifact(shown)), fmt.Sprint("revision ", shown.Revision)
	}
	return result
}
