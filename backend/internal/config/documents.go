package config

import "fmt"

// Documents bounds the reading of files and attachments.
type Documents struct {
	MaxFileMB int `json:"maxFileMB"`
	// PromptTokens is the most that a message's attachments add to the prompt.
	PromptTokens int `json:"promptTokens"`
	// SummaryParts and ScannedPages bound the requests that one attachment makes to the model.
	SummaryParts int `json:"summaryParts"`
	ScannedPages int `json:"scannedPages"`
}

var defaultDocuments = Documents{MaxFileMB: 200, PromptTokens: 4000, SummaryParts: 40, ScannedPages: 20}

func (d Documents) check() (key string, err error) {
	for _, number := range []struct {
		key                string
		value, least, most int
	}{
		{"maxFileMB", d.MaxFileMB, 1, 2000}, {"promptTokens", d.PromptTokens, 200, 1_000_000},
		{"summaryParts", d.SummaryParts, 1, 10_000}, {"scannedPages", d.ScannedPages, 0, 10_000},
	} {
		if number.value < number.least || number.value > number.most {
			return "documents." + number.key, fmt.Errorf("must be from %d to %d", number.least, number.most)
		}
	}
	return "", nil
}
