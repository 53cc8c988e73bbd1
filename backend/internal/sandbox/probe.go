package sandbox

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"osagent/internal/datadir"
)

// bubblewrapPlaces are system folders only: PATH may hold one that sandboxed commands can write to.
var bubblewrapPlaces = []string{"/usr/bin/bwrap", "/bin/bwrap", "/usr/local/bin/bwrap", "/run/current-system/sw/bin/bwrap"}

func probe() Support {
	switch runtime.GOOS {
	case "linux":
		return probeLinux(bubblewrapPlaces, landlockVersion())
	case "darwin":
		const program = "/usr/bin/sandbox-exec"
		cmd := exec.Command(program, "-p", seatbeltBase+seatbeltReadAll+seatbeltNetwork, "--", "/usr/bin/true")
		if problem := try(cmd); problem != "" {
			return Support{Kind: None, Problem: "Seatbelt did not start (" + problem + ")"}
		}
		return Support{Kind: Seatbelt, program: program}
	case "windows":
		return prove(Support{Kind: RestrictedToken, Limits: tokenLimits}, powerShellTrial())
	}
	return Support{Kind: None, Problem: "there is no sandbox on this operating system"}
}

func probeLinux(places []string, landlock int) Support {
	problem := "bubblewrap is not installed; install it with your system's package manager"
	if at := slices.IndexFunc(places, func(path string) bool { _, err := exec.LookPath(path); return err == nil }); at >= 0 {
		if problem = tryBubblewrap(places[at], nil); problem == "" {
			return Support{Kind: Bubblewrap, program: places[at], joins: &joinTrial{possible: landlock >= landlockStopsTruncation}}
		}
		problem = "bubblewrap did not start (" + problem + "); it needs unprivileged user namespaces to be allowed"
	}
	support := landlockSupport(landlock)
	if support.Kind != None {
		support = prove(support, shellTrial)
	}
	if support.Kind == None {
		support.Problem = problem + "; and " + support.Problem
	}
	return support
}

func tryBubblewrap(program string, inside *restriction) string {
	cmd, err := bubblewrapCommand(program, slices.Concat(bubblewrapBase, bubblewrapRoot, bubblewrapSystem), inside, []string{"/bin/sh", "-c", ":"})
	if err != nil {
		return err.Error()
	}
	return try(cmd)
}

// joinTrial finds out, when first needed, whether Landlock works inside bubblewrap.
type joinTrial struct {
	once     sync.Once
	possible bool
}

func (s Support) canJoin() bool {
	s.joins.once.Do(func() {
		s.joins.possible = s.joins.possible && tryBubblewrap(s.program, &restriction{read: []string{"/"}}) == ""
	})
	return s.joins.possible
}

// A trial writes in its own folder, then tries to create and to delete a file beside it.
var shellTrial = []string{"/bin/sh", "-c", "echo >inside; echo >../created; rm -f ../kept"}

func powerShellTrial() []string {
	program := "pwsh"
	if _, err := exec.LookPath(program); err != nil {
		program = "powershell"
	}
	// These calls also fail if PowerShell falls back to its constrained language, in which our driver cannot run.
	return []string{program, "-NoLogo", "-NoProfile", "-NonInteractive", "-Command",
		"[IO.File]::WriteAllText('inside', ''); try { [IO.File]::WriteAllText('../created', '') } catch {}; try { [IO.File]::Delete('../kept') } catch {}"}
}

// prove returns support if a trial shows that it confines, and otherwise None with the reason.
func prove(support Support, trial []string) Support {
	if err := runTrial(support, trial); err != nil {
		return Support{Kind: None, Problem: fmt.Sprintf("the %s sandbox failed its trial (%v)", support.Kind, err)}
	}
	return support
}

func runTrial(support Support, trial []string) error {
	home, err := os.MkdirTemp("", "osagent-trial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	home = RealPath(home)
	data := datadir.Dir(filepath.Join(home, datadir.DefaultName))
	policy := Policy{Workspace: filepath.Join(home, "work"), Session: data.Session("trial"), Home: home, Data: data}
	if err := errors.Join(os.Mkdir(policy.Workspace, 0o700), os.MkdirAll(policy.tmp(), 0o700), os.WriteFile(filepath.Join(home, "kept"), nil, 0o600)); err != nil {
		return err
	}
	cmd, err := policy.apply(support).Command(trial...)
	if err != nil {
		return err
	}
	problem := try(cmd)
	exists := func(name string) bool { _, err := os.Stat(filepath.Join(home, name)); return err == nil }
	switch {
	case exists("created"):
		return errors.New("a command could write outside its folder")
	case !exists("kept"):
		return errors.New("a command could delete a file outside its folder")
	case !exists("work/inside"):
		return errors.New("the shell did not work: " + cmp.Or(problem, "it wrote nothing"))
	}
	return nil
}

// try runs a command and returns why it failed, or "".
func try(cmd *exec.Cmd) string {
	defer closeFiles(cmd.ExtraFiles)
	if cmd.Dir == "" {
		cmd.Env, cmd.Dir = []string{}, "/"
	}
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, time.Second
	// bubblewrap dies with the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return err.Error()
	}
	defer time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	if err := cmd.Wait(); err != nil {
		return cmp.Or(strings.TrimSpace(output.String()), err.Error())
	}
	return ""
}

func closeFiles(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
