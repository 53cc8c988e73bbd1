package sandbox

import (
	"cmp"
	"context"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

func probe() Support {
	switch runtime.GOOS {
	case "linux":
		// System folders only: PATH may hold one that sandboxed commands can write to.
		for _, path := range []string{"/usr/bin/bwrap", "/bin/bwrap", "/usr/local/bin/bwrap", "/run/current-system/sw/bin/bwrap"} {
			if _, err := exec.LookPath(path); err == nil {
				return probeBubblewrap(path)
			}
		}
		return Support{Kind: None, Problem: "bubblewrap is not installed; install it with your system's package manager"}
	case "darwin":
		const program = "/usr/bin/sandbox-exec"
		if problem := try(exec.Command(program, "-p", seatbeltBase+seatbeltReadAll+seatbeltNetwork, "--", "/usr/bin/true")); problem != "" {
			return Support{Kind: None, Problem: "Seatbelt did not start (" + problem + ")"}
		}
		return Support{Kind: Seatbelt, program: program}
	}
	return Support{Kind: None, Problem: "there is no sandbox on this operating system"}
}

func probeBubblewrap(program string) Support {
	cmd, err := bubblewrapCommand(program, slices.Concat(bubblewrapBase, bubblewrapRoot, bubblewrapSystem), []string{"/bin/sh", "-c", ":"})
	if err != nil {
		return Support{Kind: None, Problem: err.Error()}
	}
	defer cmd.ExtraFiles[0].Close()
	if problem := try(cmd); problem != "" {
		return Support{Kind: None, Problem: "bubblewrap did not start (" + problem + "); it needs unprivileged user namespaces to be allowed"}
	}
	return Support{Kind: Bubblewrap, program: program}
}

// try runs a command and returns why it failed, or "".
func try(template *exec.Cmd) string {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, template.Path, template.Args[1:]...)
	cmd.ExtraFiles, cmd.Env, cmd.Dir = template.ExtraFiles, []string{}, "/"
	// bubblewrap dies with the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	output, err := cmd.CombinedOutput()
	if err == nil {
		return ""
	}
	return cmp.Or(strings.TrimSpace(string(output)), err.Error())
}
