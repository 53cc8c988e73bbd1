package cli

import (
	"errors"
	"fmt"

	"osagent/backend/engine"
)

type grantsCommand struct {
	Revoke []int `placeholder:"N" help:"End the grant with this number. Repeat it for more."`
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
		if len(grants) == 0 && err == nil {
			say("Nothing is allowed beyond your settings.")
		}
		for _, grant := range grants {
			scope := "always"
			if grant.Chat != "" {
				scope = fmt.Sprintf("in the chat “%.40s”", grant.ChatTitle)
			}
			say(fmt.Sprintf("%4d  %s: %s", grant.ID, scope, grant.Description))
		}
		return err
	})
}
