package cli

import (
	"errors"
	"fmt"

	"osagent/app/stdio"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[grantsCommand](filesGroup, "grants", "List or revoke the permissions that you have given.")
}

type grantsCommand struct {
	Revoke []int `placeholder:"N" help:"End the grant with this number. Repeat it for more."`
	listing
}

func (c grantsCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		for _, id := range c.Revoke {
			if err := e.Revoke(id); errors.Is(err, engine.ErrNoGrant) {
				return fmt.Errorf("there is no grant %d; `osagent grants` lists them", id)
			} else if err != nil {
				return err
			}
		}
		grants, err := e.Grants()
		if c.JSON && err == nil {
			return stdio.JSON(append([]protocol.Grant{}, grants...))
		} else if len(grants) == 0 && err == nil {
			stdio.Say("Nothing is allowed beyond your settings.")
		}
		for _, grant := range grants {
			scope := "always"
			if grant.Chat != "" {
				scope = fmt.Sprintf("in the chat “%.40s”", grant.ChatTitle)
			}
			stdio.Say(fmt.Sprintf("%4d  %s: %s", grant.ID, scope, grant.Description))
		}
		return err
	})
}
