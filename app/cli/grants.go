package cli

import (
	"errors"
	"fmt"

	"osagent/app/styled"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[grantsCommand](filesGroup, "grants", "List or revoke what you have allowed.")
}

type grantsCommand struct {
	List   listGrantsCommand   `cmd:"" default:"withargs" help:"List the grants."`
	Revoke revokeGrantsCommand `cmd:"" help:"End grants."`
}

type (
	listGrantsCommand   struct{ listing }
	revokeGrantsCommand struct {
		Numbers []int `arg:"" help:"Their numbers in the list."`
	}
)

func (c listGrantsCommand) Run(in invocation) error {
	all := func(e *engine.Engine) ([]protocol.Grant, error) { return e.Grants().List() }
	return list(in, c.listing, all, func(grants []protocol.Grant) (lines []styled.Line) {
		for _, grant := range grants {
			scope := "always"
			if grant.Chat != "" {
				scope = fmt.Sprintf("in the chat “%.40s”", grant.ChatTitle)
			}
			lines = append(lines, styled.Plain.Line(fmt.Sprintf("%4d  %s: %s", grant.ID, scope, grant.Description)))
		}
		if len(grants) == 0 {
			lines = append(lines, styled.Faint.Line("Nothing is allowed beyond your settings."))
		}
		return lines
	})
}

func (c revokeGrantsCommand) Run(in invocation) error {
	return in.act("Revoked.", func(e *engine.Engine) error {
		for _, number := range c.Numbers {
			if err := e.Grants().Revoke(number); errors.Is(err, engine.ErrNoGrant) {
				return fmt.Errorf("there is no grant %d; `osagent grants` lists them", number)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}
