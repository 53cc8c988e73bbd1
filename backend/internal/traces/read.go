package traces

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"osagent/backend/protocol"
)

// session is a file's lines.
type session struct {
	system string
	// turns are those that no later line has replaced.
	turns      []Entry
	unreadable int
	bytes      int
}

func parse(data []byte) (s session) {
	s.bytes = len(data)
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\uFEFF"))) {
		var entry Entry
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		} else if json.Unmarshal(line, &entry) != nil || entry.Turn < 1 {
			s.unreadable++
			continue
		}
		if entry.SystemPrompt != "" {
			s.system = entry.SystemPrompt
		}
		for len(s.turns) > 0 && s.turns[len(s.turns)-1].Turn >= entry.Turn {
			s.turns = s.turns[:len(s.turns)-1]
		}
		s.turns = append(s.turns, entry)
	}
	return s
}

// each reads one file at a time.
func (f Folder) each(use func(session) error) error {
	files, err := f.files()
	for i := 0; i < len(files) && err == nil; i++ {
		var data []byte
		if data, err = os.ReadFile(filepath.Join(string(f), files[i].Name())); err == nil {
			err = use(parse(data))
		} else if errors.Is(err, fs.ErrNotExist) { // its chat has just been deleted
			err = nil
		}
	}
	return err
}

// Stats counts what is there.
func (f Folder) Stats() (protocol.TraceStats, error) {
	stats := protocol.TraceStats{Models: map[string]int{}, Tools: map[string]int{}}
	var latencies []int64
	err := f.each(func(s session) error {
		stats.Chats, stats.Bytes, stats.Unreadable = stats.Chats+1, stats.Bytes+int64(s.bytes), stats.Unreadable+s.unreadable
		for _, turn := range s.turns {
			if latencies = append(latencies, turn.LatencyMs); turn.Status == protocol.Finished {
				stats.Finished++
			}
			if stats.Models[turn.ModelName]++; stats.First.IsZero() || turn.Timestamp.Before(stats.First) {
				stats.First = turn.Timestamp
			}
			if turn.Timestamp.After(stats.Last) {
				stats.Last = turn.Timestamp
			}
			for _, call := range turn.ToolCalls {
				if stats.Tools[protocol.ToolCall{Name: call.Name, Arguments: call.Arguments}.Unwrapped().Name]++; call.Status == protocol.CallFailed {
					stats.ToolFails++
				}
			}
		}
		return nil
	})
	if stats.Turns = len(latencies); stats.Turns > 0 {
		slices.Sort(latencies)
		stats.MedianMs = latencies[stats.Turns/2]
	}
	return stats, err
}
