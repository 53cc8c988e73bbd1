package shell

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"osagent/backend/internal/sandbox"
	"osagent/internal/testenv"
)

type fixture struct {
	t      testing.TB
	shell  *Shell
	policy sandbox.Policy
}

func newFixture(t testing.TB, off bool) *fixture {
	if !off {
		testenv.Program(t, "bwrap")
	}
	data := testenv.DataDir(t)
	f := &fixture{t: t, shell: New(filepath.Join(data.Session("chat"), ".folder")), policy: sandbox.Policy{
		Off: off, Workspace: testenv.Folder(t), Session: data.Session("chat"), Home: filepath.Dir(string(data)), Data: data,
	}}
	t.Cleanup(func() { f.shell.Close() })
	return f
}

func bothWays(t *testing.T, test func(*testing.T, *fixture)) {
	t.Run("sandboxed", func(t *testing.T) { test(t, newFixture(t, false)) })
	t.Run("unconfined", func(t *testing.T) { test(t, newFixture(t, true)) })
}

type writerFunc func(string)

func (w writerFunc) Write(data []byte) (int, error) { w(string(data)); return len(data), nil }

func (f *fixture) stream(ctx context.Context, command string, output writerFunc) (int, error) {
	view, err := f.policy.View()
	if err != nil {
		return 0, err
	}
	outcome, err := f.shell.Run(ctx, view, command, output)
	return outcome.ExitCode, err
}

// want runs a command and checks its exit code and output. A leading * matches anything.
func (f *fixture) want(command string, code int, output string) {
	f.t.Helper()
	var got string
	gotCode, err := f.stream(f.t.Context(), command, func(text string) { got += text })
	part, loose := strings.CutPrefix(output, "*")
	if err != nil || gotCode != code || got != output && (!loose || !strings.Contains(got, part)) {
		f.t.Errorf("%.80q: exit code %d, output %.200q, error %v", command, gotCode, got, err)
	}
}

func TestStateCarriesOverEvenWhenTheShellEnds(t *testing.T) {
	bothWays(t, func(_ *testing.T, f *fixture) {
		f.want(`mkdir "it's here" && cd "it's here"; export A=$'x\ny'; f() { echo fn; }; alias a='echo al'; umask 077; shopt -s extglob`, 0, "")
		f.want(`g() { case a in @(a|b)) umask;; esac; }`, 0, "")
		const show, shown = `basename "$PWD"; echo "$A"; f; a; g`, "it's here\nx\ny\nfn\nal\n0077\n"
		f.want(show, 0, shown)
		for command, code := range map[string]int{"exit 3": 3, "set -e; false; echo no": 1, "kill -9 $$": 137, "exec true": 0} {
			f.want(command, code, "")
			f.want(show, 0, shown)
		}
	})
}

func TestNoCommandBreaksTheShell(t *testing.T) {
	f := newFixture(t, false)
	f.want("kept=yes", 0, "")
	for _, c := range []struct {
		command string
		code    int
		output  string
	}{
		{"", 0, ""},
		{"printf 'no newline'; echo err >&2; (exit 7)", 7, "no newlineerr\n"},
		{"cat; read x", 1, ""},
		{"cat <<'END'\n$a 'b'\nEND", 0, "$a 'b'\n"},
		{"cat <<END\nunfinished", 0, "*unfinished"},
		{"echo 'open", 2, "*unexpected EOF"},
		{"if true; then", 2, "*syntax error"},
		{"echo $((1/0))", 1, "*division by 0"},
		{"echo a # comment \\", 0, "a\n"},
		{"exec >/dev/null 2>&1 9>/dev/null; echo lost", 0, ""},
		{"set -euxv", 0, ""},
		{"printf() { :; }; alias printf=false export=false; break", 0, "*only meaningful"},
		{"no-such-program", 127, "*not found"},
		{": " + strings.Repeat("x", 200_000), 0, ""},
	} {
		f.want(c.command, c.code, c.output)
		f.want(`echo "$kept"`, 0, "yes\n")
	}
}

