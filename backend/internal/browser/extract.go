package browser

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/reader/markup"
	"osagent/backend/internal/webpage"
)

type extractInput struct {
	What   string `json:"what,omitempty" jsonschema:"tables (the default), text or links"`
	Table  int    `json:"table,omitempty" jsonschema:"the number of one"`
	Save   string `json:"save,omitempty" jsonschema:"a .csv file to write the table to"`
	Offset int    `json:"offset,omitempty"`
}

func (t Tools) extractEffects(in extractInput) agent.Effects {
	if in.Save == "" {
		return agent.Effects{Risk: agent.ReadOnly}
	}
	path, _ := t.Disk.Resolve(in.Save)
	return agent.Effects{Risk: agent.Mutating, Writes: []string{cmp.Or(path, in.Save)}}
}

func (t Tools) extract(ctx context.Context, in extractInput, _ io.Writer) agent.Result {
	return t.reading(ctx, func(ctx context.Context, s *session, now view) (result agent.Result, err error) {
		page := now.page(nil)
		switch what := strings.TrimSuffix(strings.ToLower(in.What), "s"); {
		case what == "" || what == "table":
			page.Text, err = t.tables(ctx, s, in)
		case in.Save != "":
			err = errors.New("only a table can be saved")
		case what == "text":
			page.Text, err = s.readable(ctx, now.URL)
		case what == "link":
			page.Text = now.links()
		default:
			err = errors.New("what must be tables, text or links")
		}
		return page.Part(in.Offset, t.MaxOutput), err
	})
}

func (s *session) readable(ctx context.Context, address string) (text string, err error) {
	base, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	if text, err = run[string](ctx, s, "html", aimed{}); err == nil {
		_, text, err = webpage.Readable(ctx, text, base)
	}
	return text, err
}

func (v view) links() string {
	var lines []string
	for _, number := range slices.Sorted(maps.Keys(v.Controls)) {
		if link := v.Controls[number]; link.Link != "" {
			lines = append(lines, fmt.Sprintf("[%d] %s <%s>", number, link.Name, link.Link))
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "(The page has no links.)")
}

func (t Tools) tables(ctx context.Context, s *session, in extractInput) (string, error) {
	tables, err := run[[][][]string](ctx, s, "tables", aimed{})
	switch {
	case err != nil:
		return "", err
	case len(tables) == 0:
		return "", errors.New(`the page has no table; give "what": "text"`)
	case in.Table < 0 || in.Table > len(tables) || in.Save != "" && in.Table == 0 && len(tables) > 1:
		return "", fmt.Errorf("give the number of a table, from 1 to %d", len(tables))
	}
	var out markup.Text
	for i, rows := range tables {
		if in.Table != 0 && in.Table != i+1 {
			continue
		}
		heading := fmt.Sprintf("Table %d, of %d rows:", i+1, len(rows))
		if in.Save != "" {
			const sample = 4
			if err := t.Disk.WriteFile(in.Save, asCSV(rows)); err != nil {
				return "", err
			}
			heading, rows = fmt.Sprintf("Saved %d rows to %s. They start:", len(rows), in.Save), rows[:min(len(rows), sample)]
		}
		out.Paragraph(heading)
		out.Table(rows)
	}
	return out.String(), out.Err()
}

// asCSV puts an apostrophe before text that a spreadsheet would take for a formula.
func asCSV(rows [][]string) []byte {
	var file bytes.Buffer
	writer := csv.NewWriter(&file)
	for _, row := range rows {
		row = slices.Clone(row)
		for i, cell := range row {
			if strings.IndexAny(cell, "=@") == 0 || strings.IndexAny(cell, "+-") == 0 && strings.Trim(cell[1:], "0123456789.,% $€£¥") != "" {
				row[i] = "'" + cell
			}
		}
		_ = writer.Write(row) // it is a buffer
	}
	writer.Flush()
	return file.Bytes()
}
