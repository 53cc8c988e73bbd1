package cli

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osagent/app/stdio"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

type addMCPCommand struct {
	Name    string   `arg:"" help:"A short name for it."`
	Target  []string `arg:"" help:"Its address; or, after --, its command and arguments."`
	Env     []string `sep:"none" placeholder:"NAME=VALUE" help:"A variable for the command."`
	Header  []string `sep:"none" placeholder:"NAME:VALUE" help:"A header for the address."`
	Replace bool     `help:"Take the place of a server of that name."`
}

func (addMCPCommand) flagAdvice() string {
	return "If it is the server's own, put -- before the command, as in: osagent mcp add NAME -- npx -y PACKAGE"
}

// pairs splits each item at the first mark.
func pairs(items []string, mark, flag string) (map[string]string, error) {
	values := map[string]string{}
	for _, item := range items {
		name, value, found := strings.Cut(item, mark)
		if !found || name == "" {
			return nil, usageError{errors.New(flag + " takes NAME" + mark + "VALUE")}
		}
		values[name] = strings.TrimSpace(value)
	}
	return values, nil
}

func (c addMCPCommand) Run(in invocation) (err error) {
	var entry struct {
		Command string            `json:"command,omitempty"`
		Args    []string          `json:"args,omitempty"`
		Cwd     string            `json:"cwd,omitempty"`
		URL     string            `json:"url,omitempty"`
		Env     map[string]string `json:"env"`
		Headers map[string]string `json:"headers"`
	}
	if entry.Env, err = pairs(c.Env, "=", "--env"); err != nil {
		return err
	} else if entry.Headers, err = pairs(c.Header, ":", "--header"); err != nil {
		return err
	}
	switch isAddress := strings.Contains(c.Target[0], "://"); {
	case isAddress && len(c.Target)+len(c.Env) == 1:
		entry.URL = c.Target[0]
	case isAddress || len(c.Header) > 0:
		return usageError{errors.New("give an address with any --header, or a command with any --env")}
	default:
		entry.Command, entry.Args = c.Target[0], c.Target[1:]
	}
	if slices.ContainsFunc(c.Target, namesFileHere) { // or "." would mean the home folder
		if entry.Cwd, err = currentFolder(); err != nil {
			return err
		}
	}
	name, _ := json.Marshal(c.Name) // text always encodes
	settings, _ := json.Marshal(entry)
	return addServers(in, protocol.MCPAddition{Block: `{"mcpServers":{` + string(name) + ":" + string(settings) + "}}", Replace: c.Replace})
}

func namesFileHere(argument string) bool {
	if _, value, isFlag := strings.Cut(argument, "="); isFlag {
		argument = value
	}
	_, err := os.Stat(argument)
	return err == nil && !filepath.IsAbs(argument)
}

type importMCPCommand struct {
	File    string `arg:"" optional:"" help:"A JSON file with an mcpServers block. Without one, it is read from standard input."`
	Replace bool   `help:"Take the place of servers of the same names."`
}

func (c importMCPCommand) Run(in invocation) (err error) {
	source := os.Stdin
	if c.File != "" && c.File != "-" {
		if source, err = os.Open(words.Path(c.File)); err != nil {
			return err
		}
		defer source.Close()
	} else if stdio.IsTerminal(source) {
		stdio.Note("Paste the block. Then, on a new line, press Ctrl-D (on Windows, Ctrl-Z and Enter).")
	}
	block, err := stdio.Interruptible(in.ctx, func() ([]byte, error) { return io.ReadAll(io.LimitReader(source, engine.LargestMCPBlock+1)) })
	if in.ctx.Err() != nil {
		return errInterrupted
	} else if err != nil {
		return err
	}
	return addServers(in, protocol.MCPAddition{Block: string(block), Replace: c.Replace})
}

func addServers(in invocation, addition protocol.MCPAddition) error {
	return in.withMCP(func(servers *engine.MCPServers) error {
		added, err := servers.Add(in.ctx, addition)
		if err != nil {
			return err
		}
		if stdio.Say("Added " + strings.Join(added.Names, ", ") + "."); added.Secrets > 0 {
			stdio.Say("Put " + words.Count(added.Secrets, "secret") + " " + words.KeyPlace(added.SecretsIn) + ".")
		}
		stdio.Note("Starting. The first time may take a while.")
		return checkServers(in.ctx, servers, added.Names...)
	})
}
