package backup

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/flate"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"osagent/backend/internal/database"
	"osagent/backend/internal/llama"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/undo"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/version"
)

// ErrExists means that a backup would overwrite a file.
var ErrExists = errors.New("is there already")

// freeName returns a path in a folder that has the date in it, and that nothing has.
func freeName(folder string) string {
	start := filepath.Join(folder, "osagent-backup-"+time.Now().Format(time.DateOnly))
	path := start + ".zip"
	for n := 2; exists(path); n++ {
		path = fmt.Sprintf("%s-%d.zip", start, n)
	}
	return path
}

func destination(dir datadir.Dir, request protocol.BackupRequest) (string, error) {
	path := request.Path
	if !filepath.IsAbs(path) {
		return "", fmt.Errorf("cannot save to %q: give a full path", path)
	} else if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = freeName(path)
	}
	info, err := os.Lstat(path)
	switch folder, folderErr := os.Stat(filepath.Dir(path)); {
	case folderErr != nil || !folder.IsDir():
		return "", fmt.Errorf("there is no folder %s; make it, or choose another", filepath.Dir(path))
	case sandbox.Within(sandbox.RealPath(filepath.Dir(path)), string(dir)):
		return "", fmt.Errorf("a backup cannot be kept in the data folder itself; choose a place outside %s", dir)
	case err == nil && !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is a link or a device; choose another name", path)
	case err == nil && !request.Replace:
		return "", fmt.Errorf("%s %w; choose another name", path, ErrExists)
	}
	return path, nil
}

// write makes a backup, whole or not at all. The caller has the chat database open, which keeps a restore away.
func write(ctx context.Context, dir datadir.Dir, request protocol.BackupRequest, tell Progress) (made protocol.Backup, err error) {
	if request.Path, err = destination(dir, request); err != nil {
		return made, err
	}
	lock := flock.New(dir.Runtime("backup.lock"))
	if locked, err := lock.TryLock(); err != nil {
		return made, datadir.Explain(err)
	} else if !locked {
		return made, errors.New("another backup is being made; wait for it to end")
	}
	defer lock.Close()
	p := &packer{dir: dir, scratch: dir.Runtime("backup"), meter: meter{ctx: ctx, tell: tell}}
	defer os.RemoveAll(p.scratch)
	if err := errors.Join(os.RemoveAll(p.scratch), os.MkdirAll(filepath.Join(p.scratch, ".run"), 0o700)); err != nil {
		return made, datadir.Explain(err)
	}
	file, err := os.CreateTemp(filepath.Dir(request.Path), "osagent-backup-*.partial")
	if err != nil {
		return made, fmt.Errorf("cannot write in %s: %w", filepath.Dir(request.Path), errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := p.packAll(file, request.NoUndo); err != nil {
		return made, datadir.ExplainFull(err)
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		_, err = destination(dir, request) // the name may have been taken meanwhile
	}
	if err == nil {
		err = os.Rename(file.Name(), request.Path)
	}
	return protocol.Backup{Path: request.Path, Files: p.manifest.Files, Bytes: size, Skipped: p.skipped.list()}, datadir.ExplainFull(err)
}

type packer struct {
	meter
	dir      datadir.Dir
	scratch  string
	archive  *zip.Writer
	manifest manifest
	keys     *keyRemover
	entries  int
	skipped  omissions
}

func (p *packer) packAll(file io.Writer, noUndo bool) error {
	buffered := bufio.NewWriterSize(file, 1<<20)
	p.archive = zip.NewWriter(buffered)
	compressor, _ := flate.NewWriter(nil, flate.BestSpeed) // it is a level
	p.archive.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) {
		compressor.Reset(to)
		return compressor, nil
	})
	p.manifest = manifest{Format: format, Version: version.String(), Time: time.Now().UTC().Truncate(time.Second), computer: here(p.dir), Models: llama.ModelFiles(p.dir)}
	copies, err := p.copyAside()
	if err != nil {
		return err
	}
	// The undo history goes first, so that its sweeps are held up no longer than need be.
	begin := func(history map[string]string) error {
		for name, path := range history {
			copies[undoName+"/"+name] = path
		}
		return p.measureAndPack(copies)
	}
	if noUndo {
		err = begin(nil)
	} else {
		err = undo.Export(p.ctx, p.dir.Undo(), p.scratch, begin)
	}
	if err == nil {
		err = p.walkRest(p.walker(p.pack, p.skipped.add))
	}
	if err == nil {
		err = p.packManifest()
	}
	if err == nil {
		err = p.archive.Close()
	}
	if err != nil {
		return err
	}
	return buffered.Flush()
}

