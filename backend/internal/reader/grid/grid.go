// Package grid finds the tables in CSV text and in a spreadsheet's cells.
package grid

import "iter"

// Sheet is a sheet of a workbook, or a whole CSV file.
type Sheet struct {
	// Name is empty for CSV.
	Name string
	// Rows yields those that are not blank, and may be used again.
	Rows  iter.Seq[Row]
	Notes []string
}

// Row has no empty cells at its end.
type Row struct {
	// Number is the sheet's row or the file's line, from 1.
	Number int
	// Lines is how many more lines of a CSV file it takes, and Width how many cells it has there, with the empty ones.
	Lines, Width int
	Cells        []Cell
	// Sums marks a row with a formula that adds up those above.
	Sums bool
}

// Cell is text as it was typed or, with a Format, a spreadsheet's own value.
type Cell struct {
	// Text has a spreadsheet's number with a decimal point, and its date as 2024-12-31.
	Text   string
	Format *Format
}

// At returns a cell, which is empty beyond the row's end.
func (r Row) At(column int) Cell {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return Cell{}
}

// Filled counts the cells that are not empty.
func (r Row) Filled() (count int) {
	for _, cell := range r.Cells {
		if cell.Text != "" {
			count++
		}
	}
	return count
}

// Shown returns the cells from a column on, as a person sees them.
func (r Row) Shown(from int) []string {
	var texts []string
	for _, cell := range r.Cells[min(from, len(r.Cells)):] {
		texts = append(texts, cell.Shown())
	}
	return texts
}
