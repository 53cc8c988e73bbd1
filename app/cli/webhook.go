package cli

import (
	"cmp"

	"osagent/app/stdio"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[webhookCommand](awayGroup, "webhook", "Run a prompt when another program calls.")
}

type webhookCommand struct {
	List    listWebhooksCommand   `cmd:"" default:"withargs" help:"List the webhooks."`
	Add     addWebhookCommand     `cmd:"" help:"Make one. Each run works in a scratch folder."`
	Edit    editWebhookCommand    `cmd:"" help:"Change one."`
	Address webhookAddressCommand `cmd:"" help:"Print where to call one."`
	Secret  webhookSecretCommand  `cmd:"" help:"Print the secret to sign with."`
	Example webhookExampleCommand `cmd:"" help:"Print a script that calls one with curl."`
	managing
}

type (
	listWebhooksCommand struct{ listing }
	webhookFlags        struct {
		PerMinute int `placeholder:"N" help:"How many requests it takes in a minute. The default is 30."`
		MaxKB     int `name:"max-kb" placeholder:"N" help:"How large a request may be. The default is 256."`
		overlapFlag
	}
	addWebhookCommand struct {
		Name   string `arg:"" help:"What to call it."`
		Prompt string `arg:"" help:"What to do with a request's body."`
		webhookFlags
		planFlags
	}
	editWebhookCommand struct {
		editing
		webhookFlags
	}
	webhookAddressCommand struct{ oneAutomation }
	webhookExampleCommand struct{ oneAutomation }
	webhookSecretCommand  struct {
		oneAutomation
		Rotate bool `help:"Replace it first. The old one stops working at once."`
	}
)

func (c listWebhooksCommand) Run(in invocation) error {
	return listAutomations(in, c.listing, protocol.WebhookOrigin, "There are no webhooks yet. `osagent webhook add NAME PROMPT` makes one.")
}

func (f webhookFlags) limit(plan *protocol.AutomationPlan) {
	plan.Webhook.PerMinute, plan.Webhook.MaxKB = cmp.Or(f.PerMinute, plan.Webhook.PerMinute), cmp.Or(f.MaxKB, plan.Webhook.MaxKB)
	f.apply(plan)
}

func (c addWebhookCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		plan := protocol.AutomationPlan{Name: c.Name, Prompt: c.Prompt, Webhook: &protocol.Webhook{}}
		c.limit(&plan)
		saved, err := c.add(in, e, plan)
		if err != nil {
			return err
		} else if err := c.showSaved(in, saved); err != nil || c.JSON {
			return err
		}
		access, err := e.Webhooks().Access(saved.ID)
		if err == nil {
			stdio.Say("\nIt takes signed requests at " + access.URL + ". To try it:\n\n" + access.Example)
		}
		return err
	})
}

func (c editWebhookCommand) Run(in invocation) error {
	return c.edit(in, protocol.WebhookOrigin, c.limit)
}

func (in invocation) printOfWebhook(get func(engine.WebhookBook) (string, error)) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		text, err := get(e.Webhooks())
		if err == nil {
			stdio.Say(text)
		}
		return err
	})
}

func (c webhookAddressCommand) Run(in invocation) error {
	return in.printOfWebhook(func(book engine.WebhookBook) (string, error) {
		access, err := book.Access(c.Name)
		return access.URL, err
	})
}

func (c webhookExampleCommand) Run(in invocation) error {
	return in.printOfWebhook(func(book engine.WebhookBook) (string, error) {
		access, err := book.Access(c.Name)
		return access.Example, err
	})
}

func (c webhookSecretCommand) Run(in invocation) error {
	return in.printOfWebhook(func(book engine.WebhookBook) (string, error) {
		secret, err := book.Secret(c.Name, c.Rotate)
		return secret.Secret, err
	})
}
