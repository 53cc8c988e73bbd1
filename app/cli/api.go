package cli

import (
	"cmp"
	"fmt"
	"strconv"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/gateway"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

func init() {
	register[apiCommand](extendGroup, "api", "Add and revoke keys to the HTTP API, which OpenAI clients can use too.")
	completers["keys"] = withEngine(func(e *engine.Engine) (found []candidate) {
		keys, _ := e.Keys().List() // there is then nothing to offer
		for _, key := range keys {
			found = append(found, candidate{key.Name, key.Hint})
		}
		return found
	})
}

type apiCommand struct {
	List    listKeysCommand  `cmd:"" default:"withargs" help:"List the keys."`
	Add     addKeyCommand    `cmd:"" help:"Make a key, and print it once. With --agent, it can use only that agent."`
	Revoke  revokeKeyCommand `cmd:"" help:"Revoke a key, which also ends its streams and runs."`
	OpenAPI openAPICommand   `cmd:"" name:"openapi" help:"Print the API's OpenAPI description."`
}

type (
	listKeysCommand struct{ listing }
	addKeyCommand   struct {
		Name      string `arg:"" help:"What will use it."`
		Workspace string `type:"path" placeholder:"FOLDER" help:"Where its chats work. Without it, each has a scratch folder."`
		Approves  bool   `help:"Let it say yes to approvals, and so to anything that you could allow."`
		PerMinute int    `placeholder:"N" help:"Its requests a minute. The default is 600."`
		listing
	}
	revokeKeyCommand struct {
		Key string `arg:"" complete:"keys" help:"Its name or number."`
	}
	openAPICommand struct{}
)

func (c listKeysCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) ([]protocol.Key, error) { return e.Keys().List() }, func(keys []protocol.Key) []styled.Line {
		var table styled.Table
		for _, key := range keys {
			used := "never used"
			if !key.Used.IsZero() {
				used = "used " + words.Ago(key.Used)
			}
			table.Add(styled.Plain, strconv.Itoa(key.ID), key.Name, key.Hint+"…", rights(key), used)
		}
		if len(keys) == 0 {
			table.Add(styled.Faint, "There are no keys yet. `osagent api add NAME` makes one.")
		}
		return fitted(table)
	})
}

func rights(key protocol.Key) string {
	approves := "cannot approve"
	if key.Approves {
		approves = "can approve"
	}
	return words.Dotted(cmp.Or(key.Agent, "any agent"), cmp.Or(words.Tilde(key.Workspace), "scratch folders"), approves, words.Number(key.PerMinute)+" a minute")
}

func (c addKeyCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		key, err := e.Keys().Add(protocol.KeyRequest{Name: c.Name, Agent: in.flags.Agent, Workspace: c.Workspace, Approves: c.Approves, PerMinute: c.PerMinute})
		if err != nil {
			return err
		} else if c.JSON {
			return stdio.JSON(key)
		}
		stdio.Say(key.Secret)
		stdio.Note("Copy it now; it is not shown again. Its rights: " + rights(key) + ".\n" + whereToCall(in.dir))
		return nil
	})
}

func whereToCall(dir datadir.Dir) string {
	if address, err := datadir.ReadAddress(dir.Gateway()); err == nil {
		return "An OpenAI client's base URL is " + address.URL + "/v1."
	}
	return fmt.Sprintf("Once `osagent serve` runs, an OpenAI client's base URL is http://127.0.0.1:%d/v1.", datadir.GatewayPort)
}

func (c revokeKeyCommand) Run(in invocation) error {
	return in.act("Revoked.", func(e *engine.Engine) error { return e.Keys().Revoke(c.Key) })
}

func (openAPICommand) Run(invocation) error {
	description, err := gateway.Describe()
	stdio.Write(string(description))
	return err
}
