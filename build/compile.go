package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

const binFolder = "build/bin"

func buildAll() error {
	if err := buildPage(); err != nil {
		return err
	}
	return runAll(compile(runtime.GOOS, binFolder)...)
}

// buildPage also installs what compiling needs.
func buildPage() error {
	if err := ensurePackages(runPackages); err != nil {
		return err
	}
	if err := ensureNodeModules(); err != nil {
		return err
	}
	return runAll(npm("run", "--silent", "build"))
}

// compile returns the steps that build both programs for a system.
func compile(system, folder string, flags ...string) []step {
	linking := "-s -w -X osagent/internal/version.Release=" + releaseVersion()
	suffix, windowLinking, coreCgo, windowCgo := "", linking, "0", "1"
	switch system {
	case "windows":
		suffix, windowLinking, windowCgo = ".exe", linking+" -H windowsgui", "0"
	case "darwin":
		coreCgo = "1" // for the tray and the hotkey
	}
	core, window := filepath.Join(folder, "osagent"+suffix), filepath.Join(folder, "osagent-desktop"+suffix)
	build := func(cgo string, arguments ...string) step {
		return do(slices.Concat([]string{"go", "build"}, flags, arguments)...).with("GOOS="+system, "CGO_ENABLED="+cgo)
	}
	return []step{
		build(coreCgo, "-ldflags", linking, "-o", core, "./app/osagent"),
		build(windowCgo, "-ldflags", windowLinking, "-tags", windowTags, "-o", window, "."),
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
