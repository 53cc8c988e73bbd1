package artifact

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/writer"
	"osagent/backend/protocol"
	"osagent/internal/atomicfile"
)

// maxRevised is the size of the largest file that has revisions.
const maxRevised = 200 << 20

// revision is kept as ID.revision.json beside the folder of its copy, with any source in ID.source.json.
type revision struct {
	protocol.ArtifactRevision
	SHA256 string `json:"sha256"`
}

const revisionEnding, sourceEnding = ".revision.json", ".source.json"

func sumOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// revisions returns those of all the chat's files, each file's in order.
func (s Shelf) revisions() (all []revision) {
	entries, _ := os.ReadDir(string(s)) // there is no folder until the first
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), revisionEnding) {
			var r revision
			if data, err := os.ReadFile(filepath.Join(string(s), entry.Name())); err == nil && json.Unmarshal(data, &r) == nil {
				all = append(all, r)
			}
		}
	}
	slices.SortFunc(all, func(a, b revision) int { return a.Artifact.Revision - b.Artifact.Revision })
	return all
}

// Find returns a revision by its id, or else the zero value.
func (s Shelf) Find(id string) protocol.Artifact {
	for _, r := range s.revisions() {
		if r.Artifact.ID == id {
			return r.Artifact
		}
	}
	return protocol.Artifact{}
}

// tracked is a file as it is now, with its revisions.
type tracked struct {
	shelf Shelf
	disk  sandbox.FS
	// name is as the model wrote it.
	name, path string
	history    []revision
	exists     bool
	writer.File
	// current is the latest revision that the file is the same as. After an undo, that is an earlier one.
	current *revision
}

func (s Shelf) track(disk sandbox.FS, name string) (*tracked, error) {
	path, err := disk.Resolve(name)
	if err != nil {
		return nil, err
	}
	t := &tracked{shelf: s, disk: disk, name: name, path: path, File: writer.File{Format: writer.FormatOf(path)}}
	if t.Data, err = readWhole(disk, name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	t.exists = err == nil
	sum := sumOf(t.Data)
	for _, r := range s.revisions() {
		same := t.exists && r.SHA256 == sum
		if same && t.Source == nil { // also that of a file which has been moved or copied
			t.Source = s.sourceOf(r)
		}
		if r.Artifact.Source == path {
			if t.history = append(t.history, r); same {
				t.current = &r
			}
		}
	}
	return t, nil
}

func readWhole(disk sandbox.FS, name string) ([]byte, error) {
	file, err := disk.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a file in it", name)
	}
	data, err := io.ReadAll(io.LimitReader(file, maxRevised+1))
	if len(data) > maxRevised {
		return nil, fmt.Errorf("%s is larger than %d MB, which is too large to keep revisions of", name, maxRevised>>20)
	}
	return data, err
}

func (s Shelf) sourceOf(r revision) []byte {
	source, _ := os.ReadFile(filepath.Join(string(s), r.Artifact.ID+sourceEnding)) // only PDFs and charts have one
	return source
}

func (t *tracked) missing() error {
	if len(t.history) > 0 {
		return fmt.Errorf("%s is gone. artifact_restore brings back revision %d", t.name, t.latest())
	}
	return fmt.Errorf("there is no file %s. artifact_create makes a new one", t.name)
}

func (t *tracked) latest() int {
	if len(t.history) == 0 {
		return 0
	}
	return t.history[len(t.history)-1].Artifact.Revision
}

// editedOutside reports whether something other than these tools has changed the file.
func (t *tracked) editedOutside() bool { return t.exists && len(t.history) > 0 && t.current == nil }

func (t *tracked) conflict() error {
	return fmt.Errorf("conflict: %s was changed by someone else after revision %d, so nothing was written. "+
		"Tell the user. To go on from their version, call artifact_adopt, look at it again, and then use artifact_revise", t.name, t.latest())
}

// adopt keeps the file as it is now, unless a revision already has that.
func (t *tracked) adopt() error {
	if !t.exists || t.current != nil {
		return nil
	}
	_, err := t.keep(t.File, map[bool]string{true: "edited elsewhere", false: "as it was found"}[t.editedOutside()])
	return err
}

