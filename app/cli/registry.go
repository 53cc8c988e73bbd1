package cli

import (
	"cmp"
	"slices"

	"github.com/alecthomas/kong"
)

// The headings of the help, in order.
const (
	chatGroup    = "Chats"
	filesGroup   = "Files"
	learntGroup  = "What it knows"
	awayGroup    = "While you are away"
	pastGroup    = "What it did"
	extendGroup  = "Extensions"
	setupGroup   = "Setup"
	desktopGroup = "Desktop"
	programGroup = "The program"
)

var groups = []string{chatGroup, filesGroup, learntGroup, awayGroup, pastGroup, extendGroup, setupGroup, desktopGroup, programGroup}

type subcommand struct {
	group, name string
	option      func() kong.Option
}

var registered []subcommand

// register adds a subcommand, from an init function in the file that holds it. Command has kong's
// tags, and either a Run(invocation) method or subcommands. Help and completion follow from that.
func register[Command any](group, name, help string, tags ...string) {
	registered = append(registered, subcommand{group, name, func() kong.Option {
		return kong.DynamicCommand(name, help, group, new(Command), tags...)
	}})
}

// subcommands returns the ones with these names or, given none, all.
func subcommands(names ...string) (options []kong.Option) {
	slices.SortFunc(registered, func(a, b subcommand) int {
		return cmp.Or(slices.Index(groups, a.group)-slices.Index(groups, b.group), cmp.Compare(a.name, b.name))
	})
	for _, next := range registered {
		if len(names) == 0 || slices.Contains(names, next.name) {
			options = append(options, next.option())
		}
	}
	return options
}
