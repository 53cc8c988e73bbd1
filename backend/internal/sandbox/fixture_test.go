package sandbox

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"osagent/internal/testenv"
)

const secret = "s3cr3t"

type fixture struct {
	t testing.TB
	Policy
	// joined adds a second grant, so that bubblewrap mounts a junction.
	joined bool
}

func newFixture(t testing.TB) *fixture {
	testenv.Program(t, "bwrap")
	data := testenv.DataDir(t)
	home := filepath.Dir(string(data))
	testenv.SetHome(t, home)
	f := &fixture{t: t, Policy: Policy{Workspace: filepath.Join(home, "work"), Session: data.Session("mine"), Home: home, Data: data}}
	testenv.Must(t, os.Mkdir(f.Workspace, 0o755))
	return f
}

func newLandlockFixture(t *testing.T) *fixture {
	f := newFixture(t)
	if f.forced = new(landlockSupport(landlockVersion())); f.forced.Kind != Landlock {
		testenv.Unavailable(t, f.forced.Problem)
	}
	return f
}

// eachKind runs a test under every way of confining that Linux has.
func eachKind(t *testing.T, test func(*testing.T, *fixture)) {
	t.Run("bubblewrap", func(t *testing.T) { test(t, newFixture(t)) })
	t.Run("landlock", func(t *testing.T) { test(t, newLandlockFixture(t)) })
	t.Run("junction", func(t *testing.T) {
		f := newLandlockFixture(t)
		f.forced, f.joined = nil, true
		testenv.Must(t, os.Mkdir(f.second(), 0o755))
		test(t, f)
	})
}

func (f *fixture) second() string { return filepath.Join(filepath.Dir(string(f.Data)), "second") }

func (f *fixture) inHome(name string) string { return filepath.Join(f.Home, name) }

func (f *fixture) view() View {
	policy := f.Policy
	if f.joined {
		policy.Writable = append([]string{f.second()}, f.Writable...)
	}
	view, err := policy.View()
	testenv.Must(f.t, err)
	if !f.Off && f.forced == nil && view.Kind != Bubblewrap {
		f.t.Fatalf("no sandbox: %s", view.Problem)
	}
	return view
}

// run returns a confined program's output, and whether it succeeded.
func (f *fixture) run(argv ...string) (string, bool) {
	cmd, err := f.view().Command(argv...)
	testenv.Must(f.t, err)
	output, err := cmd.CombinedOutput()
	for _, file := range cmd.ExtraFiles {
		file.Close()
	}
	return string(output), err == nil
}

func (f *fixture) sh(script string) (string, bool) { return f.run("sh", "-c", script) }

// wantRead checks that the shell and the file tools both can, or both cannot, read path.
func (f *fixture) wantRead(path string, allowed bool) {
	f.t.Helper()
	if output, _ := f.run("cat", path); (output == secret) != allowed {
		f.t.Errorf("the shell read %s as %q", path, output)
	}
	var content []byte
	file, err := f.view().Open(path)
	if err == nil {
		content, err = io.ReadAll(file)
		file.Close()
	}
	if (string(content) == secret) != allowed {
		f.t.Errorf("the file tools read %s as %q, %v", path, content, err)
	}
}

// wantWrite checks that a write to path does, or does not, reach the real file.
func (f *fixture) wantWrite(path, realPath string, allowed bool) {
	f.t.Helper()
	holds := func(text string) bool { data, _ := os.ReadFile(realPath); return string(data) == text }
	if output, ok := f.run("sh", "-c", `printf shell > "$0"`, path); ok != allowed || holds("shell") != allowed {
		f.t.Errorf("the shell wrote %s: succeeded = %v, %s", path, ok, output)
	}
	if err := f.view().WriteFile(path, []byte("tool")); (err == nil) != allowed || holds("tool") != allowed {
		f.t.Errorf("the file tools wrote %s: %v", path, err)
	}
}

func (f *fixture) must(script string) {
	f.t.Helper()
	if output, ok := f.sh(script); !ok {
		f.t.Fatalf("%q failed: %s", script, output)
	}
}

func (f *fixture) mustNot(scripts ...string) {
	f.t.Helper()
	for _, script := range scripts {
		if _, ok := f.sh(script); ok {
			f.t.Errorf("%q succeeded", script)
		}
	}
}
