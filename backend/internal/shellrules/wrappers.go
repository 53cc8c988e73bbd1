package shellrules

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// wrapper is a program that runs the command in its arguments.
type wrapper struct {
	// valued lists its options that take the next argument as their value.
	valued string
	// operands is how many other arguments come before the command.
	operands int
}

var wrappers = map[string]wrapper{
	"sudo": {valued: "-u -g -h -p -C -D -R -T -U --user --group"}, "doas": {valued: "-u -C"}, "pkexec": {valued: "--user"},
	"env": {valued: "-u -C --unset --chdir"}, "exec": {valued: "-a"}, "command": {}, "builtin": {}, "busybox": {},
	"nohup": {}, "setsid": {}, "time": {valued: "-f -o"}, "caffeinate": {valued: "-t -w"},
	"nice": {valued: "-n"}, "ionice": {valued: "-c -n"}, "stdbuf": {valued: "-i -o -e"},
	"timeout": {valued: "-s -k --signal --kill-after", operands: 1}, "taskset": {operands: 1}, "flock": {valued: "-w -E", operands: 1},
	"xargs": {valued: "-I -n -P -L -d -E -a -s"},
}

// operands returns what follows a program's leading options.
func operands(arguments []string, valued string) []string {
	for len(arguments) > 0 && strings.HasPrefix(arguments[0], "-") {
		if arguments[0] == "--" {
			return arguments[1:]
		}
		skip := 1
		if slices.Contains(strings.Fields(valued), arguments[0]) {
			skip = 2
		}
		arguments = arguments[min(skip, len(arguments)):]
	}
	return arguments
}

// command checks one program with its arguments, and whatever it would run in turn.
func (w *walker) command(argv []string) {
	if len(argv) == 0 {
		return
	}
	name, arguments := path.Base(argv[0]), argv[1:]
	if w.reach != nil && slices.Contains(w.functions, argv[0]) {
		return
	}
	if w.reach != nil && (slices.Contains(w.Defined, argv[0]) || name != argv[0] && !isOneOf(path.Dir(argv[0]), "/bin /usr/bin")) {
		w.reach.anything()
	}
	if wraps, isWrapper := wrappers[name]; isWrapper {
		w.wrapped(name, wraps, arguments)
		return
	}
	switch name {
	case "cd", "pushd":
		w.earlier = append(slices.Clip(w.earlier), w.Folder)
		w.Folder = w.absolute(append(slices.Clip(operands(arguments, "")), w.Home)[0])
		if slices.Contains(arguments, "-") {
			w.Folder = unknown
		}
	case "eval":
		w.script(strings.Join(arguments, " "))
	case "trap":
		if w.reach != nil {
			w.reach.anything()
		}
		if len(arguments) > 1 {
			w.fork().script(arguments[0])
		}
	case "sh", "bash", "dash", "zsh", "ksh", "su":
		w.innerShell(name, arguments)
	case "find":
		w.find(arguments)
	default:
		if w.reach != nil {
			w.program(name, arguments)
			return
		}
		w.checkDestructive(name, arguments)
		w.checkInteractive(name, arguments)
	}
}

func (w *walker) wrapped(name string, wraps wrapper, arguments []string) {
	if name == "command" && hasOption(arguments[:min(len(arguments), 1)], "vV") { // it only looks the name up
		return
	}
	inner := operands(arguments, wraps.valued)
	inner = inner[min(wraps.operands, len(inner)):]
	for len(inner) > 0 && strings.Contains(inner[0], "=") {
		inner = inner[1:]
	}
	options := arguments[:len(arguments)-len(inner)]
	if w.reach != nil && !isOneOf(name, "xargs timeout nice") && (len(options) > 0 || isOneOf(name, "setsid flock")) {
		w.reach.anything() // an option may name a file to write, or a folder to run in
	}
	if at := slices.IndexFunc(options, func(option string) bool { return strings.HasPrefix(option, "-I") }); name == "xargs" && w.reach != nil && at >= 0 {
		inner = substitute(inner, cmp.Or(options[at][2:], options[min(at+1, len(options)-1)]), unknown)
	} else if name == "xargs" && len(inner) > 0 {
		inner = slices.Concat(substitute(inner, "{}", unknown), strings.Fields(w.input), []string{unknown})
	}
	w.command(inner)
}