func TestABackgroundJobDoesNotHoldTheCommandAndEndsWithTheShell(t *testing.T) {
	bothWays(t, func(t *testing.T, f *fixture) {
		sleep := testenv.UniqueSleep()
		f.want(sleep+" & echo ok", 0, "ok\n")
		testenv.Eventually(t, "the job runs", func() bool { return len(testenv.Find(t, sleep)) == 1 })
		job := testenv.Find(t, sleep)
		f.shell.Close()
		testenv.WaitGone(t, job...)
	})
}

func TestCancelKillsTheWholeTree(t *testing.T) {
	bothWays(t, func(t *testing.T, f *fixture) {
		f.want("export A=kept", 0, "")
		sleep := testenv.UniqueSleep()
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var tree []testenv.Process
		// A daemon, a process in a new session with no environment, and one that ignores signals.
		command := strings.ReplaceAll(`(setsid SLEEP &); env -i setsid SLEEP & trap '' TERM HUP INT; SLEEP & echo started; wait`, "SLEEP", sleep)
		_, err := f.stream(ctx, command, func(string) {
			testenv.Eventually(t, "all three run", func() bool { tree = testenv.Find(t, sleep); return len(tree) == 3 })
			cancel()
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("error = %v", err)
		}
		testenv.WaitGone(t, tree...)
		f.want("echo $A", 0, "kept\n")
	})
}

func TestSecretsThatAppearLaterAreHiddenToo(t *testing.T) {
	f := newFixture(t, false)
	f.want("cd /usr", 0, "")
	netrc := filepath.Join(f.policy.Home, ".netrc")
	for range 2 { // the second replaces the file, which takes the mount off it
		testenv.Write(t, netrc+".new", "secret")
		testenv.Must(t, os.Rename(netrc+".new", netrc))
		f.want("cat "+netrc+" 2>/dev/null; pwd", 0, "/usr\n")
	}
}

func TestStateDoesNotCrossIntoTheSandbox(t *testing.T) {
	t.Setenv("MY_TOKEN", "secret")
	f := newFixture(t, true)
	f.want("echo $MY_TOKEN", 0, "secret\n")
	f.policy.Off = false
	f.want("echo $MY_TOKEN", 0, "\n")
}

func TestPowerShell(t *testing.T) {
	testenv.Program(t, "pwsh")
	f := newFixture(t, true)
	testenv.SetHome(t, f.policy.Home)
	t.Setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
	t.Setenv("POWERSHELL_UPDATECHECK", "Off")
	f.shell.dialect = powerShell{}
	f.want(`$null = New-Item -Type Directory "it's"; cd "it's"; $env:A = "é’"; $n = 6`, 0, "")
	f.want(`$n * 7; Write-Host hi`, 0, "42\nhi\n")
	f.want(`cat; sh -c 'echo err >&2; exit 4'`, 4, "err\n")
	f.want(`Get-Item missing`, 1, "*does not exist")
	f.want(`if (`, 1, "*Missing")
	f.want(`break`, 0, "")
	f.want(`exit 3`, 3, "")
	f.want(`Split-Path -Leaf $PWD; $env:A`, 0, "it's\né’\n")
}

// However output is cut into chunks, all of it arrives, in whole characters.
func FuzzScanner(f *testing.F) {
	f.Add("héllo \x1eN 世界\x1e", 1)
	f.Fuzz(func(t *testing.T, output string, size int) {
		const marker = markerStart + "NONCE"
		if size < 1 || strings.Contains(output, marker) {
			return
		}
		var got string
		scan := scanner{marker: []byte(marker), output: writerFunc(func(text string) {
			if got += text; utf8.ValidString(output) && !utf8.ValidString(text) {
				t.Errorf("split a character: %q", text)
			}
		})}
		for rest := output + marker; rest != ""; rest = rest[min(size, len(rest)):] {
			scan.feed([]byte(rest[:min(size, len(rest))]))
		}
		if got != output || !scan.found {
			t.Errorf("got %q, found = %v", got, scan.found)
		}
	})
}

func BenchmarkSandboxedCommand(b *testing.B) {
	f := newFixture(b, false)
	for b.Loop() {
		f.want("echo 1", 0, "1\n")
	}
}
