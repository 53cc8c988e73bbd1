package cli

import (
	"embed"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
)

func init() {
	register[completionCommand](setupGroup, "completion", "Print the script that has a shell complete these commands.")
	register[completeCommand](setupGroup, "complete", "", `hidden:""`)
}

// The scripts only call `osagent complete`, so one that was saved never goes out of date.
//
//go:embed completion
var completionScripts embed.FS

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"bash, zsh, fish or powershell."`
}

func (completionCommand) Help() string {
	return `To use it, add one of these to your shell's start-up file:

    eval "$(osagent completion bash)"
    eval "$(osagent completion zsh)"
    osagent completion fish | source
    osagent completion powershell | Out-String | Invoke-Expression`
}

func (c completionCommand) Run(invocation) error {
	script, err := completionScripts.ReadFile("completion/" + c.Shell)
	stdio.Write(string(script))
	return err
}

type candidate struct{ word, help string }

func candidates(names ...string) (found []candidate) {
	for _, name := range names {
		found = append(found, candidate{word: name})
	}
	return found
}

// completers has the values for each `complete:"…"` tag. A failure offers none.
var completers = map[string]func(invocation) []candidate{
	"efforts": func(invocation) []candidate { return candidates(engine.Efforts...) },
	"policies": func(invocation) (found []candidate) {
		for _, policy := range words.Policies {
			found = append(found, candidate{policy[0], policy[1]})
		}
		return found
	},
}

func withEngine(list func(*engine.Engine) []candidate) func(invocation) []candidate {
	return func(in invocation) (found []candidate) {
		_ = in.withEngine(false, func(e *engine.Engine) error {
			found = list(e)
			return nil
		})
		return found
	}
}

// completeCommand prints what a word could become, each with a tab and its help. Given nothing, a shell offers files.
type completeCommand struct {
	Word   string
	Before []string `arg:"" optional:""`
}

func (c completeCommand) Run(in invocation, parsed *kong.Context) error {
	for _, found := range c.candidates(in, parsed.Model.Node) {
		if strings.HasPrefix(found.word, c.Word) {
			stdio.Say(styled.Plain.Line(found.word).String() + "\t" + styled.Plain.Line(found.help).Cut(80).String())
		}
	}
	return nil
}

func (c completeCommand) candidates(in invocation, node *kong.Node) (found []candidate) {
	var awaited *kong.Value
	position := 0
	for _, word := range c.Before {
		flags := flagsOf(node)
		flag := slices.IndexFunc(flags, func(flag *kong.Flag) bool { return word == "--"+flag.Name && !flag.IsBool() })
		child := slices.IndexFunc(node.Children, func(child *kong.Node) bool { return word == child.Name })
		switch {
		case word == "=": // bash makes a word of it
		case awaited != nil:
			awaited = nil
		case flag >= 0:
			awaited = flags[flag].Value
		case child >= 0 && position == 0:
			node = node.Children[child]
		case !strings.HasPrefix(word, "-"):
			position++
		}
	}
	switch count := len(node.Positional); {
	case awaited != nil:
		return valuesOf(in, awaited)
	case strings.HasPrefix(c.Word, "-"):
		for _, flag := range flagsOf(node) {
			found = append(found, candidate{"--" + flag.Name, flag.Help})
		}
	case position < count || count > 0 && node.Positional[count-1].IsSlice():
		return valuesOf(in, node.Positional[min(position, count-1)])
	case position == 0:
		for _, child := range node.Children {
			if !child.Hidden {
				found = append(found, candidate{child.Name, child.Help})
			}
		}
	}
	return found
}

func flagsOf(node *kong.Node) []*kong.Flag {
	flags := slices.Concat(node.AllFlags(true)...)
	if node.DefaultCmd != nil {
		flags = append(flags, node.DefaultCmd.Flags...)
	}
	return flags
}

func valuesOf(in invocation, value *kong.Value) []candidate {
	if list := completers[value.Tag.Get("complete")]; list != nil {
		return list(in)
	} else if value.Enum != "" {
		return candidates(value.EnumSlice()...)
	}
	return nil
}
