package reader

import "osagent/backend/protocol"

// Shown returns the document for a front end, with about maxBytes of its text, or all if that is 0.
func (d Document) Shown(maxBytes int) protocol.Document {
	shown := protocol.Document{Kind: d.Kind, Pages: d.Pages, Notes: d.Notes}
	if d.Kind == Image {
		shown.Notes = []string{"It is an image, which only a model with vision can read."}
	}
	sections, length := d.Sections, 0
	if maxBytes > 0 {
		sections = d.Chunks(maxBytes)
	}
	for _, section := range sections {
		if shown.More = maxBytes > 0 && length > maxBytes/2 && length+len(section.Text) > maxBytes; shown.More {
			break
		}
		if length += len(section.Text); section.Place.Unit == "line" {
			section.Place = Place{}
		}
		shown.Sections = append(shown.Sections, protocol.DocumentSection{Place: section.Place.String(), Headings: section.Headings, Text: section.Text, Scanned: section.Scanned})
	}
	return shown
}
