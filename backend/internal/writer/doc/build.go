package doc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"

	"osagent/backend/internal/picture"
	"osagent/backend/internal/reader/view"
	"osagent/backend/internal/tables"
)

const (
	maxMarkdown = 2 << 20
	maxPictures = 100
	// A workbook holds far more cells than anyone would read on pages.
	maxSheetCells, maxPageCells = 2_000_000, 50_000
)

// Request is what the model asked for.
type Request struct {
	Markdown string
	// Rows has the header first.
	Rows [][]string
	// Data names a CSV file or a workbook, perhaps with "#sheet=NAME". SQL is a query over it.
	Data, SQL string
	// Chart is a kind, perhaps followed by a title.
	Chart            string
	Totals, Formulas bool
	// Workbook is set when the document will be one.
	Workbook bool
	Options  tables.Options
	Open     func(name string) (*os.File, error)
}

// Files lists what Build may open.
func (r Request) Files() (names []string) {
	if name, _ := view.Split(r.Data); name != "" {
		names = append(names, name)
	}
	for _, d := range parse(r.Markdown[:min(len(r.Markdown), maxMarkdown)]).drafts {
		if d.Kind == Picture {
			names = append(names, pathsOf(d.path)...)
		}
	}
	return names
}

// pathsOf returns a picture's path as it was written and, if that differs, without its %20.
func pathsOf(written string) []string {
	if plain, err := url.PathUnescape(written); err == nil && plain != written {
		return []string{written, plain}
	}
	return []string{written}
}

// Built is a document, with what the model should know of it.
type Built struct {
	Document
	Notes []string
	// Computed has the tables that came from the data file, and Values the results of queries in the text.
	Computed []*Table
	Values   []string
}

type builder struct {
	Request
	Built
	ctx               context.Context
	book              *tables.Book
	cellsLeft, images int
}

// Build reads the Markdown, and fills in its queries, charts and pictures.
func (r Request) Build(ctx context.Context) (Built, error) {
	if len(r.Markdown) > maxMarkdown {
		return Built{}, fmt.Errorf("the content is longer than %d MB. Make the file, then add the rest with artifact_revise", maxMarkdown>>20)
	}
	b := &builder{Request: r, ctx: ctx, cellsLeft: maxPageCells}
	if r.Workbook {
		b.cellsLeft = maxSheetCells
	}
	markdown, err := b.fillValues(r.Markdown)
	if err != nil {
		return Built{}, err
	}
	parsed := parse(markdown)
	b.Notes = append(b.Notes, parsed.notes...)
	for _, d := range parsed.drafts {
		if err := b.add(d); err != nil {
			return Built{}, err
		}
	}
	if err := b.addRows(); err != nil {
		return Built{}, err
	}
	for _, block := range b.Blocks {
		if r.Totals && block.Table != nil && (block.ShowsTable() || r.Workbook) {
			b.Notes = append(b.Notes, block.Table.addTotal()...)
		}
	}
	seen := map[string]bool{}
	b.Notes = slices.DeleteFunc(b.Notes, func(note string) (again bool) {
		again, seen[note] = seen[note], true
		return again
	})
	return b.Built, nil
}

func (b *builder) add(d draft) (err error) {
	language, rest, _ := strings.Cut(strings.Replace(d.info, ":", " ", 1), " ")
	switch language = strings.ToLower(language); {
	case d.Kind == Picture:
		d.Image, err = b.image(d.path)
	case d.Kind == Rows:
		d.Table, err = b.written(d)
	case language == "chart":
		table, err := b.fenced(d.Text.String())
		if err != nil {
			return err
		}
		b.Blocks = append(b.Blocks, Block{Kind: Rows, Table: table})
		return b.draw(len(b.Blocks)-1, rest, true)
	case language == "sql" && b.Data != "", language == "csv" && b.Workbook:
		table, problem := b.fenced(d.Text.String())
		d.Block, err = Block{Kind: Rows, Table: table}, problem
	}
	b.Blocks = append(b.Blocks, d.Block)
	return err
}

