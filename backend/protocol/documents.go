package protocol

// Reading is what the model was given of an attachment. It joins the message that brought the
// file, but it is that file's text and never the user's own words.
type Reading struct {
	// Message is the Seq of the UserMessage.
	Message int    `json:"message"`
	Path    string `json:"path"`
	// Method is "whole", "searched", "summarised", "start", "columns" or "failed".
	Method string `json:"method"`
	Text   string `json:"text"`
}

func (Reading) Tag() string { return "reading" }
func (Reading) record()     {}

// DocumentRequest asks what a file says.
type DocumentRequest struct {
	// Path is a full path.
	Path string `json:"path"`
	// MaxBytes, if set, bounds the text.
	MaxBytes int `json:"maxBytes,omitempty"`
}

// Document is a file as a model reads it.
type Document struct {
	// Kind is "pdf", "docx", "xlsx", "pptx", "csv", "html", "image", "markdown" or "text".
	Kind string `json:"kind"`
	// Pages counts a PDF's pages or a presentation's slides.
	Pages    int               `json:"pages,omitempty"`
	Sections []DocumentSection `json:"sections,omitempty"`
	// More means that the sections stop at the request's limit.
	More bool `json:"more,omitempty"`
	// Notes tell what was guessed or left out.
	Notes []string `json:"notes,omitempty"`
}

// DocumentSection is text in one place and under one heading.
type DocumentSection struct {
	// Place is such as "page 3", and empty in a kind of file that has no pages, slides or sheets.
	Place    string   `json:"place,omitempty"`
	Headings []string `json:"headings,omitempty"`
	// Text is Markdown.
	Text string `json:"text"`
	// Scanned marks a page that is a picture.
	Scanned bool `json:"scanned,omitempty"`
}

// TableQuery is one SELECT over a CSV file or a workbook. Without SQL, it asks what tables there are.
type TableQuery struct {
	// Path is a full path.
	Path string `json:"path"`
	SQL  string `json:"sql,omitempty"`
	// Decimal is "point" or "comma", and Dates "dmy" or "mdy", for a file that leaves it open.
	Decimal string `json:"decimal,omitempty"`
	Dates   string `json:"dates,omitempty"`
	// Header is the number of the row that names the columns, -1 for none, or 0 to find it.
	Header int `json:"header,omitempty"`
	// Limit is the most rows to return. The default is 1,000.
	Limit int `json:"limit,omitempty"`
}

// TableResult answers a TableQuery.
type TableResult struct {
	// Description, in Markdown, answers one without SQL.
	Description string   `json:"description,omitempty"`
	Columns     []string `json:"columns,omitempty"`
	// Rows has null for NULL, and numbers in plain digits with a decimal point.
	Rows [][]*string `json:"rows,omitempty"`
	// More means that there are further rows.
	More  bool     `json:"more,omitempty"`
	Notes []string `json:"notes,omitempty"`
}
