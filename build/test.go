package main

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const linterVersion = "v2.15.0"

func test() error {
	for _, stage := range []func() error{setUpTests, checkGenerated, buildAll} {
		if err := stage(); err != nil {
			return err
		}
	}
	return runAll(slices.Concat(
		[]step{
			npm("run", "--silent", "lint"),
			npm("run", "--silent", "typecheck"),
			npm("run", "--silent", "test"),
			do("golangci-lint", "run", "--build-tags", windowTags),
			do("go", "test", "-race", "./app/...", "./backend/...", "./build/...", "./internal/..."),
			// These run the programs in build/bin, which Go's test cache cannot see.
			do("go", "test", "-race", "-count=1", "-p=1", "./tests/..."),
			npm("run", "--silent", "test:browser"),
		},
		compile("windows", filepath.Join(binFolder, "windows")),
		[]step{
			do("golangci-lint", "run", "--tests=false", "--build-tags", windowTags, "./app/...", "./backend/...", "./internal/proc").with("GOOS=windows"),
			do("go", "build", "./...").with("GOOS=darwin", "GOARCH=arm64", "CGO_ENABLED=0"),
		},
	)...)
}

// setUpTests installs the tests' programs and model in the user's cache folder,
// and points this process's environment at them.
func setUpTests() error {
	if runtime.GOOS != "linux" {
		return errors.New("the tests need Linux, for bubblewrap and X11")
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	cache = filepath.Join(cache, "osagent-build")
	if err := ensurePackages(slices.Concat(runPackages, testPackages)); err != nil {
		return err
	}
	if err := ensureNodeModules(); err != nil {
		return err
	}
	llama, err := ensureLlama(filepath.Join(cache, "llama"))
	if err != nil {
		return err
	}
	powerShell := filepath.Join(cache, "powershell", "bin") // for the Windows shell's driver
	if !onPath("pwsh") && !exists(filepath.Join(powerShell, "pwsh")) && conda() != "" {
		if err := condaInstall("powershell", filepath.Dir(powerShell)); err != nil {
			return err
		}
	}
	linter := filepath.Join(cache, "golangci-lint-"+linterVersion)
	if err := ensureLinter(linter); err != nil {
		return err
	}
	model, err := ensureTestModel(cache)
	if err != nil {
		return err
	}
	return errors.Join(
		// The conda folders go last, since they hold other programs too.
		os.Setenv("PATH", strings.Join([]string{linter, os.Getenv("PATH"), llama, powerShell}, string(filepath.ListSeparator))),
		os.Setenv("OSAGENT_TEST_MODEL", model),
		// llama.cpp's threads spin while they wait for each other, which is very slow on a busy machine.
		os.Setenv("LLAMA_ARG_THREADS", "1"),
	)
}

func ensureLinter(folder string) error {
	if exists(filepath.Join(folder, "golangci-lint")) {
		return nil
	}
	if err := consent("golangci-lint " + linterVersion + ", into " + folder); err != nil {
		return err
	}
	return runAll(do("go", "install", "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@"+linterVersion).with("GOBIN=" + folder))
}
