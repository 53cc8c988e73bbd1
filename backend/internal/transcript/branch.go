package transcript

import (
	"cmp"
	"errors"
	"slices"

	"osagent/backend/protocol"
)

// LastSeq returns the Seq of the chat's latest entry, which is always on the current branch, or 0.
func (log Log) LastSeq() int {
	if len(log) == 0 {
		return 0
	}
	return log[len(log)-1].Seq
}

// UpTo returns the entries as far as seq. Appending to them leaves log as it is.
func (log Log) UpTo(seq int) Log {
	end, _ := slices.BinarySearchFunc(log, seq+1, func(entry protocol.Entry, seq int) int { return cmp.Compare(entry.Seq, seq) })
	return slices.Clip(log[:end])
}

// With returns the branch that ends in entry, the next one stored.
func (log Log) With(entry protocol.Entry) Log {
	if entry.Parent != log.LastSeq() {
		log = log.UpTo(entry.Parent)
	}
	return append(log, entry)
}

// Before returns the log as it was before the run that the message with this Seq began.
func (log Log) Before(seq int) (Log, error) {
	kept := log.UpTo(seq)
	if run := kept.LastRun(); kept.LastSeq() != seq || len(run) != 2 || run[1].Body.Value.Tag() != (protocol.UserMessage{}).Tag() {
		return nil, errors.New("only a message that began a run, and is still in the chat, can be replaced")
	}
	return slices.Clip(kept[:len(kept)-2]), nil
}
