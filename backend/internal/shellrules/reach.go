package shellrules

import (
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Reach is what a command's text shows that it may do. Where the text leaves doubt, it errs towards more.
type Reach struct {
	// Writes is false only for a command that cannot change any file.
	Writes bool
	// Opaque means that it runs a program whose writes cannot be told from the text.
	Opaque bool
	// Network names the first program that cannot work without it, such as "npm install".
	Network string
	// Installs means that it runs a package manager to fetch or install something.
	Installs bool
	// CommitsIn is the folder in which it commits, if that is plain.
	Commits   bool
	CommitsIn string
	// Slow means that it installs, builds or tests, which can take many minutes.
	Slow bool

	// overwrites are written in place, removes deleted, replaces landed on by a move, and
	// creates are unharmed. Each is a full path that may hold wildcards or an unknown part.
	overwrites, removes, replaces, creates []target
	moves                                  []move
	// makes are new files that it may leave, beside those that it overwrites or moves.
	makes []target
}

type target struct {
	pattern string
	// exact leaves out what is below the path.
	exact bool
	// doubtful is for where the command would act if a cd failed.
	doubtful bool
}

// move gives a file a new name. A linked one keeps the old too.
type move struct {
	from, to string
	linked   bool
	// earlier has what the command may have made by then.
	earlier []target
}

// Analyse reads a command in this system's shell.
func Analyse(command string, place Place) Reach {
	if runtime.GOOS == "windows" {
		return analysePowerShell(command)
	}
	return analyseBash(command, place)
}

func analyseBash(command string, place Place) Reach {
	w := newWalker(place)
	w.reach = &Reach{Writes: place.ChangedPath}
	if len(command) <= maxCommandBytes {
		w.script(command)
	}
	if len(command) > maxCommandBytes || *w.refusal != "" {
		w.reach.anything()
	}
	return *w.reach
}

func (r *Reach) anything() { r.Writes, r.Opaque = true, true }

// Moves reports whether the command plainly moves something.
func (r Reach) Moves() bool { return len(r.moves) > 0 }

// Disk is the file system as a command sees it.
type Disk interface {
	// Resolve follows the links in a path.
	Resolve(name string) (string, error)
	// IsTemp reports whether a path is in the temporary folder, which undo does not cover.
	IsTemp(path string) bool
}

// Threats returns two tests of a real path: whether the command may write to it in
// place, and whether it may delete or replace it. For a folder, they cover what is in it.
func (r Reach) Threats(disk Disk) (overwrites, removes func(path string) bool) {
	written, removed := slices.Clone(r.overwrites), slices.Clone(r.removes)
	// Under its new name, a file is as open to harm as what had that name. Last move first follows a file through several.
	for _, moved := range slices.Backward(r.moves) {
		at := func(t target) bool { return t.touches(fixedPart(moved.to)) }
		if slices.ContainsFunc(written, at) {
			written = append(written, target{pattern: moved.from})
		}
		if !moved.linked && (slices.ContainsFunc(removed, at) || disk.IsTemp(fixedPart(moved.to))) {
			removed = append(removed, target{pattern: moved.from})
		}
	}
	removed = append(removed, r.replaces...)
	return r.test(disk, written), r.test(disk, removed)
}

// Makes returns a test of a real path: whether the command may put content there that was nowhere in its folders before.
func (r Reach) Makes(disk Disk) func(path string) bool {
	made := slices.Concat(r.overwrites, r.makes)
	var brought []target
	for _, moved := range r.moves {
		isSource := func(t target) bool {
			if t.pattern == fixedPart(t.pattern) {
				return target{pattern: moved.from}.touches(t.pattern)
			}
			return t.touches(fixedPart(moved.from))
		}
		if moved.linked || disk.IsTemp(fixedPart(moved.from)) || slices.ContainsFunc(moved.earlier, isSource) || slices.ContainsFunc(brought, isSource) {
			brought = append(brought, target{pattern: moved.to})
		}
		if moved.linked && len(r.overwrites) > 0 { // it may write through the link
			brought = append(brought, target{pattern: unknown})
		}
	}
	return r.test(disk, append(made, brought...))
}

func (r Reach) test(disk Disk, targets []target) func(string) bool {
	for _, t := range targets {
		fixed := fixedPart(t.pattern)
		if resolved, _ := disk.Resolve(strings.ReplaceAll(fixed, `\`, "")); resolved != "" && resolved != fixed {
			targets = append(targets, target{pattern: resolved + strings.TrimPrefix(t.pattern, fixed), exact: t.exact})
		}
	}
	return func(path string) bool {
		return r.Opaque || slices.ContainsFunc(targets, func(t target) bool { return t.touches(filepath.ToSlash(path)) })
	}
}

// Targets returns the paths that the command plainly changes. For one that is only
// partly known, it gives a made-up name in the folder that is.
func (r Reach) Targets() []string {
	var paths []string
	add := func(pattern string) {
		if fixed := fixedPart(pattern); fixed == pattern {
			paths = append(paths, fixed)
		} else if fixed != "/" {
			paths = append(paths, path.Join(fixed, "…"))
		}
	}
	for _, t := range slices.Concat(r.overwrites, r.removes, r.replaces, r.creates) {
		if !t.exact && !t.doubtful {
			add(t.pattern)
		}
	}
	for _, moved := range r.moves {
		if !moved.linked {
			add(moved.from)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

const wildcards = "*?[(" + unknown

// fixedPart returns a pattern's leading names, up to the first with a wildcard.
func fixedPart(pattern string) string {
	at := strings.IndexAny(pattern, wildcards)
	if at < 0 {
		return pattern
	}
	return path.Clean("/" + pattern[:strings.LastIndexByte(pattern[:at], '/')+1])
}

// touches reports whether the target may be the path, a folder above it, or something in it.
func (t target) touches(name string) bool {
	// However much is unknown, what follows it still ends one of the names.
	if at := strings.LastIndex(t.pattern, unknown); at >= 0 && !strings.Contains(t.pattern[at:], "/..") {
		ending, _, _ := strings.Cut(strings.ToLower(t.pattern[at+len(unknown):]), "/")
		if !strings.ContainsAny(ending, wildcards) && !strings.Contains(strings.ToLower(name)+"/", ending+"/") && strings.Contains(path.Base(name), ".") {
			return false
		}
	}
	if strings.HasPrefix(t.pattern, unknown) {
		return true
	}
	split := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == '/' })
	}
	wanted, names := split(t.pattern), split(name)
	for i := range min(len(wanted), len(names)) {
		if start, _, open := strings.Cut(strings.Replace(wanted[i], "**", unknown, 1), unknown); open {
			return strings.ContainsAny(start, wildcards) || strings.HasPrefix(names[i], start)
		}
		// Go's patterns have no classes, negation with ! or groups, so those match anything.
		matches, err := path.Match(wanted[i], names[i])
		if wanted[i] != names[i] && !matches && err == nil && !strings.ContainsAny(wanted[i], "[\\") && !hasGroup(wanted[i]) {
			return false
		}
	}
	return !t.exact || len(names) <= len(wanted)
}

func hasGroup(pattern string) bool {
	return slices.ContainsFunc([]string{"!(", "@(", "+(", "*(", "?("}, func(group string) bool { return strings.Contains(pattern, group) })
}
