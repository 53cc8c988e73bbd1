package desktop

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"unsafe"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/windows"
)

// show calls the shell's own function, so no command line is parsed on the way.
func show(_ context.Context, chosen target) error {
	operand := chosen.operand
	if chosen.kind == folder { // without the slash, a program of the same name beside it would be run
		operand = strings.TrimSuffix(operand, `\`) + `\`
	}
	name, err := windows.UTF16PtrFromString(operand)
	if err != nil {
		return err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	const alreadyDone = syscall.Errno(1)
	if err := windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED|windows.COINIT_DISABLE_OLE1DDE); err == nil || errors.Is(err, alreadyDone) {
		defer windows.CoUninitialize()
	}
	return windows.ShellExecute(0, nil, name, nil, windows.StringToUTF16Ptr(os.Getenv("USERPROFILE")), windows.SW_SHOWNORMAL)
}

func installedApps(FS) []app {
	command, err := firstInstalled([]helper{powerShell(startAppsScript)})
	if err != nil {
		return nil
	}
	var output strings.Builder
	if command.Stdout = &output; finish(context.Background(), command) != nil {
		return nil
	}
	return parseStartApps(output.String())
}

// askToQuit closes a program's windows: that is all that taskkill does without /F.
func askToQuit(ctx context.Context, r running) error {
	return finish(ctx, exec.Command(filepath.Join(os.Getenv("SystemRoot"), `System32\taskkill.exe`), "/PID", strconv.Itoa(int(r.pid))))
}

// ownerTest compares ids, since looking up a user's name can wait for a domain controller.
func ownerTest(context.Context) func(*process.Process) bool {
	self, unknown := windows.GetCurrentProcessToken().GetTokenUser()
	return func(other *process.Process) bool {
		handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(other.Pid))
		if err != nil {
			return false
		}
		defer func() { _ = windows.CloseHandle(handle) }()
		var token windows.Token
		if unknown != nil || windows.OpenProcessToken(handle, windows.TOKEN_QUERY, &token) != nil {
			return false
		}
		defer func() { _ = token.Close() }()
		user, err := token.GetTokenUser()
		return err == nil && user.User.Sid.Equals(self.User.Sid)
	}
}

// parentLookup takes one snapshot, where the library would take one for each process.
func parentLookup(context.Context) func(*process.Process) int32 {
	parents := map[int32]int32{}
	if list, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0); err == nil {
		entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
		for err = windows.Process32First(list, &entry); err == nil; err = windows.Process32Next(list, &entry) {
			parents[int32(entry.ProcessID)] = int32(entry.ParentProcessID)
		}
		_ = windows.CloseHandle(list)
	}
	return func(handle *process.Process) int32 { return parents[handle.Pid] }
}
