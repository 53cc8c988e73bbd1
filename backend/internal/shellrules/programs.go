package shellrules

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// readers cannot write to a file, whatever their arguments.
const readers = `: true false test [ echo pwd ls cat head tail wc grep egrep fgrep stat du df basename dirname realpath readlink
	tr cut paste nl tac rev seq sleep id whoami uname printenv which type hash diff cmp comm md5 md5sum sha1sum sha256sum shasum cksum
	od hexdump strings jq column fold expr free uptime ps nproc lscpu date cal numfmt mdls sw_vers zipinfo
	set shift exit return break continue wait jobs kill shopt umask unset`

// program notes what one program would do with its arguments.
func (w *walker) program(name string, arguments []string) {
	w.reach.classify(name, arguments)
	switch {
	case isOneOf(name, readers) || len(arguments) == 1 && isOneOf(arguments[0], "--version --help") && !isOneOf(name, "source . "+unknown):
	case isOneOf(name, "read mapfile readarray getopts") || name == "printf" && slices.Contains(arguments, "-v"):
		for _, variable := range arguments {
			w.variables[variable] = unknown
		}
	case name == "popd":
		w.Folder = unknown
	case onlyReads(name, arguments):
	case name == "git":
		w.git(arguments)
	case !w.fileProgram(name, arguments):
		w.reach.anything()
	}
}

// plainSed matches scripts that only print, delete or substitute.
var plainSed = sync.OnceValue(func() *regexp.Regexp {
	substitutions := []string{}
	for _, d := range []string{"/", `\|`, "#", ",", ":"} {
		substitutions = append(substitutions, "s"+d+`(?:[^\\\n`+d+`]|\\.)*`+d+`(?:[^\\\n`+d+`]|\\.)*`+d+"[gpiI0-9]*")
	}
	return regexp.MustCompile(`^(?:\s*(?:[0-9,$]|/[^/\\\n]*/)*(?:[pdq]|` + strings.Join(substitutions, "|") + `)\s*(?:;|$))+$`)
})

// onlyReads knows the programs that write only when told to.
func onlyReads(name string, arguments []string) bool {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(arguments, func(argument string) bool {
			return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(argument, part) })
		})
	}
	switch name {
	case "printf":
		return true
	case "sort", "tree":
		return !hasOption(arguments, "o") && !has("--o", "--compress")
	case "file":
		return !hasOption(arguments, "C") && !has("--compile")
	case "uniq", "xxd":
		return len(names(arguments, "")) <= 1
	case "rg":
		return !has("--pre", "--hostname-bin")
	case "awk":
		return !hasOption(arguments, "fiEl") && !slices.ContainsFunc(arguments, awkWrites().MatchString)
	case "unzip":
		return hasOption(arguments[:min(len(arguments), 1)], "ltvpZ")
	case "tar":
		return len(arguments) > 0 && strings.Contains(arguments[0], "t") && strings.Trim(arguments[0], "-tvfzjJ") == "" && !has("--", "-I")
	case "sed":
		_, plain := sedFiles(arguments)
		return plain && !hasOption(arguments, "iI") && !has("--in-place")
	}
	return false
}

// sedFiles returns the files that sed is given, and whether its scripts are plain.
func sedFiles(arguments []string) (files []string, plain bool) {
	var scripts []string
	for i := 0; i < len(arguments); i++ {
		switch argument := arguments[i]; {
		case strings.HasPrefix(argument, "--") && argument != "--in-place" || hasOption([]string{argument}, "f"):
			return nil, false
		case hasOption([]string{argument}, "e"):
			if i++; !strings.HasSuffix(argument, "e") || i == len(arguments) {
				return nil, false
			}
			scripts = append(scripts, arguments[i])
		case argument != "" && !strings.HasPrefix(argument, "-"):
			files = append(files, argument)
		}
	}
	if len(scripts) == 0 && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	return files, !slices.ContainsFunc(scripts, func(script string) bool { return strings.Contains(script, unknown) || !plainSed().MatchString(script) })
}

