package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"osagent/app/stdio"
	"osagent/app/words"
	"osagent/backend/engine"
)

func init() {
	register[replayCommand](pastGroup, "replay", "Repeat a run from its record, or with --model ask another model its steps.")
}

type replayCommand struct{ oneRun }

func (c replayCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		if in.flags.overrides().NamesModel() {
			return interruptedOr(in, c.compare(in, e))
		}
		replay, err := e.Replay(in.ctx, c.ID)
		same := words.Count(replay.ModelCalls, "model call") + " and " + words.Count(replay.ToolCalls, "tool call")
		switch {
		case err != nil:
			return interruptedOr(in, err)
		case c.JSON:
			err = stdio.JSON(replay)
		case replay.Divergence == nil:
			stdio.Say("The same as the record: " + same + ".")
		default:
			stdio.Say(replay.Divergence.What)
			stdio.Show(words.Diff(replay.Divergence.Diff)...)
		}
		if replay.Divergence != nil {
			return errors.New("the replay left the record after " + same)
		}
		return err
	})
}

func (c replayCommand) compare(in invocation, e *engine.Engine) error {
	compared, err := e.Compare(in.ctx, c.ID, "", func(step, of int) {
		if stdio.Capable(os.Stderr) {
			stdio.Progress(fmt.Sprintf("Asking for step %d of %d…", step, of))
		}
	})
	if stdio.Capable(os.Stderr) {
		stdio.Progress("")
	}
	if err != nil {
		return err
	} else if c.JSON {
		return cmp.Or(stdio.JSON(compared), in.ctx.Err())
	}
	stdio.Show(words.Comparison(compared, stdio.Width(os.Stdout))...)
	return in.ctx.Err()
}