func (b *builder) image(path string) (*Image, error) {
	if b.images++; b.images > maxPictures {
		return nil, fmt.Errorf("one call can put in %d pictures. Add the rest with artifact_revise", maxPictures)
	}
	var file *os.File
	var err error
	for _, name := range pathsOf(path) {
		if file, err = b.Open(name); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the picture cannot be put in: %w", err)
	}
	defer file.Close()
	prepared, err := picture.Prepare(file)
	if errors.Is(err, picture.ErrNotImage) {
		return nil, fmt.Errorf("%s is not a PNG, JPEG, GIF, WebP, BMP or TIFF picture. For a chart, set chart instead", path)
	} else if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return &Image{Data: prepared.Data, JPEG: prepared.MediaType == "image/jpeg", Width: prepared.Width, Height: prepared.Height}, nil
}

// addRows adds the table that the request gives beside its Markdown, and the chart that it asks for.
func (b *builder) addRows() (err error) {
	hasTable := func(block Block) bool { return block.Table != nil }
	var table *Table
	switch {
	case len(b.Rows) > 0 && b.SQL == "":
		table, err = b.written(plainDraft(b.Rows))
	case b.SQL != "":
		table, err = b.query(b.SQL)
	case b.Data != "" && !slices.ContainsFunc(b.Blocks, hasTable) && (len(b.Values) == 0 || b.Chart != "" || b.Totals || b.Workbook):
		table, err = b.whole()
	case b.Data != "" && b.book == nil:
		b.Notes = append(b.Notes, "Nothing is taken from data, since content has a table of its own. Set sql to add its rows.")
	}
	if err != nil {
		return err
	}
	at := slices.IndexFunc(b.Blocks, hasTable)
	if table != nil {
		at, b.Blocks = len(b.Blocks), append(b.Blocks, Block{Kind: Rows, Table: table})
	}
	switch none := slices.Contains([]string{"", "none", "false", "no"}, strings.ToLower(b.Chart)); {
	case !none && at < 0:
		return errors.New("a chart needs rows: set data or rows, or put a table in content")
	case !none && b.Blocks[at].Chart == nil:
		if err := b.draw(at, b.Chart, false); err != nil {
			return err
		}
	}
	return b.checkSize()
}

func (b *builder) checkSize() error {
	for _, block := range b.Blocks {
		if block.Table != nil {
			b.cellsLeft -= len(block.Table.Rows) * len(block.Table.Columns)
		}
	}
	if b.cellsLeft < 0 {
		return fmt.Errorf("the tables have too many cells: a workbook takes %d, and any other file %d. Sum them up or choose some with sql", maxSheetCells, maxPageCells)
	}
	return nil
}

// draw gives a block's table a chart. Records from the data file are first summed up, and only a workbook keeps them too.
func (b *builder) draw(at int, request string, alone bool) error {
	kind, title, err := chartKind(request)
	if err != nil {
		return err
	}
	table := b.Blocks[at].Table
	if computed := slices.Index(b.Computed, table); computed >= 0 && b.SQL == "" && !alone && kind != Scatter {
		if summary := table.summary(kind == Lines); summary != nil {
			if b.Workbook {
				table.Name, b.Blocks = cmp.Or(table.Name, "Data"), append(b.Blocks, b.Blocks[at])
			}
			table, b.Computed[computed] = summary, summary
			b.Notes = append(b.Notes, fmt.Sprintf("The rows are summed by %q, as values that do not follow later changes. For another summary, set sql.", summary.Columns[0].Name))
		}
	}
	chart, notes, err := newChart(table, kind, title)
	if err != nil {
		return err
	}
	chart.Alone = alone
	b.Blocks[at].Table, b.Blocks[at].Chart, b.Notes = table, chart, append(b.Notes, notes...)
	return nil
}
