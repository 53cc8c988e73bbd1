// Package testenv gives tests temporary homes, the outside programs they need,
// and ways to watch processes.
package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"osagent/internal/datadir"
)

// ModelVariable holds the path of the test model. `go run ./build test` sets it.
const ModelVariable = "OSAGENT_TEST_MODEL"

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Folder returns a new folder that a sandboxed command sees at the same path, which has no links.
func Folder(t testing.TB) string {
	t.Helper()
	folder, err := os.MkdirTemp(temporaryRoot(), "osagent-test-")
	Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	folder, err = filepath.EvalSymlinks(folder)
	Must(t, err)
	return folder
}

// DataDir returns an empty data folder inside a temporary home.
func DataDir(t testing.TB) datadir.Dir {
	t.Helper()
	dir, err := datadir.At(filepath.Join(Folder(t), datadir.DefaultName))
	Must(t, err)
	return dir
}

// Write creates a file and the folders above it.
func Write(t testing.TB, path, content string) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(t, os.WriteFile(path, []byte(content), 0o644))
}

// Read returns a file's content.
func Read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	return string(data)
}

// Exists reports whether there is anything at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsPrivate reports whether a file's mode keeps other users out. Windows has no
// such mode: there a file has the permissions of the user's profile.
func IsPrivate(t testing.TB, path string) bool {
	t.Helper()
	info, err := os.Stat(path)
	Must(t, err)
	return info.Mode().Perm() == 0o600 || runtime.GOOS == "windows"
}

// Program returns the path of a program that the test needs.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name)
	}
	return path
}

// Model returns the path of the test model, having checked for llama-server.
func Model(t testing.TB) string {
	t.Helper()
	Program(t, "llama-server")
	if os.Getenv(ModelVariable) == "" {
		missing(t, "the test model")
	}
	return os.Getenv(ModelVariable)
}

// Python returns one that has python-docx, openpyxl and python-pptx.
func Python(t testing.TB) string {
	t.Helper()
	if os.Getenv("OSAGENT_TEST_PYTHON") == "" {
		missing(t, "Python with the readers of Office files")
	}
	return os.Getenv("OSAGENT_TEST_PYTHON")
}

func missing(t testing.TB, what string) {
	t.Helper()
	Unavailable(t, what+" is missing; `go run ./build test` installs it")
}

// Unavailable skips a test that this machine cannot run, and fails it in CI.
func Unavailable(t testing.TB, reason string) {
	t.Helper()
	end := t.Skip
	if os.Getenv("CI") != "" {
		end = t.Fatal
	}
	end(reason)
}

// Eventually waits for condition. The limit only ends a test that has failed.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Garble overwrites with rubbish each 4 KB page of a database that holds text, and fails if none does.
func Garble(t testing.TB, path, text string) {
	t.Helper()
	before := Read(t, path)
	data := []byte(before)
	for page := range slices.Chunk(data, 4096) {
		if bytes.Contains(page, []byte(text)) {
			copy(page, strings.Repeat("rubbish ", 512))
		}
	}
	if string(data) == before {
		t.Fatalf("%s does not hold %q", path, text)
	}
	Must(t, os.WriteFile(path, data, 0o600))
}
