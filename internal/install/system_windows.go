package install

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"unsafe"

	"github.com/go-ole/go-ole"
	"github.com/go-ole/go-ole/oleutil"
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"osagent/internal/release"
)

// appKey is our entry in the list of installed apps.
const appKey = `Software\Microsoft\Windows\CurrentVersion\Uninstall\OSagent`

// exchange has no system call here, and a folder from which a program runs cannot be renamed.
func exchange(string, string) error { return errors.ErrUnsupported }

func hideConsole(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

func (u User) shortcut() string {
	return filepath.Join(u.folder("APPDATA", "AppData/Roaming"), `Microsoft\Windows\Start Menu\Programs\OSagent.lnk`)
}

// Register gives the user a shortcut in the Start menu, and an entry in the list of installed apps.
func (u User) Register(c release.Copy) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, appKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	core := c.Path(c.Program("osagent"))
	for name, text := range map[string]string{
		"DisplayName": "OSagent", "DisplayVersion": c.Version, "DisplayIcon": core, "InstallLocation": c.Root,
		"UninstallString": `"` + core + `" uninstall`, "QuietUninstallString": `"` + core + `" uninstall --yes`,
	} {
		err = errors.Join(err, key.SetStringValue(name, text))
	}
	err = errors.Join(err, key.SetDWordValue("NoModify", 1), key.SetDWordValue("NoRepair", 1), key.Close())
	if err == nil && c.Edition == release.Desktop {
		if err = makeShortcut(u.shortcut(), c.Path(c.Program("osagent-desktop")), u.Home); err != nil {
			return fmt.Errorf("cannot add OSagent to the Start menu: %w", err)
		}
	}
	return err
}

func makeShortcut(path, program, folder string) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if ole.CoInitialize(0) == nil {
		defer ole.CoUninitialize()
	}
	object, err := oleutil.CreateObject("WScript.Shell")
	if err != nil {
		return err
	}
	defer object.Release()
	shell, err := object.QueryInterface(ole.IID_IDispatch)
	if err != nil {
		return err
	}
	defer shell.Release()
	made, err := oleutil.CallMethod(shell, "CreateShortcut", path)
	if err != nil {
		return err
	}
	shortcut := made.ToIDispatch()
	defer shortcut.Release()
	_, targetErr := oleutil.PutProperty(shortcut, "TargetPath", program)
	_, folderErr := oleutil.PutProperty(shortcut, "WorkingDirectory", folder)
	if err := errors.Join(targetErr, folderErr, os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	_, err = oleutil.CallMethod(shortcut, "Save")
	return err
}

// IsRegistered reports whether the list of installed apps names this copy.
func (User) IsRegistered(c release.Copy) bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, appKey, registry.QUERY_VALUE)
	if err != nil {
		return false
	}
	root, _, err := key.GetStringValue("InstallLocation")
	return errors.Join(err, key.Close()) == nil && same(root, c.Root)
}

// Unregister takes back what Register did.
func (u User) Unregister(release.Copy) error {
	return errors.Join(discard(u.shortcut()), registry.DeleteKey(registry.CURRENT_USER, appKey))
}

// AddToPath returns what it changed, which is nothing if the commands are found already.
func (User) AddToPath(c release.Copy) ([]string, error) { return setPath(c.Root, true) }

// RemoveFromPath takes back what AddToPath did.
func (User) RemoveFromPath(c release.Copy) error {
	_, err := setPath(c.Root, false)
	return err
}

// setPath keeps the value's type, and its %VARIABLES% unexpanded.
func setPath(folder string, wanted bool) (changed []string, err error) {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, "Environment", registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, key.Close()) }()
	list, kind, err := key.GetStringValue("Path")
	if err != nil && !errors.Is(err, registry.ErrNotExist) {
		return nil, fmt.Errorf("cannot read your PATH: %w", err)
	}
	next, set := withEntry(list, folder, wanted), key.SetExpandStringValue
	if next == list {
		return nil, nil
	} else if kind == registry.SZ {
		set = key.SetStringValue
	}
	defer announceEnvironment()
	return []string{"your account's environment"}, set("Path", next)
}

// announceEnvironment has Explorer give the new PATH to what it starts.
func announceEnvironment() {
	const everyWindow, settingChange, abortIfHung, waitMs = 0xffff, 0x1a, 2, 2000
	_, _, _ = windows.NewLazySystemDLL("user32.dll").NewProc("SendMessageTimeoutW").
		Call(everyWindow, settingChange, 0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("Environment"))), abortIfHung, waitMs, 0)
}
