package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"mvdan.cc/sh/v3/shell"
)

// editFile runs the user's editor on a file, and has what was there before, and what is there after, noted as revisions.
func editFile(path string, note func() error) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), map[string]string{"windows": "notepad"}[runtime.GOOS], "vi")
	argv := []string{editor}
	if _, notProgram := exec.LookPath(editor); notProgram != nil {
		if split, err := shell.Fields(editor, nil); err == nil && len(split) > 0 {
			argv = split
		}
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), note()); err != nil {
		return err
	}
	if err := runAttached(exec.Command(argv[0], append(argv[1:], path)...)); err != nil {
		return fmt.Errorf("the editor failed (%w); set EDITOR, or open %s yourself", err, path)
	}
	return note()
}

// runAttached gives a program our terminal.
func runAttached(command *exec.Cmd) error {
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command.Run()
}
