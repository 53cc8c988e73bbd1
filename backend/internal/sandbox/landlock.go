package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Versions of Landlock's interface.
const (
	landlockStopsTruncation = 3 // Linux 6.2
	landlockStopsSignals    = 6 // Linux 6.12
)

// harmlessDevices are all that a command gets of the real /dev, which also has the user's terminals.
var harmlessDevices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}

// landlockSupport says what a kernel with this version of Landlock offers. Version 0 is none.
func landlockSupport(version int) Support {
	const limits = "Commands can see the names of hidden files and other processes, and change permissions and times outside their folders"
	switch {
	case version == 0:
		return Support{Kind: None, Problem: "the kernel has no Landlock"}
	case version < landlockStopsTruncation:
		return Support{Kind: None, Problem: "this kernel's Landlock cannot stop a file from being emptied, which takes Linux 6.2"}
	case version < landlockStopsSignals:
		return Support{Kind: Landlock, Limits: limits + ", and they can signal your other programs."}
	}
	return Support{Kind: Landlock, Limits: limits + "."}
}

// landlockCommand confines argv with nothing but Landlock and seccomp.
func (v View) landlockCommand(argv []string) *exec.Cmd {
	list := slices.DeleteFunc(v.rules.existing(), closedAnyway)
	r := restriction{alone: true, network: v.policy.Network, write: slices.Clone(harmlessDevices)}
	if v.policy.ConfineReads {
		list = append(list, rule{path: "/proc"})
	} else {
		list = append(list, rule{path: "/"}, rule{path: "/dev", access: hidden})
	}
	list.sort()
	for _, rule := range list {
		if rule.access.canRead() {
			// Listing a folder cannot be allowed without allowing it for the hidden ones inside.
			r.list = append(r.list, rule.path)
			r.read = append(r.read, list.cover(rule.path, access.canRead)...)
		}
		if rule.access == writable {
			r.write = append(r.write, list.cover(rule.path, func(a access) bool { return a == writable })...)
		}
	}
	return exec.Command("/proc/self/exe", r.arguments(argv)...)
}

// closedAnyway spares /etc from being split for secrets that only root can read.
func closedAnyway(r rule) bool {
	if r.access != hidden || !slices.Contains(secretsInSystem, r.path) {
		return false
	}
	var err error
	if r.info.IsDir() {
		_, err = os.Stat(r.path + "/.")
	} else {
		_, err = os.ReadFile(r.path)
	}
	return errors.Is(err, fs.ErrPermission)
}

// cover returns paths that together hold what is allowed at or below path, and
// nothing else. Landlock can only add, so a folder with an exception somewhere
// inside is replaced by its entries, and gets no right of its own.
func (list rules) cover(path string, allowed func(access) bool) []string {
	if !allowed(list.match(path).access) {
		return nil
	}
	var inner []string
	for _, r := range list {
		if !allowed(r.access) && Within(r.path, path) {
			inner = append(inner, childToward(path, r.path)) // the folder may not be listable
		}
	}
	if len(inner) == 0 {
		return []string{path}
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink == 0 {
			inner = append(inner, filepath.Join(path, entry.Name()))
		}
	}
	slices.Sort(inner)
	var paths []string
	for _, child := range slices.Compact(inner) {
		paths = append(paths, list.cover(child, allowed)...)
	}
	return paths
}

// childToward returns the entry of folder that leads to a path strictly inside it.
func childToward(folder, path string) string {
	for filepath.Dir(path) != folder {
		path = filepath.Dir(path)
	}
	return path
}
