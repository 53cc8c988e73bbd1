// Package conform makes a call fit its tool, where the model's meaning is plain.
package conform

import (
	"slices"
	"strings"
	"unicode"
)

// Names that models bring from other agents, as normalise leaves them.
const (
	toolAliases = `bash: shell sh terminal exec runcommand runshell runshellcommand executecommand runterminalcmd runbash
readfile: read cat viewfile
writefile: write createfile savefile writetofile
editfile: edit strreplace replaceinfile
searchfiles: grep searchfile grepsearch
findfiles: glob findfile
webfetch: fetch fetchurl
todo: todowrite
clarify: askuser
findtools: findtool searchtools toolsearch
usetool: calltool`

	argumentAliases = `path: filepath file filename dir directory folder
paths: path files filepaths
command: cmd script shellcommand
content: contents text filetext filecontent body
oldstr: oldstring oldtext old
newstr: newstring newtext new replacement
pattern: query regex glob
query: q search keywords
timeout: timeoutseconds
background: runinbackground
id: jobid
url: uri link
markdown: todos checklist
name: tool toolname
arguments: args parameters params input`
)

// Tool returns the one of names that the model meant.
func Tool(asked string, names []string) (string, bool) {
	if slices.Contains(names, asked) {
		return asked, true
	}
	asked, _, _ = strings.Cut(asked, "<|") // harmony's header may run on into the name
	return match(strings.TrimPrefix(asked, "functions."), names, toolAliases)
}

// match prefers a name that differs only in case and separators. Two that fit are no match.
func match(asked string, names []string, aliases string) (string, bool) {
	asked = normalise(asked)
	fits := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return normalise(name) != asked })
	if len(fits) == 0 {
		for line := range strings.Lines(aliases) {
			if meant, others, _ := strings.Cut(line, ":"); slices.Contains(strings.Fields(others), asked) {
				fits = append(fits, slices.DeleteFunc(slices.Clone(names), func(name string) bool { return normalise(name) != meant })...)
			}
		}
	}
	if len(fits) != 1 {
		return "", false
	}
	return fits[0], true
}

func normalise(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '.' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
