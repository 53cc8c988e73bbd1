package skills

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"osagent/backend/internal/skills/skillfile"
	"osagent/internal/proc"
)

const (
	largestClone = 300 << 20
	cloneTimeout = 5 * time.Minute
)

func isGitURL(source string) bool {
	return strings.Contains(source, "://") || strings.HasPrefix(source, "git@")
}

func withoutPassword(source string) string {
	if address, err := url.Parse(source); err == nil && address.User != nil && strings.HasPrefix(address.Scheme, "http") {
		address.User = nil
		return address.String()
	}
	return source
}

// splitPage takes the address of a folder's or a file's page, as a browser shows it.
func splitPage(source string) (repository, branch, folder string) {
	for _, mark := range []string{"/-/tree/", "/-/blob/", "/tree/", "/blob/"} {
		if repository, rest, found := strings.Cut(source, mark); found && strings.HasPrefix(source, "http") {
			branch, folder, _ = strings.Cut(rest, "/")
			return repository, branch, strings.Trim(strings.TrimSuffix(folder, skillfile.Name), "/")
		}
	}
	return source, "", ""
}

func sizeOf(folder string) (size int64) {
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}

// clone fetches the last commit alone, without submodules, large files or hooks.
func (s Shelf) clone(ctx context.Context, source string) (tree fs.FS, done func(), err error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, nil, errors.New("git is not installed; install it, or download the ZIP file and import that")
	}
	scratch, err := os.MkdirTemp(s.Files.Dir.Runtime(""), "import")
	if err != nil {
		return nil, nil, err
	}
	repository, branch, folder := splitPage(source)
	arguments := []string{"clone", "--quiet", "--depth=1", "--no-tags", "--template="}
	if branch != "" {
		arguments = append(arguments, "--branch="+branch)
	}
	var root *os.Root
	if err = runBounded(ctx, scratch, append(arguments, "--", repository, filepath.Join(scratch, "clone"))); err == nil {
		root, err = os.OpenRoot(filepath.Join(scratch, "clone"))
	}
	if err != nil {
		return nil, nil, errors.Join(err, os.RemoveAll(scratch))
	}
	done = func() {
		_ = root.Close()
		_ = os.RemoveAll(scratch)
	}
	if tree, err = fs.Sub(root.FS(), filepath.ToSlash(filepath.Clean(folder))); err != nil {
		done()
	}
	return tree, done, err
}

func runBounded(ctx context.Context, scratch string, arguments []string) error {
	log, err := os.Create(filepath.Join(scratch, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	git := exec.Command("git", arguments...)
	git.Stderr, git.Env = log, append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL=https:http:ssh:git:file", "GIT_LFS_SKIP_SMUDGE=1")
	tree, err := proc.Start(git, true)
	if err != nil {
		return err
	}
	defer tree.Kill()
	for late := time.After(cloneTimeout); ; {
		select {
		case <-tree.Done():
			if said, _ := os.ReadFile(log.Name()); tree.ExitCode() != 0 {
				return fmt.Errorf("git says: %.500s", strings.TrimSpace(string(said)))
			}
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-late:
			return fmt.Errorf("git did not finish in %v", cloneTimeout)
		case <-time.After(250 * time.Millisecond):
			if sizeOf(scratch) > largestClone {
				return fmt.Errorf("the repository is over %d MB; download the skill's folder, and import that", largestClone>>20)
			}
		}
	}
}
