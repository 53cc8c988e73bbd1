package cli

import (
	"errors"
	"fmt"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[agentsCommand](extendGroup, "agents", "List, change, import and export named agents.")
	completers["agents"] = withEngine(func(e *engine.Engine) (found []candidate) {
		for _, agent := range e.Agents().List() {
			found = append(found, candidate{agent.Name, agent.Profile.Description})
		}
		return found
	})
}

type agentsCommand struct {
	List      listAgentsCommand     `cmd:"" default:"withargs" help:"List them."`
	Edit      editAgentCommand      `cmd:"" help:"Open an agent's file in your editor. A new name starts a new agent."`
	Import    importAgentCommand    `cmd:"" help:"Add an agent from a YAML file."`
	Export    exportAgentCommand    `cmd:"" help:"Print an agent as YAML."`
	Remove    removeAgentCommand    `cmd:"" help:"Remove an agent."`
	Revisions agentRevisionsCommand `cmd:"" help:"Show the latest changes to an agent, or to all."`
	Revert    revertAgentCommand    `cmd:"" help:"Take back one of those."`
}

type (
	listAgentsCommand struct{ listing }
	namedAgent        struct {
		Name string `arg:"" complete:"agents" help:"An agent."`
	}
	editAgentCommand   namedAgent
	exportAgentCommand namedAgent
	removeAgentCommand namedAgent
	importAgentCommand struct {
		File string `arg:"" type:"path" help:"The file."`
		Name string `help:"Its name here, in place of the file's own."`
	}
	agentRevisionsCommand struct {
		Name string `arg:"" optional:"" complete:"agents" help:"An agent."`
		listing
	}
	revertAgentCommand revision
)

func (c listAgentsCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) ([]protocol.Agent, error) { return e.Agents().List(), nil }, func(agents []protocol.Agent) []styled.Line {
		var table styled.Table
		for _, agent := range agents {
			table.Field(agent.Name, words.Agent(agent))
		}
		if len(agents) == 0 {
			table.Add(styled.Faint, "There are no agents yet. `osagent agents edit NAME` starts one.")
		}
		return fitted(table)
	})
}

func (c editAgentCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		roster := e.Agents()
		agent, err := roster.Find(c.Name)
		if errors.Is(err, engine.ErrNoAgent) {
			err = roster.Save(c.Name, protocol.AgentEdit{Text: engine.StarterAgent})
		}
		if err == nil {
			err = editFile(agent.Path, func() error { _, err := roster.Revision(agent.Name); return err })
		}
		if edited, _ := roster.Find(c.Name); err == nil && edited.Problem != "" {
			return errors.New("it is saved, but cannot be used: " + edited.Problem)
		}
		return err
	})
}

func (c importAgentCommand) Run(in invocation) error {
	return list(in, listing{}, func(e *engine.Engine) (protocol.Agent, error) {
		return e.Agents().Import(protocol.AgentImport{Path: c.File, Name: c.Name})
	}, func(agent protocol.Agent) []styled.Line {
		return []styled.Line{styled.Plain.Line("Added " + agent.Name + ". To use it: osagent --agent " + agent.Name), words.Agent(agent)}
	})
}

func (c exportAgentCommand) Run(in invocation) error {
	return list(in, listing{}, func(e *engine.Engine) (string, error) { return e.Agents().Export(c.Name) }, styled.Plain.Lines)
}

func (c removeAgentCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		revision, err := e.Agents().Remove(c.Name)
		if err == nil {
			stdio.Say(fmt.Sprintf("Removed. `osagent agents revert %d` brings it back.", revision))
		}
		return err
	})
}

func (c agentRevisionsCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) ([]protocol.Revision, error) { return e.Agents().History(c.Name, mostListed) }, words.Revisions)
}

func (c revertAgentCommand) Run(in invocation) error {
	return in.act("Taken back.", func(e *engine.Engine) error { return e.Agents().Revert(c.Number) })
}
