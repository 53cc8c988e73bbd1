package backup

import (
	"archive/zip"
	"cmp"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osagent/backend/internal/snapshot"
	"osagent/backend/internal/textfile"
	"osagent/internal/datadir"
	"osagent/internal/prose"
)

var (
	errNotBackup = errors.New("it is not a backup of OSagent; `osagent backup` makes one")
	errDamaged   = errors.New("it is damaged or incomplete; copy it again, or make a new one")
)

// entry is one of a backup's files, by its name in the data folder.
type entry struct {
	name string
	*zip.File
}

// archive is a backup whose list of files has been checked.
type archive struct {
	manifest manifest
	entries  []entry
	bytes    uint64
}

// nameOf allows for Windows programs that write backslashes.
func nameOf(file *zip.File) string {
	const unix, macOS = 3, 19
	if maker := file.CreatorVersion >> 8; maker != unix && maker != macOS {
		return strings.ReplaceAll(file.Name, `\`, "/")
	}
	return file.Name
}

// readArchive also takes a backup that was unzipped and zipped again, inside a folder and with a file manager's litter.
func readArchive(file io.ReaderAt, size int64) (a archive, err error) {
	reader, err := zip.NewReader(file, size)
	if err != nil {
		if start := make([]byte, 4); size >= 4 {
			if _, _ = file.ReadAt(start, 0); string(start) == "PK\x03\x04" {
				return a, errDamaged
			}
		}
		return a, errNotBackup
	}
	var top *zip.File
	for _, file := range reader.File {
		if path.Base(nameOf(file)) == manifestName && (top == nil || len(file.Name) < len(top.Name)) {
			top = file
		}
	}
	if top == nil {
		return a, errNotBackup
	} else if a.manifest, err = readManifest(top); err != nil {
		return a, err
	} else if len(reader.File) > 2*mostEntries { // a Mac adds one for each
		return a, errors.New("it has more than 2,000,000 files")
	}
	prefix := strings.TrimSuffix(nameOf(top), manifestName) + dataPrefix
	for _, file := range reader.File {
		name, ours := strings.CutPrefix(nameOf(file), prefix)
		if name = strings.TrimSuffix(name, "/"); !ours || name == "" {
			continue
		}
		const encrypted, exabyte = 1, 1 << 60
		switch {
		case slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return part == "" || part == "." || part == ".." }):
			return a, fmt.Errorf("%q in it would lead out of the data folder, so it is not as OSagent made it", name)
		case belongsToComputer(name) || isLeftover(name):
			continue
		case file.Mode()&fs.ModeSymlink != 0 && depth(name) < linkDepth:
			return a, fmt.Errorf("%q in it is a link that could lead out of the data folder, so it is not as OSagent made it", name)
		case file.Flags&encrypted != 0 || file.UncompressedSize64 > exabyte-a.bytes:
			return a, errDamaged
		}
		a.entries, a.bytes = append(a.entries, entry{name, file}), a.bytes+file.UncompressedSize64
	}
	return a, nil
}

func readManifest(file *zip.File) (m manifest, err error) {
	content, err := file.Open()
	if errors.Is(err, zip.ErrAlgorithm) || file.Flags&1 != 0 {
		return m, errors.New("it has a password or an unusual compression; unzip it, and zip it again without")
	} else if err != nil {
		return m, errDamaged
	}
	defer content.Close()
	data, err := io.ReadAll(io.LimitReader(content, manifestBytes))
	text, _ := textfile.DecodeAny(data)
	// A later format may have given a field another type, and still says what it is.
	switch decodeErr := json.Unmarshal([]byte(text), &m); {
	case err == nil && m.Format > format:
		return m, fmt.Errorf("it was made by a newer OSagent (%.40s); update this one first", m.Version)
	case err != nil || decodeErr != nil || m.Format < 1 || !slices.Contains(m.Databases, chatsName):
		return m, errDamaged
	}
	return m, nil
}

// unpacker writes a backup's files into an empty folder.
type unpacker struct {
	meter
	root    *os.Root
	mover   mover
	files   int
	skipped omissions
}

func (u *unpacker) unpack(a archive) error {
	if free, err := snapshot.FreeBytes(u.root.Name()); err == nil && a.bytes > uint64(free) {
		return fmt.Errorf("it needs %s, and the data folder's disk has %s free; make room and try again", prose.Size(a.bytes), prose.Size(free))
	}
	u.total = int64(a.bytes)
	// Every folder comes first, so that no link can take the place of one and be written through.
	made := map[string]bool{".": true}
	for _, e := range a.entries {
		folder := path.Dir(e.name)
		if e.isFolder() {
			folder = e.name
		}
		if !made[folder] {
			made[folder] = true
			if err := u.passOver(folder, u.root.MkdirAll(folder, 0o700)); err != nil {
				return err
			}
		}
	}
	for _, e := range a.entries {
		if e.isFolder() {
			continue
		}
		err := u.place(e)
		if _, corrupt := errors.AsType[flate.CorruptInputError](err); corrupt || errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) {
			return fmt.Errorf("%q cannot be read from it: %w", e.name, errDamaged)
		} else if err != nil {
			return err
		}
	}
	// Filling a folder changes its time, and its mode may forbid that.
	for _, e := range slices.Backward(a.entries) {
		if e.isFolder() {
			u.setAttributes(e)
		}
	}
	return nil
}

func (e entry) isFolder() bool { return strings.HasSuffix(nameOf(e.File), "/") }

// passOver goes on without a name that this system cannot hold: one with odd characters, one that differs
// from another only in case, or a link on Windows. It returns any error that would strike every file.
func (u *unpacker) passOver(name string, err error) error {
	if err = datadir.ExplainFull(err); err == nil || errors.Is(err, datadir.ErrFull) {
		return err
	}
	u.skipped.add(name, err)
	return u.ctx.Err()
}

func (u *unpacker) place(e entry) error {
	content, err := e.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if e.Mode()&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(io.LimitReader(content, 32<<10))
		if err != nil {
			return err
		}
		return u.passOver(e.name, u.root.Symlink(u.mover.moved(string(target)), e.name))
	}
	u.files++
	if _, err := filepath.Localize(strings.ToValidUTF8(e.name, "_")); err != nil { // Windows would read a backslash or a colon otherwise
		return u.passOver(e.name, errors.New("this system allows no such name"))
	}
	file, err := u.root.OpenFile(e.name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return u.passOver(e.name, err)
	}
	if err := cmp.Or(u.copy(file, content), file.Close()); err != nil {
		return err
	}
	u.setAttributes(e)
	return nil
}

// setAttributes may fail, on a disk that has none.
func (u *unpacker) setAttributes(e entry) {
	mode := e.Mode().Perm()
	switch {
	case u.mover.from.System == "windows" || depth(e.name) == 1 || e.name == historyName || e.name == indexName:
		if mode = 0o600; e.isFolder() {
			mode = 0o700
		}
	case e.isFolder() && mode&0o100 == 0: // it was zipped where folders have no such bit
		mode |= 0o700
	}
	_ = u.root.Chmod(e.name, mode)
	_ = u.root.Chtimes(e.name, time.Time{}, e.Modified.Add(nanoseconds(e.Extra)))
}

func nanoseconds(extra []byte) time.Duration {
	for len(extra) >= 8 {
		if binary.LittleEndian.Uint16(extra) == nanosecondsField {
			return time.Duration(binary.LittleEndian.Uint32(extra[4:]))
		}
		extra = extra[min(len(extra), 4+int(binary.LittleEndian.Uint16(extra[2:]))):]
	}
	return 0
}