func substitute(argv []string, mark, value string) []string {
	argv = slices.Clone(argv)
	for i := range argv {
		argv[i] = strings.ReplaceAll(argv[i], mark, value)
	}
	return argv
}

func (w *walker) innerShell(name string, arguments []string) {
	at := slices.IndexFunc(arguments, func(argument string) bool { return hasOption([]string{argument}, "c") })
	if w.reach != nil && (at != 0 || arguments[0] != "-c" || !isOneOf(name, "sh bash")) { // it reads a file or a pipe
		w.reach.anything()
	}
	switch {
	case at >= 0:
		if script := operands(arguments[at+1:], "-o -O"); len(script) > 0 {
			w.fork().script(script[0])
		}
	case name != "su" && len(operands(arguments, "-o -O")) == 0:
		inner := w.fork()
		inner.input = ""
		inner.script(w.input)
	}
}

// find checks what find would run. With no test to narrow it, it acts on all below its roots.
func (w *walker) find(arguments []string) {
	for len(arguments) > 0 && slices.Contains([]string{"-H", "-L", "-P"}, arguments[0]) {
		arguments = arguments[1:]
	}
	end := slices.IndexFunc(arguments, func(argument string) bool {
		return strings.HasPrefix(argument, "-") || argument == "(" || argument == "!"
	})
	if end < 0 {
		return
	}
	roots := arguments[:end]
	if end == 0 {
		roots = []string{"."}
	}
	if w.reach != nil {
		w.findReach(roots, arguments[end:])
		return
	}
	for i := end; i < len(arguments); i++ {
		switch arguments[i] {
		case "-type", "-mindepth":
			i++
		case "-depth", "-xdev", "-mount", "-print":
		case "-delete":
			w.checkDestructive("rm", append([]string{"-r"}, roots...))
		case "-exec", "-execdir":
			inner := findCommand(arguments[i+1:])
			i += len(inner) + 1
			if w.fork().command(inner); len(inner) > 0 && slices.Contains(inner, "{}") {
				w.checkDestructive(path.Base(inner[0]), append([]string{"-R"}, roots...))
			}
		default:
			roots = nil
		}
	}
}

func findCommand(rest []string) []string {
	if stop := slices.IndexFunc(rest, func(argument string) bool { return argument == ";" || argument == "+" }); stop >= 0 {
		return rest[:stop]
	}
	return rest
}

// findReach takes it that find may act on anything below its roots, unless the names must end alike.
func (w *walker) findReach(roots, expression []string) {
	found, onlyAnd := unknown, !hasAnyOf(expression, "-o -or ! -not ( ,")
	for i, word := range expression {
		if ending, isEnding := strings.CutPrefix(word, "*"); onlyAnd && isEnding && i > 0 && isOneOf(expression[i-1], "-name -iname") {
			found = unknown + ending
		}
		for _, root := range roots {
			switch {
			case word == "-delete" && onlyAnd && slices.Contains(expression[:i], "-empty"):
				w.aim(&w.reach.creates, root+"/"+found)
			case word == "-delete":
				w.aim(&w.reach.removes, root+"/"+found)
			case word == "-exec":
				w.fork().command(substitute(findCommand(expression[i+1:]), "{}", root+"/"+found))
			case isOneOf(word, "-execdir -ok -okdir -fls") || strings.HasPrefix(word, "-fprint"):
				w.reach.anything()
			}
		}
	}
}

// hasOption reports whether any of these one-letter options is given, alone or in a cluster.
func hasOption(arguments []string, letters string) bool {
	return slices.ContainsFunc(arguments, func(argument string) bool {
		return len(argument) > 1 && argument[0] == '-' && argument[1] != '-' && strings.ContainsAny(argument[1:], letters)
	})
}
