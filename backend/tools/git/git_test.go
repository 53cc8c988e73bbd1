package git

import (
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/tooltest"
	"osagent/internal/testenv"
)

// repository runs git unconfined, so that anything it writes or starts shows.
type repository struct {
	*tooltest.World
	folder string
}

func (r *repository) Exec(ctx context.Context, argv []string, output io.Writer) (int, error) {
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Dir, command.Stdout, command.Stderr = r.Path(r.folder), output, output
	if err := command.Run(); command.ProcessState == nil {
		return 0, err
	}
	return command.ProcessState.ExitCode(), nil
}

func (r *repository) sh(script string) string {
	r.Helper()
	var output strings.Builder
	if code, err := r.Exec(r.Context(), []string{"bash", "-ec", script}, &output); code != 0 || err != nil {
		r.Fatalf("%s: %v %s", script, err, output.String())
	}
	return output.String()
}

func newRepository(t *testing.T) *repository {
	testenv.Program(t, "git")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := &repository{World: tooltest.New(t)}
	r.Tools = New(r, Options{MaxOutput: 2000})
	r.Call("git_status", `{}`).Fails("code 128")
	r.sh("git init -qb main; git config user.name Test; git config user.email test@example.com; git config color.ui always")
	return r
}

func TestStatusAndDiff(t *testing.T) {
	r := newRepository(t)
	r.sh("mkdir sub; echo one > a; echo b > b; echo c > sub/é; git add .; echo two > a")
	r.Call("git_diff", `{}`).Says("+two")
	r.sh("git commit -qm first; git mv b moved; echo new > new")
	r.Call("git_status", `{}`).Lists("modified: a", "renamed (staged): b -> moved", "untracked: new").Says("main: 3 changes")
	r.Call("git_diff", `{}`).Says("-one\n+two", "rename to moved", "not shown: new")
	r.Call("git_diff", `{"staged":true}`).Says("rename").Omits("two")
	r.Call("git_diff", `{"path":"--output=made"}`).Says("No changes")
	r.sh("seq 1 5000 > sub/é")
	r.folder = "sub"
	r.Call("git_status", `{}`).Says("modified: ../a", "modified: é")
	if call := r.Call("git_diff", `{"path":"é"}`).Says("[Cut: ", "Give a path"); len(call.Content) > 2000 || !strings.Contains(call.Display.Diff, "+5000") {
		t.Errorf("the model got %d bytes", len(call.Content))
	}
}

func TestReadingWritesNothingAndRunsNothing(t *testing.T) {
	r := newRepository(t)
	r.sh(`echo a > a; echo b > b; echo c > c; git add .; git commit -qm first; echo x > a; echo y > c
		printf '#!/bin/sh\ntouch "$HOME/ran"\n' > ../spy; chmod +x ../spy
		printf '* filter=spy diff=spy\nc filter=long\n' > .git/info/attributes
		for key in core.fsmonitor core.pager diff.external diff.spy.textconv filter.spy.clean filter.long.process; do git config $key "$HOME/spy"; done
		git config filter.spy.required true`)
	testenv.Must(t, os.Chtimes(r.Path("b"), time.Time{}, time.Now().Add(-time.Hour)))
	index := r.Read(".git/index")
	r.Call("git_status", `{}`).Lists("modified: a", "modified: c")
	r.Call("git_diff", `{}`).Says("-a\n+x").Omits("b/b")
	r.Declared("git_commit", `{"message":"m","paths":["."]}`).Preview()
	if testenv.Exists(r.Path("../ran")) || r.Read(".git/index") != index {
		t.Fatal("git ran a program or wrote its index")
	}
	if r.sh("git status || true"); !testenv.Exists(r.Path("../ran")) {
		t.Error("plain git should have run the program")
	}
	r.sh("git config 'filter.a=b.clean' cat")
	r.Call("git_status", `{}`).Fails("cannot be turned off")
}

func TestCommit(t *testing.T) {
	r := newRepository(t)
	r.sh("echo a > a; echo b > ./-b; echo c > c")
	r.Call("git_commit", `{"message":"m"}`).Fails("nothing is staged")
	r.Call("git_commit", `{"message":" "}`).Fails("message is empty")
	r.Call("git_commit", `{"message":"m","paths":["absent"]}`).Fails("absent")
	const arguments = `{"message":"It's $(touch made)\n\n--amend","paths":["a","-b"]}`
	effects := r.Declared("git_commit", arguments)
	if preview := effects.Preview(); effects.Risk != agent.Script || !strings.HasSuffix(preview.Text, "New files:\n-b\na") {
		t.Errorf("declared %+v with %+v", effects, preview)
	}
	r.sh("cp -r . ../twin")
	r.Call("git_commit", arguments).Lists("A -b", "A a")
	const show = "git log --format='%T %B'"
	if ours, bash := r.sh(show), r.sh("cd ../twin; { "+effects.Command+"; } >/dev/null; "+show); ours != bash || !strings.Contains(ours, "It's $(touch made)") {
		t.Errorf("the tool made %q, and its command %q", ours, bash)
	}
	r.sh("git mv a renamed")
	r.Call("git_commit", `{"message":"m","paths":["a","renamed","c"]}`).Lists("A c", "R100 a renamed")
	r.sh(`echo more >> c; git add c; mkdir -p .git/hooks; printf '#!/bin/sh\necho lint failed; exit 1' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)
	if preview := r.Declared("git_commit", `{"message":"m"}`).Preview(); !strings.Contains(preview.Diff, "+more") {
		t.Errorf("preview = %+v", preview)
	}
	r.Call("git_commit", `{"message":"m"}`).Fails("lint failed")
}

func FuzzStatus(f *testing.F) {
	f.Add("## main...origin/main [ahead 1]\nUU a\nMM b\nwarning: x\n")
	f.Fuzz(func(t *testing.T, text string) {
		if list := wordStatus(text); len(list.Lines) > strings.Count(text, "\n")+1 {
			t.Errorf("got %q", list.Lines)
		}
	})
}
