package shellrules

import (
	"cmp"
	"slices"
	"strings"
)

// downloaders has, for each program, the subcommands that fetch from the network.
var downloaders = map[string]string{
	"npm": "install i ci add update up", "pnpm": "install i add update up", "yarn": "install add upgrade up", "bun": "install i add update",
	"pip": "install download", "pipx": "install", "uv": "add sync lock install", "poetry": "install add update lock", "conda": "install create update",
	"cargo": "install fetch add update", "go": "get install download tidy", "gem": "install update", "bundle": "install update",
	"composer": "install require update", "dotnet": "restore add", "git": "clone fetch pull push ls-remote",
}

// systemInstallers need the host, not just the network.
const systemInstallers = "apt apt-get dnf yum zypper apk brew port snap flatpak winget choco scoop"

// These take minutes on an ordinary project, and then end, as a server would not.
const (
	builders  = "make cmake ninja mvn gradle gradlew pytest tox ffmpeg"
	runners   = "npm pnpm yarn bun cargo go dotnet"
	longTasks = "test t build check lint vet clippy"
)

// classify notes what a program needs, whichever shell runs it.
func (r *Reach) classify(name string, arguments []string) {
	if name = strings.TrimRight(name, "0123456789."); (name == "python" || name == "py") && len(arguments) > 1 && arguments[0] == "-m" {
		name, arguments = arguments[1], arguments[2:]
	}
	words := names(arguments, "-C -c --prefix --cwd --dir --filter")
	if len(words) > 1 && (name == "uv" && words[0] == "pip" || name == "go" && words[0] == "mod") {
		words = words[1:]
	}
	first := append(slices.Clip(words), "")[0]
	r.Slow = r.Slow || isOneOf(name, builders) || isOneOf(name, runners) && hasAnyOf(words[:min(len(words), 2)], longTasks)
	r.Commits = r.Commits || name == "git" && commits(first, arguments)
	switch {
	case hasAnyOf(arguments, "--offline --no-index --help --version"):
	case isOneOf(name, "curl wget invoke-webrequest iwr invoke-restmethod irm"):
		if slices.ContainsFunc(arguments, isRemoteURL) {
			r.Network = cmp.Or(r.Network, name)
		}
	case name == "git" && first == "clone" && !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, ":") }):
	case isOneOf(first, downloaders[name]) || name == "yarn" && first == "":
		r.Network, r.Slow = cmp.Or(r.Network, strings.TrimSpace(name+" "+first)), true
		r.Installs = r.Installs || name != "git"
	case isOneOf(name, systemInstallers) && isOneOf(first, "install reinstall upgrade add") || name == "pacman" && hasAnyOf(arguments, "-S -Sy -Syu -U"):
		r.Installs = true
	}
}

func commits(subcommand string, arguments []string) bool {
	return isOneOf(subcommand, "commit revert merge cherry-pick rebase am") && !hasAnyOf(arguments, "--dry-run --no-commit --abort --ff-only")
}

func isRemoteURL(argument string) bool {
	_, rest, isURL := strings.Cut(argument, "://")
	return isURL && !strings.HasPrefix(argument, "file:") && !strings.HasPrefix(rest, "localhost") && !strings.HasPrefix(rest, "127.0.0.1")
}
