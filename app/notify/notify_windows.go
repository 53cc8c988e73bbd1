package notify

import (
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"osagent/app/remote"
)

// system is Windows' toasts, by way of PowerShell.
type system struct{}

func (system) post(_ *Notifier, p posted) (uint32, error) {
	program, _ := remote.Sibling("osagent-desktop") // without it, a toast has no actions
	for _, value := range windowsRegistration(program) {
		if key, _, err := registry.CreateKey(registry.CURRENT_USER, value.key, registry.SET_VALUE); err == nil {
			_ = key.SetStringValue(value.name, value.text)
			_ = key.Close()
		}
	}
	return 0, powerShell(windowsPost(p, program != ""))
}

// Unregister deletes what a toast has put in the registry.
func Unregister() {
	const classes = `Software\Classes\`
	for _, value := range slices.Backward(windowsRegistration("any")) {
		for key := value.key; key+`\` != classes && key != classes+"AppUserModelId"; key = key[:strings.LastIndexByte(key, '\\')] {
			_ = registry.DeleteKey(registry.CURRENT_USER, key) // there may have been no toast
		}
	}
}

func (system) remove(notes []posted) {
	_ = powerShell(windowsRemoval(notes)) // a click on one that stays says that it is out of date
}

func powerShell(script string, env []string) error {
	return run([]string{"powershell.exe", "-NoProfile", "-NonInteractive", "-Command", script}, func(cmd *exec.Cmd) {
		cmd.Env, cmd.SysProcAttr = append(cmd.Environ(), env...), &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	})
}
