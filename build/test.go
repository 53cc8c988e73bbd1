package main

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// propertyTest is five times slower under the race detector, so there it runs fewer sequences.
const propertyTest = "TestUndoAndRedoGiveIdenticalTrees"

const linterVersion = "v2.15.0"

func test() error {
	for _, stage := range []func() error{setUpTests, checkGenerated, buildAll} {
		if err := stage(); err != nil {
			return err
		}
	}
	// SQLite is C translated to Go, and wazero runs PDFium. Watching them for races would take longer than all our own code.
	// The linker may take wazero's copy of sync.Map for everyone. With its atomics inlined, the detector would report false races.
	const unwatched = "=-race=false -d=ssa/intrinsics/off"
	raceTest := func(arguments ...string) step {
		// The linter has vetted it all. Many tests mostly wait, so one more package runs than there are cores.
		command := []string{
			"go", "test", "-race", "-vet=off", "-p", strconv.Itoa(runtime.NumCPU() + 1),
			"-gcflags=modernc.org/...=-race=false", "-gcflags=github.com/tetratelabs/wazero/..." + unwatched,
		}
		return do(append(command, arguments...)...).with("GORACE=atexit_sleep_ms=0")
	}
	otherSystems := meanwhile(checkOtherSystems)
	frontEnd := meanwhile(func() error {
		return runAll(npm("run", "--silent", "lint"), npm("run", "--silent", "typecheck"), npm("run", "--silent", "test"))
	})
	err := errors.Join(runAll(do("golangci-lint", "run", "--allow-parallel-runners", "--build-tags", windowTags)), frontEnd())
	if err == nil { // the property test has one core's work, beside packages that often wait
		property := meanwhile(func() error {
			return runAll(
				do("go", "test", "-vet=off", "-run", propertyTest, "./backend/engine").with("CGO_ENABLED=0"),
				raceTest("-run", propertyTest, "./backend/engine", "-args", "-worlds", "2"),
			)
		})
		err = errors.Join(runAll(raceTest("-skip", propertyTest, "./app/...", "./backend/...", "./build/...", "./internal/...")), property())
	}
	if err == nil { // each of these keeps about one core busy
		browser := meanwhile(func() error { return runAll(npm("run", "--silent", "test:browser")) })
		// These run the programs in build/bin, which Go's test cache cannot see.
		err = errors.Join(runAll(raceTest("-count=1", "./tests/...")), browser())
	}
	return errors.Join(err, otherSystems())
}

// meanwhile starts work, and returns a function that waits for it.
func meanwhile(work func() error) (wait func() error) {
	wait = sync.OnceValue(work)
	go func() { _ = wait() }()
	return wait
}

// checkOtherSystems builds for Windows and macOS, with the processor time that the tests leave over.
func checkOtherSystems() error {
	steps := append(compile("windows", filepath.Join(binFolder, "windows")),
		do("go", "build", "-gcflags=all=-N -l", "./...").with("GOOS=darwin", "GOARCH=arm64", "CGO_ENABLED=0"),
		// Other systems' decisions are portable code, which Windows leaves unused.
		do("golangci-lint", "run", "--allow-parallel-runners", "--tests=false", "--disable=unused", "--build-tags", windowTags, "./app/...", "./backend/...", "./internal/proc").with("GOOS=windows"),
	)
	for i := range steps {
		steps[i].argv = append([]string{"nice", "-n", "19"}, steps[i].argv...)
	}
	return runAll(steps...)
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
	linter := filepath.Join(cache, "golangci-lint-"+linterVersion)
	install, err := linterSteps(linter)
	if err != nil {
		return err
	}
	linterIsReady := meanwhile(func() error { return runAll(install...) }) // it compiles while the rest downloads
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
	model, err := ensureTestModel(cache)
	if err != nil {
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
	return errors.Join(
		linterIsReady(),
		// The conda folders go last, since they hold other programs too.
		os.Setenv("PATH", strings.Join([]string{linter, mcpServers, os.Getenv("PATH"), llama, powerShell}, string(filepath.ListSeparator))),
		os.Setenv("OSAGENT_TEST_MODEL", model),
		os.Setenv("OSAGENT_TEST_PYTHON", python),
		// llama.cpp's threads spin while they wait for each other, which is very slow on a busy machine.
		os.Setenv("LLAMA_ARG_THREADS", "1"),
	)
}

// linterSteps returns none if it is installed. It needs no cgo, since gcc may be yet to come.
func linterSteps(folder string) ([]step, error) {
	if exists(filepath.Join(folder, "golangci-lint")) {
		return nil, nil
	}
	install := do("go", "install", "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@"+linterVersion).with("GOBIN="+folder, "CGO_ENABLED=0")
	return []step{install}, consent("golangci-lint " + linterVersion + ", into " + folder)
}
