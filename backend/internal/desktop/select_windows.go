package desktop

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// selectFile writes the command line itself, since Explorer wants the quotes after the comma.
// No name on Windows holds a quote, and Explorer's exit code means nothing.
func selectFile(_ context.Context, path string) error {
	command := exec.Command(filepath.Join(os.Getenv("SystemRoot"), "explorer.exe"))
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `explorer.exe /select,"` + path + `"`}
	if err := command.Start(); err != nil {
		return err
	}
	return command.Process.Release()
}
