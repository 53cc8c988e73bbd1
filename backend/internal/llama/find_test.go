package llama

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"osagent/internal/testenv"
)

func TestFindServer(t *testing.T) {
	for _, place := range []string{".", "llama-b9222", "bin", "build/bin"} {
		t.Setenv("PATH", t.TempDir())
		dir := testenv.DataDir(t)
		if _, err := FindServer(dir); err == nil || !strings.Contains(err.Error(), dir.Llama()) {
			t.Errorf("with none installed: %v", err)
		}
		// The one on PATH, added second, wins.
		for _, want := range []string{filepath.Join(dir.Llama(), place, "llama-server"), filepath.Join(os.Getenv("PATH"), "llama-server")} {
			testenv.Write(t, want, "")
			testenv.Must(t, os.Chmod(want, 0o755))
			if got, err := FindServer(dir); got != want {
				t.Errorf("found %q, %v; want %q", got, err, want)
			}
		}
	}
}

func TestFindModel(t *testing.T) {
	dir := testenv.DataDir(t)
	if _, err := FindModel(dir, ""); !errors.Is(err, ErrNoModel) {
		t.Errorf("in an empty folder: %v", err)
	}
	for i, name := range []string{"old.GGUF", "big-00001-of-00002.gguf", "big-00002-of-00002.gguf", "mmproj-F16.gguf", "._old.gguf", "notes.txt"} {
		path := filepath.Join(dir.Models(), name)
		testenv.Write(t, path, "GGUF")
		testenv.Must(t, os.Chtimes(path, time.Time{}, time.Unix(int64(1000+i), 0)))
	}
	if got := ModelFiles(dir); !slices.Equal(got, []string{"big-00001-of-00002.gguf", "old.GGUF"}) {
		t.Errorf("files = %q", got)
	}
	for _, name := range []string{"", "big-00001-of-00002"} {
		if path, err := FindModel(dir, name); err != nil || filepath.Base(path) != "big-00001-of-00002.gguf" {
			t.Errorf("%q: %s, %v", name, path, err)
		}
	}
	testenv.Write(t, filepath.Join(dir.Models(), "page.gguf"), "<html>")
	for name, says := range map[string]string{"page.gguf": "not a GGUF model", "absent.gguf": "no model file"} {
		if _, err := FindModel(dir, name); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestArgumentsFollowTheBuildsHelp(t *testing.T) {
	got := strings.Join(Plan{ContextSize: 4096, thinkingTokens: 512}.arguments("m.gguf", "1", "--jinja  use templates"), " ")
	if got != "-m m.gguf --host 127.0.0.1 --port 1 -c 4096 -np 1 --jinja" {
		t.Errorf("arguments = %s", got)
	}
}

func TestTheUsersRequestsGoFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q queue
		testenv.Must(t, q.enter(t.Context(), true))
		cancellable, cancel := context.WithCancel(t.Context())
		var order []string
		for _, name := range []string{"background", "user 1", "gave up", "user 2"} {
			ctx := t.Context()
			if name == "gave up" {
				ctx = cancellable
			}
			go func() {
				if q.enter(ctx, name == "background") == nil {
					order = append(order, name)
					q.leave()
				}
			}()
			synctest.Wait()
		}
		cancel()
		synctest.Wait()
		q.leave()
		synctest.Wait()
		if !slices.Equal(order, []string{"user 1", "user 2", "background"}) || q.busy {
			t.Errorf("order = %q, busy = %v", order, q.busy)
		}
	})
}

func TestAFailureIsExplainedByItsFirstError(t *testing.T) {
	const log = "0.00.001 I srv main: loading\n0.00.013 E gguf_init: failed to read header\n0.00.014 E srv main: exiting\n"
	if got := firstError(log); got != "gguf_init: failed to read header" {
		t.Errorf("got %q", got)
	}
}
