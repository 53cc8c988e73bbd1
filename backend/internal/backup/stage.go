package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"osagent/backend/protocol"
	"osagent/internal/atomicfile"
	"osagent/internal/datadir"
)

// Staged is a backup that is ready to take the place of a data folder's contents. One of Apply, ApplyAtRestart and Discard ends it.
type Staged struct {
	protocol.StagedBackup
	staging staging
	lock    *flock.Flock
}

// Stage unpacks and checks a backup, and changes nothing that is in use.
func Stage(ctx context.Context, dir datadir.Dir, path string, tell Progress) (*Staged, error) {
	if err := Finish(dir); err != nil {
		return nil, err
	}
	s := &Staged{staging: staging{dir}, lock: staging{dir}.lock()}
	if locked, err := s.lock.TryLock(); err != nil {
		return nil, datadir.Explain(err)
	} else if !locked {
		return nil, errors.New("another restore is under way; finish or cancel it first")
	}
	if err := s.prepare(ctx, path, tell); err != nil {
		s.Discard()
		return nil, fmt.Errorf("cannot restore %s: %w. Nothing was changed", path, datadir.ExplainFull(err))
	}
	return s, nil
}

func (s *Staged) prepare(ctx context.Context, path string, tell Progress) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("there is no such file")
	} else if err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a file; give the zip file, or zip the folder that it was unpacked to")
	}
	file, err := os.Open(path)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()
	archive, err := readArchive(file, info.Size())
	if err != nil {
		return err
	}
	dir, folder := s.staging.dir, s.staging.path(unconfirmed)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	} else if err := errors.Join(dir.CheckUnshared(), s.staging.checkKnowledge()); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	mover := mover{archive.manifest.computer, here(dir)}
	unpacker, fitter := &unpacker{meter: meter{ctx: ctx, tell: tell}, root: root, mover: mover}, &fitter{mover: mover, staged: datadir.Dir(folder)}
	if err := unpacker.unpack(archive); err != nil {
		return err
	} else if err := fitter.fit(ctx, archive.manifest); err != nil {
		return err
	}
	s.StagedBackup = protocol.StagedBackup{
		Time: archive.manifest.Time, Version: archive.manifest.Version, Contents: fitter.contents(), Steps: fitter.steps(dir, archive.manifest, unpacker),
	}
	present, err := movable(string(dir))
	if len(present) > 0 {
		s.Aside = s.staging.newAside()
	}
	return err
}

// checkKnowledge tries a rename out of the one folder that a swap reaches into.
func (s staging) checkKnowledge() error {
	folder := within(string(s.dir), knowledgeName)
	probe, err := os.CreateTemp(folder, ".probe")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer os.Remove(probe.Name())
	if errors.Join(probe.Close(), os.Rename(probe.Name(), s.path("probe"))) != nil {
		return fmt.Errorf("%s is on another disk; move it into the data folder, or away, first", folder)
	}
	return nil
}

// Discard leaves the data folder as it was.
func (s *Staged) Discard() {
	_ = datadir.RemoveAll(s.staging.path("")) // or else the next start does
	_ = s.lock.Close()
}

func (s *Staged) confirm() error {
	plan, err := json.Marshal(s.StagedBackup)
	if err == nil {
		err = atomicfile.Write(s.staging.path(planName), plan, 0o600)
	}
	if err == nil {
		ForgetNotice(s.staging.dir)
		err = os.Rename(s.staging.path(unconfirmed), s.staging.path(confirmed))
	}
	if err != nil {
		s.Discard()
	}
	return datadir.Explain(err)
}

// Apply swaps the backup in, unless a process has the data open.
func (s *Staged) Apply() error {
	if err := s.confirm(); err != nil {
		return err
	}
	defer s.lock.Close()
	return s.staging.swap()
}

// ApplyAtRestart leaves the swap to the service, which restart is to start anew. Notice then tells how it went.
func (s *Staged) ApplyAtRestart(restart func() error) error {
	if err := s.confirm(); err != nil {
		return err
	}
	_ = s.lock.Close()
	err := restart()
	if locked, _ := s.lock.TryLock(); err != nil && locked && exists(s.staging.path(confirmed)) {
		s.Discard() // it must not come as a surprise at some later start
	}
	return errors.Join(err, s.lock.Close())
}

func (s staging) newAside() string {
	return filepath.Join(string(s.dir), asidePrefix+time.Now().Format("20060102-150405.000"))
}
