package snapshot

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// directoryEntry is FILE_ID_BOTH_DIR_INFO. For a reparse point, eaSize holds its tag.
type directoryEntry struct {
	next, _                         uint32
	_, _, written, changed, size, _ int64
	attributes, nameBytes, eaSize   uint32
	_                               uint8
	_                               [12]uint16
	id                              uint64
	name                            [1]uint16
}

// basicInfo is FILE_BASIC_INFO.
type basicInfo struct {
	_, _, written, changed int64
	attributes, _          uint32
}

// epoch is 1970 in Windows's units: 100 ns since 1601.
const epoch = 116444736000000000

func open(path string, access uint32) (windows.Handle, error) {
	if share, found := strings.CutPrefix(path, `\\`); found { // these forms have no length limit
		path = `UNC\` + share
	}
	name, err := windows.UTF16PtrFromString(`\\?\` + path)
	if err != nil {
		return 0, err
	}
	return windows.CreateFile(name, access, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE, nil,
		windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
}

// openChecked also returns what the system says of the open file.
func openChecked(path string, access uint32) (*os.File, windows.ByHandleFileInformation, error) {
	var info windows.ByHandleFileInformation
	handle, err := open(path, access|windows.FILE_READ_ATTRIBUTES)
	if err != nil {
		return nil, info, err
	}
	if err := windows.GetFileInformationByHandle(handle, &info); err != nil {
		return nil, info, errors.Join(err, windows.CloseHandle(handle))
	}
	return os.NewFile(uintptr(handle), path), info, nil
}

func idOf(info windows.ByHandleFileInformation) ID {
	return ID{Device: uint64(info.VolumeSerialNumber), Inode: uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)}
}

func (e *directoryEntry) state(path string, device uint64) State {
	state := State{Kind: File, Mode: 0o666, Size: e.size, Modified: (e.written - epoch) * 100, Changed: (e.changed - epoch) * 100, ID: ID{Device: device, Inode: e.id}}
	state.Gap = cloudGap(filepath.Base(path), 0, e.attributes)
	const nameSurrogate = 0x20000000 // set in the tags of links and junctions, and not in the cloud's
	switch {
	case e.attributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0 && e.eaSize&nameSurrogate != 0:
		state.Kind, state.Mode, state.Size = Link, 0, 0
		if state.Target, _ = os.Readlink(path); state.Target == "" {
			state.Kind = Special
		}
	case e.attributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0:
		state.Kind, state.Mode, state.Size = Folder, 0o777, 0
	case e.attributes&windows.FILE_ATTRIBUTE_READONLY != 0:
		state.Mode = 0o444
	}
	return state
}

// list returns a folder's entries in order of name.
func list(path string, id ID) ([]Node, error) {
	folder, info, err := openChecked(path, windows.FILE_LIST_DIRECTORY)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	if idOf(info) != id {
		return nil, errReplaced
	}
	buffer := make([]uint64, 8<<10) // the records are aligned to eight bytes
	var entries []Node
	for {
		err := windows.GetFileInformationByHandleEx(windows.Handle(folder.Fd()), windows.FileIdBothDirectoryInfo, (*byte)(unsafe.Pointer(&buffer[0])), uint32(8*len(buffer)))
		if errors.Is(err, windows.ERROR_NO_MORE_FILES) || errors.Is(err, windows.ERROR_FILE_NOT_FOUND) {
			slices.SortFunc(entries, func(a, b Node) int { return strings.Compare(a.Name, b.Name) })
			return entries, nil
		} else if err != nil {
			return nil, err
		}
		for entry, more := (*directoryEntry)(unsafe.Pointer(&buffer[0])), true; more; entry = (*directoryEntry)(unsafe.Add(unsafe.Pointer(entry), entry.next)) {
			more = entry.next != 0
			name := windows.UTF16ToString(unsafe.Slice(&entry.name[0], entry.nameBytes/2))
			if name == "." || name == ".." {
				continue
			}
			state := entry.state(filepath.Join(path, name), id.Device)
			if state.Kind == Folder && state.Gap == NoGap { // a folder's listed times lag behind its own
				if own, err := statPath(filepath.Join(path, name)); err == nil {
					state = own
				}
			}
			entries = append(entries, Node{Name: name, State: state})
		}
	}
}

func statPath(path string) (State, error) {
	file, info, err := openChecked(path, 0)
	if err != nil {
		return State{}, err
	}
	defer file.Close()
	var basic basicInfo
	var tag struct{ _, tag uint32 }
	handle := windows.Handle(file.Fd())
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	_ = windows.GetFileInformationByHandleEx(handle, windows.FileAttributeTagInfo, (*byte)(unsafe.Pointer(&tag)), uint32(unsafe.Sizeof(tag))) // FAT has no tags
	id := idOf(info)
	entry := directoryEntry{
		written: basic.written, changed: basic.changed, size: int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		attributes: basic.attributes, eaSize: tag.tag, id: id.Inode,
	}
	return entry.state(path, id.Device), err
}

// openFile opens the very file that was listed.
func openFile(path string, id ID) (*os.File, error) {
	file, info, err := openChecked(path, windows.GENERIC_READ)
	if err != nil {
		return nil, err
	}
	if idOf(info) != id {
		return nil, errors.Join(errReplaced, file.Close())
	}
	if info.FileAttributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0 { // compressed or deduplicated: read through it
		defer file.Close()
		return os.Open(path)
	}
	return file, nil
}

func setTime(path string, modified int64) error {
	handle, err := open(path, windows.FILE_WRITE_ATTRIBUTES)
	if err != nil {
		return err
	}
	time := windows.NsecToFiletime(modified)
	return errors.Join(windows.SetFileTime(handle, nil, nil, &time), windows.CloseHandle(handle))
}

// setOwner has nothing to do: a new file inherits its folder's permissions.
func setOwner(string, State) {}

func linkCount(path string) uint64 {
	file, info, err := openChecked(path, 0)
	if err == nil {
		_ = file.Close()
	}
	return uint64(info.NumberOfLinks)
}

// FreeBytes returns the room left on path's disk.
func FreeBytes(path string) (int64, error) {
	name, err := windows.UTF16PtrFromString(path)
	var free uint64
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	}
	return int64(free), err
}

// clone makes a new file that shares source's blocks, which ReFS and Dev Drives can do.
func clone(source *os.File, path string) error {
	info, err := source.Stat()
	if err != nil {
		return err
	}
	return create(path, func(file *os.File) error {
		// A range is whole clusters, which are at most 64 KB, and shorter than 4 GB.
		const cluster, longest = 64 << 10, 1 << 30
		size := (info.Size() + cluster - 1) / cluster * cluster
		err := file.Truncate(size)
		for offset := int64(0); offset < size && err == nil; offset += longest {
			extent := struct {
				source           uint64
				from, to, length int64
			}{uint64(source.Fd()), offset, offset, min(longest, size-offset)}
			var returned uint32
			err = windows.DeviceIoControl(windows.Handle(file.Fd()), windows.FSCTL_DUPLICATE_EXTENTS_TO_FILE,
				(*byte)(unsafe.Pointer(&extent)), uint32(unsafe.Sizeof(extent)), nil, 0, &returned, nil)
		}
		return errors.Join(err, file.Truncate(info.Size()))
	})
}

// Alternate data streams are not kept.
func readAttributes(*os.File) string   { return "" }
func writeAttributes(*os.File, string) {}
