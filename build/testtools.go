package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const (
	linterProgram = "github.com/golangci/golangci-lint/v2/cmd/golangci-lint"
	linterVersion = "v2.15.0"
)

// setUpTests installs the tests' programs and model in the user's cache folder,
// and points this process's environment at them.
func setUpTests() error {
	if runtime.GOOS != "linux" {
		return ensureNodeModules() // the portable tests need no more
	}
	cache, err := cacheFolder()
	if err != nil {
		return err
	}
	linter := filepath.Join(cache, "golangci-lint-"+linterVersion)
	install, err := goToolSteps(linterProgram, linterVersion, linter)
	if err != nil {
		return err
	}
	linterIsReady := meanwhile(func() error { return runQuietly(install...) }) // it compiles while the rest downloads
	if err := ensurePackages(slices.Concat(runPackages, testPackages)); err != nil {
		return err
	}
	if err := ensureNodeModules(); err != nil {
		return err
	}
	var model string
	llama, err := ensureLlama(filepath.Join(cache, "llama"))
	if err == nil || onPath("llama-server") {
		model, err = ensureTestModel(cache)
	}
	if err := goWithout("llama-server and its model", err); err != nil {
		return err
	}
	powerShell, err := ensurePowerShell(filepath.Join(cache, "powershell"))
	if err := goWithout("PowerShell", err); err != nil {
		return err
	}
	mcpServers, err := ensureMCPServers(cache)
	if err != nil {
		return err
	}
	python, err := ensureReaders(cache)
	if err != nil {
		return err
	}
	if len(install) > 0 {
		say("Finishing the install of golangci-lint")
	}
	return errors.Join(
		linterIsReady(),
		// The conda folders go last, since they hold other programs too.
		os.Setenv("PATH", searchPath(linter, mcpServers, os.Getenv("PATH"), llama, powerShell)),
		os.Setenv("OSAGENT_TEST_MODEL", model),
		os.Setenv("OSAGENT_TEST_PYTHON", python),
		// llama.cpp's threads spin while they wait for each other, which is very slow on a busy machine.
		os.Setenv("LLAMA_ARG_THREADS", "1"),
	)
}

// goingWithout is said again at the end, where it is seen.
var goingWithout []string

// goWithout forgives a failure to install something whose tests can skip, except in CI.
func goWithout(what string, err error) error {
	if err == nil || os.Getenv("CI") != "" {
		return err
	}
	note := fmt.Sprintf("The tests that need %s are skipped: %v", what, err)
	goingWithout = append(goingWithout, note)
	say("%s", note)
	return nil
}

// searchPath leaves out what is empty, which would stand for the current folder.
func searchPath(folders ...string) string {
	return strings.Join(slices.DeleteFunc(folders, func(folder string) bool { return folder == "" }), string(filepath.ListSeparator))
}

// ensurePowerShell returns a folder to add to PATH, if one is needed. It runs the Windows shell's driver.
func ensurePowerShell(prefix string) (string, error) {
	programs := filepath.Join(prefix, "bin")
	switch {
	case onPath("pwsh"):
		return "", nil
	case exists(filepath.Join(programs, "pwsh")):
		return programs, nil
	case conda() == "":
		return "", errors.New("neither pwsh nor a conda client to install it is on PATH")
	}
	return programs, condaInstall("powershell", prefix)
}
