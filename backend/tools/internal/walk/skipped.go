package walk

import (
	"errors"
	"io/fs"
	"slices"
	"sync"

	"osagent/backend/internal/cloud"
	"osagent/backend/internal/report"
	"osagent/backend/internal/textfile"
)

// Why a file was not read.
var (
	errInCloud  = errors.New("its content is in the cloud")
	ErrTooLarge = errors.New("too large")
)

// Open opens a file that the walk met, unless that would download it.
func (r Root) Open(entry Entry) (fs.File, error) {
	if cloud.HoldsEntry(entry) {
		return nil, errInCloud
	}
	return r.Files.Open(entry.Path)
}

// Skipped collects the files whose text was not read. Add is safe for concurrent use.
type Skipped struct {
	mutex                               sync.Mutex
	binary, inCloud, tooLarge, unopened []string
}

// Add records a file if err is not nil.
func (s *Skipped) Add(root Root, entry Entry, err error) {
	if err == nil {
		return
	}
	list := &s.unopened
	switch {
	case errors.Is(err, textfile.ErrBinary):
		list = &s.binary
	case errors.Is(err, errInCloud):
		list = &s.inCloud
	case errors.Is(err, ErrTooLarge):
		list = &s.tooLarge
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	*list = append(*list, report.Name(root.Name(entry.Path)))
}

// Any reports whether a file was skipped.
func (s *Skipped) Any() bool {
	return len(s.binary)+len(s.inCloud)+len(s.tooLarge)+len(s.unopened) > 0
}

// Notes words what was skipped. Binary files are expected, so they are named only on request.
func (s *Skipped) Notes(binary bool) []string {
	var notes []string
	note := func(why string, names []string) {
		if len(names) > 0 {
			slices.SortFunc(names, Compare)
			notes = append(notes, why+": "+report.Few(names)+".")
		}
	}
	if binary {
		note("Not plain text, so not read", s.binary)
	}
	note("In the cloud, and not downloaded", s.inCloud)
	note("Too large to read (use bash)", s.tooLarge)
	note("Could not be read", s.unopened)
	return notes
}
