package sandbox

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// systemPaths are what programs need in order to run.
var systemPaths = map[string][]string{
	"linux": {
		"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/sys", "/nix", "/gnu", "/snap",
		"/run/current-system", "/etc/resolv.conf", "/var/lib/dpkg", "/var/cache/fontconfig",
	},
	"darwin": {
		"/usr", "/bin", "/sbin", "/opt", "/nix", "/Library", "/Applications", "/private/etc", "/private/var/db", "/private/var/select",
		"/private/var/run/resolv.conf", "/System/Library", "/System/Applications", "/System/Cryptexes", "/System/Volumes/Preboot",
	},
}

// toolchainsInHome are used by programs on PATH, from outside their own prefix.
var toolchainsInHome = []string{
	".gitconfig", ".config/git", ".gitignore_global", ".rustup", ".nvm", "go/pkg/mod", ".config/go/env",
	".local/lib", ".local/pipx", ".local/share/pipx", ".local/share/uv", ".local/share/mise",
}

// link is a symbolic link on the way to a readable place.
type link struct{ path, target string }

// addReadable adds rules for what would otherwise be out of reach: under the
// private /tmp, or anywhere when reads are confined.
func (v *View) addReadable(masks rules) {
	p := v.policy
	var paths []string
	named := p.Readable
	if p.ConfineReads {
		for _, path := range p.toolchains() {
			target, err := filepath.EvalSymlinks(path)
			tooBroad := TooBroad(target, p.Home) && !slices.Contains(systemPaths[runtime.GOOS], path)
			if err != nil || tooBroad || target != path && leadsThrough(path, v.grants) {
				continue
			}
			if paths = append(paths, target); target != path {
				v.links = append(v.links, link{path, target})
			}
		}
	} else {
		named = append([]string{p.Home}, named...)
	}
	for _, path := range named {
		if (p.ConfineReads || v.Kind == Bubblewrap && Within(path, "/tmp")) && resolveExisting(path) == path {
			paths = append(paths, path)
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return v.Kind == Bubblewrap && path == "/tmp" || withinAny(path, v.grants) || masks.hides(path)
	})
	// A home folder may be inside a system folder, such as /usr/home.
	inHome := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !Within(path, p.Home) })
	if paths = outermost(paths); p.ConfineReads && withinAny(p.Home, paths) && !withinAny(p.Home, p.Readable) && !withinAny(p.Home, v.grants) {
		v.rules = append(v.rules, newRule(p.Home, unreadable))
		paths = append(paths, outermost(inHome)...)
	}
	for _, path := range paths {
		v.rules = append(v.rules, newRule(path, readOnly))
	}
}

// toolchains returns the system's folders, those on PATH with their installations, and git's settings.
func (p Policy) toolchains() []string {
	paths := slices.Clone(systemPaths[runtime.GOOS])
	for _, name := range toolchainsInHome {
		paths = append(paths, filepath.Join(p.Home, name))
	}
	for _, variable := range []string{"SystemRoot", "ProgramFiles", "ProgramFiles(x86)", "GOROOT", "JAVA_HOME", "GIT_CONFIG_GLOBAL", "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"} {
		paths = append(paths, os.Getenv(variable))
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if folder = filepath.Clean(folder); filepath.IsAbs(folder) && !Within(folder, "/usr") {
			if paths = append(paths, folder); p.isInstallation(folder) {
				paths = append(paths, filepath.Dir(folder))
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) })
}

// isInstallation tells ~/.pyenv/shims and ~/miniconda/bin, whose programs need the
// folder above, from ~/Documents/bin and ~/.local/bin, which have the user's files there.
func (p Policy) isInstallation(programs string) bool {
	prefix := filepath.Dir(programs)
	if !slices.Contains([]string{"bin", "sbin", "shims"}, filepath.Base(programs)) || prefix == filepath.Join(p.Home, ".local") {
		return false
	}
	return slices.ContainsFunc([]string{"lib", "libexec", "pkg", "versions", "installs", "tools", "registry"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(prefix, name))
		return err == nil
	})
}
