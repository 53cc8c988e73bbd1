package shellrules

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// CheckPowerShell returns why a command must not run, or "". There is no parser to
// be had for PowerShell, so this splits the text at quotes and separators.
func CheckPowerShell(command string, place Place) string { return checkPowerShell(command, place, 0) }

func checkPowerShell(command string, place Place, nesting int) string {
	normal := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, `\`, "/")) }
	home, folder := normal(place.Home), normal(place.Folder)
	variables := strings.NewReplacer("$home", home, "$env:userprofile", home, "$env:systemroot", "c:/windows", "$env:windir", "c:/windows", "$env:systemdrive", "c:")
	absolute := func(name string) string {
		if rest, inHome := strings.CutPrefix(name, "~"); inHome {
			name = home + rest
		}
		if name = variables.Replace(name); strings.HasPrefix(name, "/") {
			return path.Clean("c:" + name) // any drive's root will do
		} else if strings.Contains(name, ":") || strings.HasPrefix(name, "$") {
			return path.Clean(name)
		}
		return path.Join(folder, name)
	}
	vital := regexp.MustCompile(`^[a-z]:(/(windows|windows/system32|users|program files|program files \(x86\)|programdata))?$`)
	for _, argv := range splitPowerShell(normal(command)) {
		name, arguments := strings.TrimSuffix(path.Base(argv[0]), ".exe"), argv[1:]
		switch {
		case isOneOf(name, "format-volume clear-disk initialize-disk remove-partition diskpart format format.com"):
			return never(name + " would format or repartition a disk")
		case isOneOf(name, "vi vim nvim nano less more read-host pause"):
			return interactive(name, "use the file tools, or a command that needs no input")
		case isOneOf(name, "cd sl chdir set-location pushd push-location") && len(arguments) > 0:
			folder = absolute(arguments[len(arguments)-1])
		case isOneOf(name, "cmd powershell pwsh iex invoke-expression") && nesting < maxNesting:
			inner := arguments[slices.IndexFunc(arguments, func(argument string) bool { return isOneOf(argument, "/c -c -command") })+1:]
			if refusal := checkPowerShell(strings.Join(inner, " "), Place{Home: home, Folder: folder}, nesting+1); refusal != "" {
				return refusal
			}
		case isOneOf(name, "remove-item rm ri del erase rd rmdir") && slices.ContainsFunc(arguments, isRecurseSwitch):
			for _, argument := range arguments {
				isSwitch := strings.HasPrefix(argument, "-") || len(argument) == 2 && argument[0] == '/'
				if target := strings.TrimSuffix(absolute(argument), "/*"); !isSwitch && (target == home || vital.MatchString(target)) {
					return never("that would delete everything in " + target)
				}
			}
		}
	}
	return ""
}

// isRecurseSwitch knows that a PowerShell parameter may be shortened.
func isRecurseSwitch(argument string) bool {
	return isOneOf(argument, "/s -r -re -rec -recu -recur -recurs -recurse")
}

// splitPowerShell returns the words of each command, without their quotes.
func splitPowerShell(text string) [][]string {
	commands := [][]string{nil}
	for _, token := range regexp.MustCompile(`'[^']*'|"[^"]*"|#.*|[;|&(){}=\n]|[^\s;|&(){}=,'"]+`).FindAllString(text, -1) {
		if last := len(commands) - 1; strings.ContainsAny(token[:1], "#;|&(){}=\n") {
			commands = append(commands, nil)
		} else {
			commands[last] = append(commands[last], strings.Trim(token, `'"`))
		}
	}
	return slices.DeleteFunc(commands, func(words []string) bool { return len(words) == 0 })
}

const (
	powerShellReaders = `get-childitem gci ls dir get-content gc cat type get-item gi get-location pwd get-date test-path resolve-path split-path join-path
		select-object select select-string sls where-object where ? foreach-object foreach % sort-object sort group-object group measure-object measure
		format-table ft format-list fl out-string out-null write-output echo write-host get-filehash cd sl set-location if else elseif switch default`
	powerShellRemovers = "move-item mi mv move rename-item rni ren remove-item ri rm del erase rd rmdir"
)

// analysePowerShell knows no paths, so a command that moves or deletes may do so to any file.
func analysePowerShell(command string) Reach {
	var r Reach
	command = strings.ToLower(command)
	if strings.ContainsAny(command, ">`") || regexp.MustCompile(`::|\.\w+\(|\$\(|(^|[^&])&([^&]|$)`).MatchString(command) {
		r.anything()
	}
	for _, argv := range splitPowerShell(strings.ReplaceAll(command, `\`, "/")) {
		name := strings.TrimSuffix(strings.TrimSuffix(path.Base(argv[0]), ".exe"), ".cmd")
		r.classify(name, argv[1:])
		forced := slices.ContainsFunc(argv, func(argument string) bool { return strings.HasPrefix(argument, "-fo") })
		switch {
		case isOneOf(argv[0], powerShellReaders) || strings.HasPrefix(name, "$") && !strings.Contains(name, "."):
		case regexp.MustCompile(`^\$_\.(name|extension|length|fullname)$`).MatchString(name) && len(argv) > 1: // compared, not assigned
		case isOneOf(argv[0], "mkdir md") || isOneOf(argv[0], "new-item ni") && (!forced || slices.Contains(argv, "directory")):
			if r.Writes = true; isOneOf(argv[0], "new-item ni") && !slices.Contains(argv, "directory") {
				r.makes = append(r.makes, target{pattern: unknown})
			}
		case isOneOf(argv[0], powerShellRemovers):
			if strings.Contains(command, "temp") || strings.Contains(command, "tmp") { // it may bring files in from there
				r.makes = append(r.makes, target{pattern: unknown})
			}
			if r.Writes = true; forced || !isOneOf(argv[0], "move-item mi mv move rename-item rni ren") { // only -Force replaces a file
				r.removes = append(r.removes, target{pattern: unknown})
			}
		default:
			r.anything()
		}
	}
	return r
}