// keep adds a revision. Forget takes it away again.
func (t *tracked) keep(file writer.File, change string) (forget func(), err error) {
	kept := newArtifact(t.path)
	kept.Bytes, kept.Revision, kept.Change = int64(len(file.Data)), t.latest()+1, change
	r, base := revision{protocol.ArtifactRevision{Artifact: kept, Time: time.Now()}, sumOf(file.Data)}, filepath.Join(string(t.shelf), kept.ID)
	forget = func() {
		for _, ending := range []string{revisionEnding, sourceEnding, ""} {
			_ = os.RemoveAll(base + ending)
		}
	}
	record, err := json.Marshal(r)
	if err == nil {
		_, err = keep(t.shelf.Path(kept), bytes.NewReader(file.Data))
	}
	if err == nil && file.Source != nil {
		err = os.WriteFile(base+sourceEnding, file.Source, 0o600)
	}
	if err == nil {
		err = atomicfile.Write(base+revisionEnding, record, 0o600)
	}
	if err != nil {
		forget()
		return nil, fmt.Errorf("a revision of %s cannot be kept: %w", t.name, err)
	}
	t.history, t.current = append(t.history, r), &r
	return forget, nil
}

// write replaces the file, having kept both what it held and what it will.
func (t *tracked) write(file writer.File, change string) error {
	if now, err := readWhole(t.disk, t.path); err == nil && (!t.exists || !bytes.Equal(now, t.Data)) {
		return fmt.Errorf("conflict: %s was saved by someone else just now, so nothing was written. Look at it again", t.name)
	}
	if err := t.adopt(); err != nil {
		return err
	}
	forget, err := t.keep(file, change)
	if err != nil {
		return err
	}
	if err = t.disk.WriteFile(t.path, file.Data); err != nil {
		forget()
	}
	return err
}

// restore writes an earlier revision as the newest.
func (t *tracked) restore(number int) error {
	at := slices.IndexFunc(t.history, func(r revision) bool { return r.Artifact.Revision == number })
	if len(t.history) == 0 {
		return fmt.Errorf("%s has no revisions in this chat", t.name)
	} else if at < 0 {
		return fmt.Errorf("%s has the revisions 1 to %d, and no %d", t.name, t.latest(), number)
	}
	data, err := os.ReadFile(t.shelf.Path(t.history[at].Artifact))
	if err != nil || sumOf(data) != t.history[at].SHA256 {
		return fmt.Errorf("the chat's copy of revision %d has been changed or deleted, so it cannot be restored", number)
	}
	return t.write(writer.File{Data: data, Source: t.shelf.sourceOf(t.history[at])}, fmt.Sprint("restored revision ", number))
}

func (t *tracked) shown() protocol.ArtifactHistory {
	history := protocol.ArtifactHistory{Revisions: []protocol.ArtifactRevision{}, Missing: !t.exists}
	for _, r := range t.history {
		history.Revisions = append(history.Revisions, r.ArtifactRevision)
	}
	if t.current != nil {
		history.Current = t.current.Artifact.Revision
	}
	return history
}

// forUser reaches just the file that an artifact was copied from, and not through a link that has been put in its way since.
func (s Shelf) forUser(fence sandbox.Policy, a protocol.Artifact) (*tracked, error) {
	if sandbox.RealPath(a.Source) != a.Source {
		return nil, fmt.Errorf("%s now leads somewhere else. Save a copy instead", a.Source)
	}
	fence.Off, fence.Readable, fence.Approved = true, []string{a.Source}, []string{a.Source}
	return s.track(fence.View, a.Source)
}

// History returns the revisions of an artifact's file. Fence is its chat's sandbox.
func (s Shelf) History(fence sandbox.Policy, a protocol.Artifact) (protocol.ArtifactHistory, error) {
	t, err := s.forUser(fence, a)
	if err != nil {
		return protocol.ArtifactHistory{}, err
	}
	return t.shown(), nil
}

// Restore is artifact_restore for the user, and returns the new revision.
func (s Shelf) Restore(fence sandbox.Policy, a protocol.Artifact) (protocol.Artifact, error) {
	t, err := s.forUser(fence, a)
	if err == nil {
		err = t.restore(a.Revision)
	}
	if err != nil {
		return protocol.Artifact{}, err
	}
	return t.current.Artifact, nil
}
