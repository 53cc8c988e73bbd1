// Package catalogue lists the models that OSagent offers, and picks one for a machine.
package catalogue

import (
	"encoding/json"
	"slices"
	"strings"

	"osagent/assets"
	"osagent/backend/internal/hardware"
)

// Entry is one model.
type Entry struct {
	ID         string `json:"id"`
	Title      string `json:"title"`
	Repository string `json:"repository"`
	File       string `json:"file"`
	Bytes      int64  `json:"bytes"`
	// Revision and SHA256 pin the file. Without them it is the hub's latest.
	Revision string `json:"revision"`
	SHA256   string `json:"sha256"`
	// MemoryGB is the smallest machine to recommend it for, or 0 for an alternative.
	MemoryGB int64 `json:"memoryGB"`
}

// Entries returns the catalogue, with the recommendable ones first, from the smallest.
func Entries() []Entry {
	var entries []Entry
	if err := json.Unmarshal(assets.Catalogue, &entries); err != nil {
		panic(err) // it is built in, and tested
	}
	return entries
}

// Find returns the entry with an ID.
func Find(id string) (Entry, bool) {
	entries := Entries()
	at := slices.IndexFunc(entries, func(entry Entry) bool { return strings.EqualFold(entry.ID, id) })
	if at < 0 {
		return Entry{}, false
	}
	return entries[at], true
}

// Memory estimates what the model takes when loaded. Its header, which would tell
// more, is not here until it is downloaded.
func (e Entry) Memory() int64 { return e.Bytes + e.Bytes/10 + 5<<28 }

// Recommend returns the largest model that fits and writes as fast as people read,
// or else the smallest.
func Recommend(machine hardware.Machine) Entry {
	entries := Entries()
	best := entries[0]
	for _, entry := range entries {
		// A machine reports a little less memory than it was sold with.
		meant := entry.MemoryGB > 0 && machine.Memory+machine.GPU.Memory >= entry.MemoryGB<<30*85/100
		if meant && entry.Memory() <= machine.Budget() && machine.Speed(entry.Bytes, 1) >= hardware.ComfortableSpeed {
			best = entry
		}
	}
	return best
}
