package main

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
)

// propertyTest is five times slower under the race detector, so there it runs fewer sequences.
const propertyTest = "TestUndoAndRedoGiveIdenticalTrees"

// noDebugger saves a fifth of the compiler's time. Stack traces and race reports do without it.
const noDebugger = "-dwarf=false"

func test() error {
	for _, stage := range []func() error{setUpTests, checkGenerated, buildAll} {
		if err := stage(); err != nil {
			return err
		}
	}
	if runtime.GOOS != "linux" {
		return testPortableParts()
	}
	// SQLite is C translated to Go, and wazero runs PDFium. Watching them for races would take longer than all our own code.
	// The linker may take wazero's copy of sync.Map for everyone. With its atomics inlined, the detector would report false races.
	const unwatched = " -race=false -d=ssa/intrinsics/off"
	raceTest := func(arguments ...string) step {
		// The linter has vetted it all. Many tests mostly wait, so one more package runs than there are cores.
		command := []string{
			"go", "test", "-race", "-vet=off", "-p", strconv.Itoa(runtime.NumCPU() + 1),
			"-gcflags=all=" + noDebugger, // a package gets only the last of these that fits it
			"-gcflags=modernc.org/...=" + noDebugger + " -race=false",
			"-gcflags=github.com/tetratelabs/wazero/...=" + noDebugger + unwatched,
		}
		return do(append(command, arguments...)...).with("GORACE=atexit_sleep_ms=0")
	}
	otherSystems := meanwhile(checkOtherSystems)
	frontEnd := meanwhile(func() error { return runAll(frontEndChecks()...) })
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
	err = errors.Join(err, otherSystems())
	for _, note := range goingWithout {
		say("%s", note)
	}
	return err
}

func frontEndChecks() []step {
	return []step{npm("run", "--silent", "lint"), npm("run", "--silent", "typecheck"), npm("run", "--silent", "test")}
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
		do("go", "build", "./...").with("GOOS=darwin", "GOARCH=arm64", "CGO_ENABLED=0"),
		// Other systems' decisions are portable code, which Windows leaves unused.
		do("golangci-lint", "run", "--allow-parallel-runners", "--tests=false", "--disable=unused", "--build-tags", windowTags, "./app/...", "./backend/...", "./internal/proc", "./internal/install").with("GOOS=windows"),
	)
	for i := range steps {
		steps[i].argv = append([]string{"nice", "-n", "19"}, steps[i].argv...)
		// Nothing runs these, and not optimising halves the work. As a variable, it reaches the linter's compiling too.
		steps[i].env = append(steps[i].env, "GOFLAGS="+os.Getenv("GOFLAGS")+" '-gcflags=all=-N -l "+noDebugger+"'")
	}
	return runAll(steps...)
}