// awkWrites matches a program that may send output to a file or a command.
var awkWrites = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)print.*[>|]|getline|system|@|^--|` + unknown) })

// names returns the arguments that are not options, wherever they stand.
func names(arguments []string, valued string) []string {
	var found []string
	for i := 0; i < len(arguments); i++ {
		switch argument := arguments[i]; {
		case argument == "--":
			return append(found, arguments[i+1:]...)
		case isOneOf(argument, valued):
			i++
		case !strings.HasPrefix(argument, "-") || argument == "-":
			found = append(found, argument)
		}
	}
	return found
}

// fileProgram reports whether it knows the program.
func (w *walker) fileProgram(name string, arguments []string) bool {
	r := w.reach
	if isOneOf(name, "gzip gunzip xz unxz bzip2 bunzip2 unzip tar sed mktemp") {
		r.makes = append(r.makes, target{pattern: unknown})
	}
	switch name {
	case "mkdir", "mktemp", "rmdir":
		w.aim(&r.creates, names(arguments, "-m")...)
	case "chmod", "chown", "chgrp":
		files := names(arguments, "")
		w.aim(&r.creates, files[min(len(files), 1):]...)
	case "rm", "unlink", "gzip", "gunzip", "xz", "unxz", "bzip2", "bunzip2":
		w.aim(&r.removes, names(arguments, "")...)
	case "unzip": // like tar, it removes a file before it writes one of that name
		w.aim(&r.removes, unknown)
	case "tar":
		w.aim(&r.removes, unknown)
		return len(arguments) > 0 && strings.Contains(arguments[0], "x") && strings.Trim(arguments[0], "-xvfzjJ") == "" &&
			!slices.ContainsFunc(arguments, func(argument string) bool { return strings.HasPrefix(argument, "--") || argument == "-I" })
	case "tee", "touch", "truncate": // a new time makes a held file pass for an overwritten one
		w.aim(&r.overwrites, names(arguments, "-s -d -t -r")...)
	case "sed":
		files, plain := sedFiles(arguments)
		w.aim(&r.removes, files...)
		return plain
	case "mv", "cp", "ln":
		w.transfer(name, arguments)
	default:
		return false
	}
	return true
}

// aim adds names to a list of targets. After a cd, they are also taken from the
// folders before it, in case it failed.
func (w *walker) aim(list *[]target, names ...string) {
	w.reach.Writes = true
	for _, name := range names {
		*list = append(*list, target{pattern: w.absolute(name)})
		for _, folder := range w.earlier {
			if !strings.HasPrefix(name, "/") && !strings.HasPrefix(name, unknown) && list != &w.reach.creates {
				*list = append(*list, target{pattern: path.Join(folder, name), doubtful: true})
			}
		}
	}
}

func (w *walker) transfer(name string, arguments []string) {
	r, sources := w.reach, names(arguments, "-S")
	r.Writes = true
	if len(sources) == 0 {
		return
	}
	to := sources[len(sources)-1]
	reshapes := func(argument string) bool { return strings.HasPrefix(argument, "--t") || argument == "--parents" }
	switch at := slices.Index(arguments, "-t"); {
	case at >= 0 && at+1 < len(arguments):
		to, sources = arguments[at+1], names(arguments, "-S -t")
	case hasOption(arguments, "t") || slices.ContainsFunc(arguments, reshapes):
		to = unknown
	case len(sources) == 1 && name == "ln":
		to = "."
	case len(sources) > 1:
		sources = sources[:len(sources)-1]
	}
	list := &r.replaces
	switch {
	case hasOption(arguments, "n") && name != "ln" && !hasOption(arguments, "f"), slices.Contains(arguments, "--no-clobber"), name == "ln" && !hasOption(arguments, "f"):
		if list = &r.creates; name == "cp" {
			w.aim(&r.makes, to)
		}
	case name == "cp":
		list = &r.overwrites
	}
	*list = append(*list, target{pattern: w.absolute(to), exact: !hasOption(arguments, "T")})
	if name == "cp" && (hasOption(arguments, "rRaT") || slices.ContainsFunc(arguments, isLongOption)) { // a folder's copy may be the target itself
		w.aim(&r.makes, to)
	}
	earlier := slices.Concat(r.overwrites, r.makes)
	for _, source := range sources {
		base := path.Base(source)
		if strings.Contains(source, unknown) {
			base = "*"
		}
		w.aim(list, to+"/"+base)
		if name != "cp" || hasOption(arguments, "ls") {
			r.moves = append(r.moves, move{from: w.absolute(source), to: w.absolute(to), linked: name != "mv", earlier: earlier})
		}
	}
}

func isLongOption(argument string) bool {
	return len(argument) > 2 && strings.HasPrefix(argument, "--")
}

// gitCommand returns git's subcommand and what follows it.
func gitCommand(arguments []string) (string, []string) {
	rest := operands(arguments, "-C -c --git-dir --work-tree")
	if len(rest) == 0 {
		return "", nil
	}
	return rest[0], rest[1:]
}

func (w *walker) git(arguments []string) {
	command, rest := gitCommand(arguments)
	if commits(command, arguments) {
		folder := w.Folder
		if len(arguments) > 1 && arguments[0] == "-C" {
			folder = w.absolute(arguments[1])
		}
		if w.reach.CommitsIn == "" && !strings.Contains(folder, unknown) {
			w.reach.CommitsIn = folder
		}
	}
	switch {
	case slices.Contains(arguments, "-c") || slices.ContainsFunc(rest, func(argument string) bool { return strings.HasPrefix(argument, "--out") }):
		w.reach.anything()
	case command == "" || isOneOf(command, "status log diff show rev-parse ls-files blame shortlog describe"):
	case isOneOf(command, "init add commit branch tag fetch remote config push"):
		w.aim(&w.reach.makes, unknown)
	case isOneOf(command, "checkout switch restore reset clean rm mv merge pull rebase stash revert cherry-pick clone apply"):
		w.aim(&w.reach.removes, unknown) // git replaces a file, and never writes into one
		w.aim(&w.reach.makes, unknown)
	default:
		w.reach.anything()
	}
}
