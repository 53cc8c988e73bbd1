package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

const binFolder = "build/bin"

func buildAll() error {
	if err := ensurePackages(runPackages); err != nil {
		return err
	}
	if err := ensureNodeModules(); err != nil {
		return err
	}
	return runAll(append([]step{npm("run", "--silent", "build")}, compile(runtime.GOOS, binFolder)...)...)
}

// compile returns the steps that build both programs for a system.
func compile(system, folder string) []step {
	suffix, windowFlags, coreCgo, windowCgo := "", "-s -w", "0", "1"
	switch system {
	case "windows":
		suffix, windowFlags, windowCgo = ".exe", "-s -w -H windowsgui", "0"
	case "darwin":
		coreCgo = "1" // for the tray and the hotkey
	}
	core, window := filepath.Join(folder, "osagent"+suffix), filepath.Join(folder, "osagent-desktop"+suffix)
	return []step{
		do("go", "build", "-ldflags", "-s -w", "-o", core, "./app/osagent").with("GOOS="+system, "CGO_ENABLED="+coreCgo),
		do("go", "build", "-ldflags", windowFlags, "-tags", windowTags, "-o", window, ".").with("GOOS="+system, "CGO_ENABLED="+windowCgo),
	}
}

const windowTags = "desktop,production,webkit2_41"

// ensureNodeModules installs the front end's packages when the lock file has changed.
func ensureNodeModules() error {
	if !onPath("npm") {
		return errors.New("npm was not found; install Node.js 20.19 or later")
	}
	lock, err := os.ReadFile("frontend/package-lock.json")
	if err != nil {
		return err
	}
	const stampFile = "frontend/node_modules/.lock-digest"
	digest := fmt.Sprintf("%x", sha256.Sum256(lock))
	if stamp, _ := os.ReadFile(stampFile); string(stamp) == digest {
		return nil
	}
	if err := consent("the front end's npm packages, into frontend/node_modules"); err != nil {
		return err
	}
	if err := runAll(npm("ci", "--no-audit", "--no-fund")); err != nil {
		return err
	}
	return os.WriteFile(stampFile, []byte(digest), 0o644)
}
