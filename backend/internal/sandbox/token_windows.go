package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// tokenCommand runs argv as the user, with every write also checked against the capabilities.
func (v View) tokenCommand(argv []string) (*exec.Cmd, error) {
	held := v.capabilities()
	if err := ledger(filepath.Join(string(v.policy.Data), ".capabilities")).install(held, accessLists{}, time.Now()); err != nil {
		return nil, err
	}
	token, err := restrictedToken(held)
	if err != nil {
		return nil, fmt.Errorf("cannot make a restricted token: %w", err)
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Token: syscall.Token(token), CreationFlags: windows.CREATE_NO_WINDOW}
	runtime.AddCleanup(cmd, func(token windows.Token) { _ = token.Close() }, token)
	return cmd, nil
}

var createRestrictedToken = windows.NewLazySystemDLL("advapi32.dll").NewProc("CreateRestrictedToken")

func restrictedToken(held []capability) (windows.Token, error) {
	const disableMaxPrivilege, limitedUser, writeRestricted = 0x1, 0x4, 0x8
	var own, token windows.Token
	const rights = windows.TOKEN_DUPLICATE | windows.TOKEN_QUERY | windows.TOKEN_ASSIGN_PRIMARY | windows.TOKEN_ADJUST_DEFAULT
	if err := windows.OpenProcessToken(windows.CurrentProcess(), rights, &own); err != nil {
		return 0, err
	}
	defer func() { _ = own.Close() }()
	logon, err := logonSID(own)
	if err != nil {
		return 0, err
	}
	// PowerShell does not start without the logon session and Everyone.
	names := []string{logon, "S-1-1-0"}
	for _, c := range held {
		names = append(names, c.sid)
	}
	restricting := make([]windows.SIDAndAttributes, len(names))
	for i, name := range names {
		if restricting[i].Sid, err = windows.StringToSid(name); err != nil {
			return 0, err
		}
	}
	ok, _, err := createRestrictedToken.Call(uintptr(own), disableMaxPrivilege|limitedUser|writeRestricted, 0, 0, 0, 0,
		uintptr(len(restricting)), uintptr(unsafe.Pointer(&restricting[0])), uintptr(unsafe.Pointer(&token)))
	if ok == 0 {
		return 0, err
	}
	if err := setDefaultAccess(token, logon); err != nil {
		return 0, errors.Join(err, token.Close())
	}
	return token, nil
}

func logonSID(token windows.Token) (string, error) {
	groups, err := token.GetTokenGroups()
	if err != nil {
		return "", err
	}
	all := groups.AllGroups()
	at := slices.IndexFunc(all, func(group windows.SIDAndAttributes) bool {
		return group.Attributes&windows.SE_GROUP_LOGON_ID == windows.SE_GROUP_LOGON_ID
	})
	if at < 0 {
		return "", errors.New("this process has no logon session")
	}
	return all[at].Sid.String(), nil
}

// setDefaultAccess lets a command write to the pipes and processes that it makes.
// The logon session is the one identity that passes both of the token's checks.
func setDefaultAccess(token windows.Token, logon string) error {
	descriptor, err := windows.SecurityDescriptorFromString("D:(A;;GA;;;SY)(A;;GA;;;" + logon + ")")
	if err != nil {
		return err
	}
	list, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	setting := struct{ list *windows.ACL }{list} // TOKEN_DEFAULT_DACL
	return windows.SetTokenInformation(token, windows.TokenDefaultDacl, (*byte)(unsafe.Pointer(&setting)), uint32(unsafe.Sizeof(setting)))
}

// accessLists implements permissions.
type accessLists struct{}

func (accessLists) has(c capability) bool {
	list, err := accessListOf(c.path)
	for i := uint32(0); err == nil && list != nil && i < uint32(list.AceCount); i++ {
		var entry *windows.ACCESS_ALLOWED_ACE // a denial has the same layout
		if windows.GetAce(list, i, &entry) == nil && entry.Header.AceType <= windows.ACCESS_DENIED_ACE_TYPE &&
			(*windows.SID)(unsafe.Pointer(&entry.SidStart)).String() == c.sid {
			return true
		}
	}
	return false
}

func (accessLists) add(c capability) error {
	const (
		deleteChild = 0x40
		work        = windows.FILE_GENERIC_READ | windows.FILE_GENERIC_WRITE | windows.FILE_GENERIC_EXECUTE
		// Not FILE_GENERIC_WRITE, which shares rights with reading.
		change = windows.FILE_WRITE_DATA | windows.FILE_APPEND_DATA | windows.FILE_WRITE_EA | windows.FILE_WRITE_ATTRIBUTES | windows.DELETE | deleteChild
	)
	info, err := os.Stat(c.path)
	if err != nil {
		return err
	}
	var below uint32
	if info.IsDir() {
		below = windows.SUB_CONTAINERS_AND_OBJECTS_INHERIT
	}
	if c.deny {
		return editAccessList(c, windows.EXPLICIT_ACCESS{AccessMode: windows.DENY_ACCESS, AccessPermissions: change, Inheritance: below})
	}
	edits := []windows.EXPLICIT_ACCESS{{AccessMode: windows.GRANT_ACCESS, AccessPermissions: work, Inheritance: below}}
	if info.IsDir() { // what is inside may be deleted, but not the folder itself
		edits = append(edits, windows.EXPLICIT_ACCESS{AccessMode: windows.GRANT_ACCESS, AccessPermissions: windows.DELETE, Inheritance: below | windows.INHERIT_ONLY})
	}
	return editAccessList(c, edits...)
}

// remove sets before it revokes, since only setting drops a denial.
func (accessLists) remove(c capability) error {
	return editAccessList(c,
		windows.EXPLICIT_ACCESS{AccessMode: windows.SET_ACCESS, AccessPermissions: windows.SYNCHRONIZE},
		windows.EXPLICIT_ACCESS{AccessMode: windows.REVOKE_ACCESS})
}

// accessListOf returns nil where there are no permissions, as on FAT.
func accessListOf(path string) (*windows.ACL, error) {
	descriptor, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil || descriptor == nil {
		return nil, err
	}
	list, _, err := descriptor.DACL()
	if errors.Is(err, windows.ERROR_OBJECT_NOT_FOUND) {
		return nil, nil
	}
	return list, err
}

func editAccessList(c capability, edits ...windows.EXPLICIT_ACCESS) error {
	list, err := accessListOf(c.path)
	if err != nil || list == nil { // no list allows everyone, and a new one would lock the user out
		return err
	}
	sid, err := windows.StringToSid(c.sid)
	if err != nil {
		return err
	}
	var pinner runtime.Pinner // the address is passed as an integer
	pinner.Pin(sid)
	defer pinner.Unpin()
	for _, edit := range edits {
		edit.Trustee = windows.TRUSTEE{TrusteeForm: windows.TRUSTEE_IS_SID, TrusteeValue: windows.TrusteeValueFromSID(sid)}
		if list, err = windows.ACLFromEntries([]windows.EXPLICIT_ACCESS{edit}, list); err != nil {
			return err
		}
	}
	return windows.SetNamedSecurityInfo(c.path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION, nil, nil, list, nil)
}
