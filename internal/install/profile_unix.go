//go:build unix

package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osagent/internal/atomicfile"
)

const (
	shLine   = `case ":$PATH:" in *":$HOME/.local/bin:"*) ;; *) export PATH="$HOME/.local/bin:$PATH" ;; esac # added by OSagent` + "\n"
	fishLine = `contains $HOME/.local/bin $PATH; or set -gx PATH $HOME/.local/bin $PATH # added by OSagent` + "\n"
)

// startupFiles returns those that a shell reads in a new terminal, and the line for them.
func (u User) startupFiles(shell string) (paths []string, line string) {
	inHome := func(name string) string { return filepath.Join(u.Home, name) }
	switch shell {
	case "fish":
		return []string{filepath.Join(u.folder("XDG_CONFIG_HOME", ".config"), "fish", "conf.d", "osagent.fish")}, fishLine
	case "zsh":
		return []string{filepath.Join(u.folder("ZDOTDIR", ""), ".zshrc")}, shLine
	case "bash":
		for _, login := range []string{".bash_profile", ".bash_login"} { // it reads only the first that there is
			if _, err := os.Stat(inHome(login)); err == nil {
				return []string{inHome(".bashrc"), inHome(login)}, shLine
			}
		}
		return []string{inHome(".bashrc"), inHome(".profile")}, shLine
	}
	return []string{inHome(".profile")}, shLine
}

func (u User) addPathLines() ([]string, error) {
	paths, line := u.startupFiles(filepath.Base(u.Getenv("SHELL")))
	for _, path := range paths {
		if err := appendOnce(path, line); err != nil {
			return nil, fmt.Errorf("%w; add %s to your PATH yourself", err, u.bin())
		}
	}
	return paths, nil
}

func appendOnce(path, line string) error {
	text, _ := os.ReadFile(path) // the write tells of any fault
	if strings.Contains(string(text), line) {
		return nil
	} else if len(text) > 0 && text[len(text)-1] != '\n' {
		line = "\n" + line
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line)
	return errors.Join(err, file.Close())
}

// removePathLines looks at every shell's files, since the user may have changed shells.
func (u User) removePathLines() (err error) {
	for _, shell := range []string{"fish", "zsh", "bash", "sh"} {
		paths, line := u.startupFiles(shell)
		for _, path := range paths {
			err = errors.Join(err, removeLine(path, line))
		}
	}
	return err
}

func removeLine(path, line string) error {
	target, _ := filepath.EvalSymlinks(path) // a link into a dotfiles folder stays a link
	info, err := os.Stat(target)
	if err != nil {
		return nil
	}
	text, _ := os.ReadFile(target)
	rest := strings.Join(slices.DeleteFunc(strings.SplitAfter(string(text), "\n"), func(each string) bool { return each == line }), "")
	own, _ := os.Lstat(path)
	switch {
	case rest == string(text):
		return nil
	case rest == "" && os.SameFile(own, info):
		return os.Remove(path)
	}
	return atomicfile.Write(target, []byte(rest), info.Mode().Perm())
}
