package main

import (
	"os"
	"path"
	"path/filepath"
)

// cacheFolder holds the programs and models that only building and testing need.
func cacheFolder() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "osagent-build"), err
}

// goToolSteps returns none if it is installed. It needs no cgo, since gcc may be yet to come.
func goToolSteps(program, version, folder string) ([]step, error) {
	name := path.Base(program)
	if onPath(filepath.Join(folder, name)) {
		return nil, nil
	}
	install := do("go", "install", program+"@"+version).with("GOBIN="+folder, "CGO_ENABLED=0")
	return []step{install}, consent(name + " " + version + ", into " + folder)
}
