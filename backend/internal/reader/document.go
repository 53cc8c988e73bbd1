package reader

import "strconv"

// Document is what a file says.
type Document struct {
	// Kind is pdf, docx, xlsx, pptx, csv, html, image, markdown or text.
	Kind     string
	Sections []Section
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
