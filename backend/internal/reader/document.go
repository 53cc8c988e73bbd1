package reader

import (
	"strconv"
	"strings"
)

// Document is what a file says.
type Document struct {
	// Kind is one of this package's kinds, such as PDF.
	Kind     string
	Sections []Section
	// Pages counts a PDF's pages or a presentation's slides, with the blank ones, which have no section.
	Pages int
	// Notes tell what was guessed or left out, each in a sentence.
	Notes []string
}

// Section is a run of text in one place and under one heading.
type Section struct {
	Place Place
	// Headings are those that it stands under, the outermost first. The last is its own, if Text starts with one.
	Headings []string
	// Text is Markdown.
	Text string
	// Scanned marks a page that is a picture, with little or no text to take.
	Scanned bool
}

// Place is where a section starts.
type Place struct {
	// Unit is "page", "slide", "sheet", "line", or empty in a kind of file that has none.
	Unit string
	// Number counts from 1.
	Number int
	// Name is a sheet's.
	Name string
}

// String is such as "page 3" or `sheet "Sales"`, and empty if there is no unit.
func (p Place) String() string {
	switch {
	case p.Unit == "":
		return ""
	case p.Name != "":
		return p.Unit + ` "` + p.Name + `"`
	}
	return p.Unit + " " + strconv.Itoa(p.Number)
}

// Join writes sections as one text, with a mark such as "[page 3]" wherever a page, a slide or a sheet starts.
func Join(sections []Section) string {
	var parts []string
	var last Place
	for _, section := range sections {
		if section.Place != last && section.Place.Unit != "line" && section.Place.Unit != "" {
			mark := section.Place.String()
			if section.Scanned {
				mark += ", scanned"
			}
			parts = append(parts, "["+mark+"]")
		}
		if last = section.Place; section.Text != "" {
			parts = append(parts, section.Text)
		}
	}
	return strings.Join(parts, "\n\n")
}

// Ranges words ascending numbers, as in "pages 1-3, 7".
func Ranges(unit string, numbers []int) string {
	var runs []string
	for i := 0; i < len(numbers); i++ {
		start := numbers[i]
		for i+1 < len(numbers) && numbers[i+1] <= numbers[i]+1 {
			i++
		}
		if runs = append(runs, strconv.Itoa(start)); numbers[i] > start {
			runs[len(runs)-1] += "-" + strconv.Itoa(numbers[i])
		}
	}
	if len(numbers) > 0 && numbers[0] != numbers[len(numbers)-1] {
		unit += "s"
	}
	if most := 20; len(runs) > most {
		runs = append(runs[:most], "and more")
	}
	return unit + " " + strings.Join(runs, ", ")
}
