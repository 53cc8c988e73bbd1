package notify

import (
	"context"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

func command(ctx context.Context, note Note) *exec.Cmd {
	// Windows drops the toasts of an id that it has no name for.
	if key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Classes\AppUserModelId\`+windowsApp, registry.SET_VALUE); err == nil {
		_ = key.SetStringValue("DisplayName", "OSagent")
		_ = key.Close()
	}
	argv, env := windowsCommand(note)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env, cmd.SysProcAttr = append(cmd.Environ(), env...), &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return cmd
}
