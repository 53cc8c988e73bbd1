package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"osagent/app/plain"
	"osagent/backend/engine"
)

// globalFlags go before or after any command.
type globalFlags struct {
	Agent        string           `placeholder:"NAME" complete:"agents" help:"Use this agent: its chats, model, tools and memory."`
	Model        string           `placeholder:"NAME|FILE" complete:"models" help:"A GGUF file to run, or the model's name on the server."`
	ModelURL     string           `name:"model-url" placeholder:"URL" help:"Use this OpenAI-compatible server, such as http://localhost:11434/v1."`
	Provider     string           `placeholder:"NAME" complete:"providers" help:"Use this saved provider."`
	Port         uint16           `placeholder:"N" help:"Have llama-server listen on this port."`
	NoThinking   bool             `help:"Ask the model to answer without reasoning first."`
	Reasoning    string           `placeholder:"EFFORT" complete:"efforts" help:"How much the model reasons: none, minimal, low, medium, high, xhigh or max."`
	Policy       string           `placeholder:"P" complete:"policies" help:"What runs without asking: auto, confirm, readonly, off or all."`
	MaxCost      *float64         `placeholder:"USD" help:"Ask before a run goes on past this cost. 0 is no limit."`
	NoSandbox    bool             `help:"Run commands with all your rights. Under the auto policy, each one asks."`
	ConfineReads bool             `help:"Let the model read only the chat's own folders."`
	Reset        bool             `help:"Archive this folder's last chat, and start afresh."`
	Verbose      bool             `help:"Show reasoning, timing and all of each tool's output."`
	Debug        bool             `help:"Show where each turn's time went."`
	Config       bool             `help:"Choose the model and the web search, step by step."`
	SkipConfig   bool             `help:"Do not offer those steps on a first run."`
	Update       bool             `help:"Install the newest release: the update command."`
	Uninstall    bool             `help:"Remove the program: the uninstall command."`
	Version      kong.VersionFlag `help:"Print the version."`
}

func (f *globalFlags) overrides() engine.Overrides {
	overrides := engine.Overrides{
		Agent:    f.Agent,
		Provider: f.Provider, ModelURL: f.ModelURL, Model: f.Model, Port: f.Port, Effort: f.Reasoning, Policy: f.Policy, ConfineReads: f.ConfineReads,
		MaxCostUSD: f.MaxCost,
	}
	if f.NoThinking {
		overrides.Thinking = new(false)
	}
	if f.NoSandbox {
		overrides.Sandbox = new(false)
	}
	return overrides
}

func (f *globalFlags) detail() plain.Detail { return plain.Detail{Verbose: f.Verbose, Debug: f.Debug} }

// check refuses the flags that would be ignored by a command, as kong words that.
func (f *globalFlags) check(command string) error {
	switch name, _, _ := strings.Cut(command, " "); {
	case f.Config && (name != chatName || f.SkipConfig || f.Reset || f.overrides().NamesModel()):
		return errors.New("--config only opens the setup, and takes no command, model, --reset or --skip-config; `osagent config` changes one setting")
	case f.Update || f.Uninstall:
		return errors.New("--update and --uninstall are commands, so they go with no other")
	case f.Reset && !slices.Contains([]string{chatName, "new", "ask"}, name):
		return errors.New("--reset starts afresh, so it goes only with the chat, new or ask")
	}
	return f.overrides().Check()
}

// refuseUnsaved is for a command that saves work for later, which the flags of this process would not reach.
func (f *globalFlags) refuseUnsaved() error {
	if f.overrides().NamesModel() || f.Policy != "" || f.NoSandbox || f.NoThinking || f.Reasoning != "" || f.MaxCost != nil {
		return usageError{errors.New("a model or a policy is not saved with it; make an agent that has them, with `osagent agents`, and give --agent")}
	}
	return nil
}
