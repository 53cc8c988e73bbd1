package protocol

import (
	"net/url"
	"time"
)

// SentRequest is one that went through the privacy filter.
type SentRequest struct {
	ID int `json:"id"`
	// Chat is "" for learning and embeddings.
	Chat      string    `json:"chat,omitempty"`
	ChatTitle string    `json:"chatTitle,omitempty"`
	URL       string    `json:"url"`
	Time      time.Time `json:"time"`
	Bytes     int       `json:"bytes"`
	// Hidden counts the different values that were replaced.
	Hidden int `json:"hidden"`
}

// Host is that of its URL.
func (s SentRequest) Host() string {
	if address, err := url.Parse(s.URL); err == nil {
		return address.Host
	}
	return s.URL
}

// FilteredText is text as a provider gets it, and what its placeholders stand for.
type FilteredText struct {
	Text   string        `json:"text"`
	Hidden []HiddenValue `json:"hidden,omitempty"`
}

// HiddenValue is something that a provider did not get.
type HiddenValue struct {
	Placeholder string `json:"placeholder"`
	Value       string `json:"value"`
}

// FilterTrial is text to try the privacy filter on. It is not sent or kept.
type FilterTrial struct {
	Text string `json:"text"`
}
