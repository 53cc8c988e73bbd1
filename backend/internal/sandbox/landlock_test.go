//go:build linux

package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

func TestARefusedBubblewrapLeadsToLandlockOrToANotice(t *testing.T) {
	f := newLandlockFixture(t)
	refused := f.inHome("bwrap")
	testenv.Must(t, os.WriteFile(refused, []byte("#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n"), 0o755))
	for places, problem := range map[string]string{refused: "Permission denied", f.inHome("missing"): "not installed"} {
		support := probeLinux([]string{places}, landlockVersion())
		if support.Kind != Landlock || support.Limits == "" || !support.BlocksNetwork() {
			t.Fatalf("support = %+v", support)
		}
		f.forced = &support
		f.wantWrite("../a", f.inHome("a"), false)
		for version, reason := range map[int]string{0: "no Landlock", 2: "emptied"} {
			support := probeLinux([]string{places}, version)
			if support.Kind != None || support.BlocksNetwork() || !strings.Contains(support.Problem, problem) || !strings.Contains(support.Problem, reason) {
				t.Errorf("version %d: support = %+v", version, support)
			}
		}
	}
	if !strings.Contains(landlockSupport(5).Limits, "signal") || strings.Contains(landlockSupport(6).Limits, "signal") {
		t.Error("the limits do not follow the kernel")
	}
}

func TestATrialBelievesOnlyWhatItSees(t *testing.T) {
	for script, problem := range map[string]string{
		shellTrial[2]: "could write outside", "echo >inside; rm ../kept": "could delete", "echo broken; exit 1": "broken",
	} {
		if support := prove(Support{Kind: None}, []string{"sh", "-c", script}); !strings.Contains(support.Problem, problem) {
			t.Errorf("%s: %+v", script, support)
		}
	}
}

func TestLandlockKeepsOtherProcessesPrivate(t *testing.T) {
	f := newLandlockFixture(t)
	// Without capabilities, like the command, so that only the sandbox stands between them.
	other := exec.Command("/proc/self/exe", restriction{alone: true, read: []string{"/"}}.arguments([]string{"sleep", "300"})...)
	other.Env = append(os.Environ(), "PLAIN="+secret)
	testenv.Must(t, other.Start())
	t.Cleanup(func() { _ = other.Process.Kill(); _ = other.Wait() })
	pid := strconv.Itoa(other.Process.Pid)
	testenv.Eventually(t, "it runs", func() bool { return testenv.ProcessOf(t, pid).Command == "sleep 300" })
	f.must("cat /proc/self/environ; sleep 300 & kill $!")
	f.must("grep -q 'CapEff:.0*$' /proc/self/status")
	f.mustNot("cat /proc/"+pid+"/environ", "ls /proc/"+pid+"/cwd/", "prlimit --pid "+pid+" --core=0")
}

func TestLandlockDoesNotClaimProtectedFilesInsideAGrant(t *testing.T) {
	f := newLandlockFixture(t)
	testenv.Write(t, f.inHome("work/.git/config"), "")
	testenv.Write(t, f.inHome(".bashrc"), "")
	f.Writable = []string{"~/.bashrc"}
	f.wantWrite(f.inHome(".bashrc"), f.inHome(".bashrc"), false)
	f.must("echo >.git/config")
	if view := f.view(); view.Enforces(f.inHome("work/.git/config")) || !view.Enforces(f.inHome(".bashrc")) || view.WriteFile(".git/config", nil) == nil {
		t.Error("what is enforced and what is said differ")
	}
}

func TestLandlockHintsAtItsOwnRestrictions(t *testing.T) {
	f := newLandlockFixture(t)
	cmd, err := f.view().Command("cat", f.inHome("late"))
	testenv.Must(t, err)
	testenv.Write(t, f.inHome("late"), secret)
	inTmp, _ := f.sh("touch /tmp/" + filepath.Base(f.Home))
	offline, _ := f.run("bash", "-c", "echo >/dev/tcp/"+strings.Replace(listen(t, "tcp", "127.0.0.1:0"), ":", "/", 1))
	for output, advice := range map[string]string{try(cmd): "read_file", inTmp: "$TMPDIR", offline: `["network"]`} {
		if hint := f.Hint(output); !strings.Contains(hint, advice) {
			t.Errorf("%s gave %q", output, hint)
		}
	}
}

func FuzzRestriction(f *testing.F) {
	f.Add("/a b\xff", "--", true)
	f.Fuzz(func(t *testing.T, path, word string, alone bool) {
		arguments := restriction{alone: alone, write: []string{path}}.arguments([]string{word})
		r, argv, err := parseRestriction(arguments[1:])
		if err != nil || r.alone != alone || r.network || r.read != nil || !slices.Equal(r.write, []string{path}) || !slices.Equal(argv, []string{word}) {
			t.Errorf("%q became %+v, %q, %v", arguments, r, argv, err)
		}
		if _, argv, err := parseRestriction([]string{path, word}); err == nil && len(argv) == 0 {
			t.Error("no command, and no error")
		}
	})
}
