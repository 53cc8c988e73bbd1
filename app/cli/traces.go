package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/prose"
)

func init() {
	register[tracesCommand](pastGroup, "traces", "Count the traces, or export them for fine-tuning.")
}

type tracesCommand struct {
	Stats  traceStatsCommand   `cmd:"" default:"withargs" help:"Count what they hold."`
	Export exportTracesCommand `cmd:"" help:"Write a line of messages for each chat."`
}

type (
	traceStatsCommand   struct{ listing }
	exportTracesCommand struct {
		File string `arg:"" optional:"" help:"Where to write them. The default is standard output."`
	}
)

func (c traceStatsCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) (protocol.TraceStats, error) { return e.Traces().Stats() }, func(stats protocol.TraceStats) []styled.Line {
		if stats.Chats == 0 {
			return styled.Faint.Lines("There are no traces. Each turn of a saved chat adds one, while traces.enabled is on.")
		}
		var table styled.Table
		field := func(name string, values ...string) { table.Field(name, styled.Plain.Line(words.Dotted(values...))) }
		field("Chats", words.Number(stats.Chats), prose.Size(stats.Bytes))
		field("Turns", words.Number(stats.Turns), words.Number(stats.Finished)+" finished", "median "+words.Duration(time.Duration(stats.MedianMs)*time.Millisecond))
		field("From", stats.First.Local().Format(time.DateOnly)+" to "+stats.Last.Local().Format(time.DateOnly))
		field("Models", tally(stats.Models))
		field("Tools", tally(stats.Tools), words.Number(stats.ToolFails)+" failed")
		if stats.Unreadable > 0 {
			field("Passed over", words.Count(stats.Unreadable, "damaged line"))
		}
		return fitted(table)
	})
}

func tally(counts map[string]int) string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, name := range names {
		names[i] = fmt.Sprint(name, " ", counts[name])
	}
	return strings.Join(names, ", ")
}

func (c exportTracesCommand) Run(in invocation) (err error) {
	var chats int
	folder := engine.TraceFolder(in.dir.Traces())
	if c.File == "" || c.File == "-" {
		chats, err = folder.Export(stdio.JSON)
	} else {
		chats, err = folder.Save(pathToWrite(c.File))
	}
	if err == nil {
		stdio.Note("Exported " + words.Count(chats, "chat") + ".")
	}
	return err
}
