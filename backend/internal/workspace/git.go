package workspace

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"osagent/backend/internal/protect"
	"osagent/backend/internal/sandbox"
)

// GitStatus is that of one folder at one moment. Git takes a few milliseconds, so a launch asks early.
type GitStatus struct {
	folder string
	asked  time.Time
	output func() (_ []byte, known bool)
}

// AskGit starts git, if the folder is a repository.
func AskGit(folder string) *GitStatus {
	status := &GitStatus{folder, time.Now(), sync.OnceValues(func() ([]byte, bool) { return runGit(folder) })}
	go status.output()
	return status
}

func describeGit(view sandbox.View, budget int, status *GitStatus) string {
	branch, named := strings.CutPrefix(strings.TrimSpace(read(view, ".git/HEAD")), "ref: refs/heads/")
	text := "a repository"
	if named {
		text = "on " + oneLine(fmt.Sprintf("%.80s", branch))
	}
	if readBytes(view, ".git/config") == nil { // the model may not see this repository
		return text
	} else if status == nil || status.folder != view.Workspace() || time.Since(status.asked) > time.Second {
		status = AskGit(view.Workspace())
	}
	output, known := status.output()
	if !known {
		return text
	} else if len(output) == 0 {
		return text + ", clean"
	}
	var changes []string
	for line := range bytes.Lines(output) {
		changes = append(changes, oneLine(string(bytes.TrimSpace(line))))
	}
	return text + ", changed: " + fit(changes, budget)
}

// runGit does so outside the sandbox, which saves starting one before the first request.
// So it does that only if the repository's own settings can run nothing.
func runGit(folder string) (output []byte, known bool) {
	// Git passes over a .git that is not whole. It must not then take the folder itself, or one above
	// it, for the repository, since nobody has read those settings. --git-dir would skip its check of the owner.
	above := filepath.Dir(folder)
	if _, err := os.Lstat(filepath.Join(folder, "HEAD")); err == nil || strings.ContainsRune(above, os.PathListSeparator) || !isInert(filepath.Join(folder, ".git")) {
		return nil, false
	}
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	git := exec.CommandContext(ctx, "git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false",
		"-c", "protocol.allow=never", // a partial clone fetches what it lacks
		"status", "--porcelain", "--ignore-submodules=all", "--no-renames")
	git.Dir, git.WaitDelay = folder, 100*time.Millisecond
	git.Env = append(git.Environ(), "GIT_CEILING_DIRECTORIES="+above)
	output, err := git.Output()
	return output, err == nil
}

func isInert(gitDir string) bool {
	const largest = 1 << 20
	redirected := slices.ContainsFunc(protect.GitSettings, func(name string) bool {
		_, err := os.Lstat(filepath.Join(gitDir, name))
		return name != "config" && err == nil
	})
	path := filepath.Join(gitDir, "config")
	if info, err := os.Stat(path); redirected || err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return false
	}
	settings, err := os.ReadFile(path)
	return err == nil && protect.InertGitConfig(settings)
}