// copyAside returns, by their names, the files that go in as copies: steady ones, without keys.
func (p *packer) copyAside() (map[string]string, error) {
	p.keys = newKeyRemover(p.dir)
	copies := map[string]string{chatsName: filepath.Join(p.scratch, "chats.db")}
	if _, err := os.Stat(p.dir.Config()); err == nil {
		copies[configName] = filepath.Join(p.scratch, configName)
		if err := p.keys.copyConfig(copies[configName]); err != nil {
			return nil, err
		}
	}
	if index := within(string(p.dir), indexName); exists(index) {
		copies[indexName] = filepath.Join(p.scratch, "index.db")
		if err := database.Copy(p.ctx, index, copies[indexName]); err != nil {
			return nil, err
		}
	}
	return copies, p.keys.copyChats(p.ctx, datadir.Dir(p.scratch), copies[chatsName])
}

func (p *packer) walker(visit func(found) error, skip func(string, error)) walker {
	return walker{ctx: p.ctx, data: string(p.dir), visit: visit, skip: skip, omit: func(name string) bool {
		return belongsToComputer(name) || isLeftover(name) || slices.Contains([]string{configName, chatsName, indexName, undoName}, name)
	}}
}

func (p *packer) measureAndPack(paths map[string]string) error {
	measuring := p.walker(func(f found) error {
		if f.info.Mode().IsRegular() {
			p.total += f.info.Size()
		}
		return nil
	}, func(string, error) {})
	if err := p.walkRest(measuring); err != nil {
		return err
	}
	for _, w := range []walker{measuring, p.walker(p.pack, p.skipped.add)} {
		for _, name := range slices.Sorted(maps.Keys(paths)) {
			if err := w.walk(name, paths[name]); err != nil {
				return err
			}
		}
	}
	p.manifest.Databases = slices.DeleteFunc([]string{chatsName, historyName, indexName}, func(name string) bool { return paths[name] == "" })
	return nil
}

func (p *packer) walkRest(w walker) error {
	root, err := os.OpenRoot(string(p.dir))
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return w.inside("", root)
}

func (p *packer) pack(f found) error {
	if p.entries++; p.entries >= mostEntries {
		return errors.New("a backup holds up to 2,000,000 files; delete the chats that have the most, or leave out the undo history")
	}
	content, err := p.open(f)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			p.skipped.add(f.name, err)
		}
		return nil
	}
	defer content.Close()
	header := &zip.FileHeader{Name: dataPrefix + f.name, Modified: f.info.ModTime()}
	header.SetMode(f.info.Mode())
	header.Extra = binary.LittleEndian.AppendUint32([]byte{nanosecondsField & 0xff, nanosecondsField >> 8, 4, 0}, uint32(header.Modified.Nanosecond()))
	if f.info.IsDir() {
		header.Name += "/"
	} else if f.info.Mode().IsRegular() {
		header.Method = zip.Deflate
		p.manifest.Files++
	}
	to, err := p.archive.CreateHeader(header)
	if err != nil {
		return err
	}
	return p.copy(to, content)
}

// open returns a file's content, a link's target, or nothing for a folder.
func (p *packer) open(f found) (io.ReadCloser, error) {
	if f.info.IsDir() {
		return io.NopCloser(strings.NewReader("")), nil
	} else if !f.info.Mode().IsRegular() {
		target, err := f.folder.Readlink(f.base)
		return io.NopCloser(strings.NewReader(target)), err
	}
	file, err := f.folder.OpenFile(f.base, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it may have become a pipe
	if err != nil {
		return nil, err
	} else if now, err := file.Stat(); err != nil || !now.Mode().IsRegular() {
		return nil, errors.Join(fs.ErrNotExist, file.Close())
	} else if !isAgent(f.name) {
		return file, nil
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	return io.NopCloser(bytes.NewReader(p.keys.fromAgent(f.name, data))), err
}

func (p *packer) packManifest() error {
	p.manifest.Keys = p.keys.left
	header := &zip.FileHeader{Name: manifestName, Method: zip.Deflate, Modified: p.manifest.Time}
	header.SetMode(0o600)
	to, err := p.archive.CreateHeader(header)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(to)
	encoder.SetIndent("", "  ")
	return encoder.Encode(p.manifest)
}
