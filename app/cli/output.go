package cli

import (
	"os"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/backend/engine"
)

// listing is the flag of every command that lists.
type listing struct {
	JSON bool `name:"json" help:"Print it as JSON."`
}

func fitted(table styled.Table) []styled.Line { return table.Lines(stdio.Width(os.Stdout)) }

func show(table styled.Table) { stdio.Show(fitted(table)...) }

const mostListed = 50

// list prints what an engine returns, as JSON or as lines.
func list[Value any](in invocation, how listing, get func(*engine.Engine) (Value, error), word func(Value) []styled.Line) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		value, err := get(e)
		if err != nil {
			return err
		} else if how.JSON {
			return stdio.JSON(value)
		}
		stdio.Show(word(value)...)
		return nil
	})
}

// act says that a change is done, if it is.
func (in invocation) act(done string, change func(*engine.Engine) error) error {
	err := in.withEngine(false, change)
	if err == nil {
		stdio.Say(done)
	}
	return err
}
