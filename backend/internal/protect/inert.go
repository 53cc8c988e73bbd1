package protect

import (
	"bytes"
	"path"
	"runtime"
	"slices"
	"strings"
)

// inertKeys run nothing whatever their value. A * stands for the subsection.
var inertKeys = []string{
	"core.repositoryformatversion", "core.filemode", "core.bare", "core.logallrefupdates", "core.ignorecase",
	"core.precomposeunicode", "core.symlinks", "core.autocrlf", "core.eol", "extensions.objectformat", "extensions.refstorage",
	"user.name", "user.email", "init.defaultbranch", "pull.rebase", "submodule.active", "submodule.*.active",
	"remote.*.fetch", "remote.*.tagopt", "remote.*.promisor", "remote.*.partialclonefilter",
	"branch.*.merge", "branch.*.rebase",
}

// addressKeys are inert if their value is a plain address.
var addressKeys = []string{"remote.*.url", "remote.*.pushurl", "branch.*.remote", "branch.*.pushremote", "submodule.*.url"}

// Harmless reports whether a change to a protected file can stand unasked: the
// file is a git config, and it gains only settings that run nothing. A file that
// is missing before or after is passed as nil.
func Harmless(path string, before, after []byte) bool {
	if !isGitConfig(system(runtime.GOOS).canonical(path)) {
		return false
	}
	now, understood := parseGitConfig(after)
	if !understood {
		return bytes.Equal(before, after)
	}
	earlier, _ := parseGitConfig(before)
	// Order counts, since the last of two settings wins.
	for _, kept := range slices.DeleteFunc(now, setting.inert) {
		at := slices.Index(earlier, kept)
		if at < 0 {
			return false
		}
		earlier = earlier[at+1:]
	}
	return true
}

// InertGitConfig reports whether a git config holds only settings that run nothing.
func InertGitConfig(data []byte) bool {
	settings, understood := parseGitConfig(data)
	return understood && len(slices.DeleteFunc(settings, setting.inert)) == 0
}

func isGitConfig(file string) bool {
	if strings.Contains(file, "/.git/hooks/") {
		return false
	}
	name := path.Base(file)
	return name == ".gitconfig" && !strings.Contains(file, "/.config/") || strings.HasSuffix(file, "/.config/git/config") ||
		(name == "config" || name == "config.worktree") && inRepository(file)
}

func (s setting) inert() bool {
	key := s.section + "." + s.name
	if s.subsection != "" {
		key = s.section + ".*." + s.name
	}
	return slices.Contains(inertKeys, key) && !strings.HasPrefix(s.value, "-") || slices.Contains(addressKeys, key) && plainAddress(s.value)
}

// plainAddress is false for what makes git start a helper, or reads as one of ssh's options.
func plainAddress(address string) bool {
	if scheme, rest, found := strings.Cut(address, "://"); found {
		if !slices.Contains([]string{"https", "http", "ssh", "git", "file"}, scheme) {
			return false
		}
		address = rest
	}
	return !strings.HasPrefix(address, "-") && !strings.Contains(address, "@-") &&
		!strings.Contains(address, "::") && !strings.ContainsAny(address, "\n`$")
}
