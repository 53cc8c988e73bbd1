package knowledge

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"osagent/backend/internal/database"
	"osagent/backend/internal/ears"
	"osagent/backend/internal/knowledge/terms"
	"osagent/backend/internal/reader"
	"osagent/backend/protocol"
)

const (
	// passageBytes is about 200 tokens of English, so that a small model can be given several.
	passageBytes = 900
	mostPassages = 20_000
	// A transaction takes what was read in batchTime, so a search never waits long for the connection.
	batchTime     = 250 * time.Millisecond
	batchFiles    = 200
	batchPassages = 1000
)

// index brings the words up to date, and then asks for their vectors. A damaged index is made anew.
func (b *Base) index(ctx context.Context) error {
	err := b.indexOnce(ctx)
	if database.IsDamage(err) && b.reopen() == nil {
		return b.indexOnce(ctx)
	}
	return err
}

func (b *Base) indexOnce(ctx context.Context) error {
	if _, added, err := b.settings(); err != nil || len(added) == 0 && !b.hasIndex() {
		return err
	}
	db, err := b.database()
	if err != nil {
		return err
	}
	lock, err := b.elect(ctx, "index")
	if err != nil {
		return err
	}
	defer lock.Close()
	for finished := false; !finished; {
		if finished, err = b.indexFolders(ctx, db); err != nil {
			return err
		}
	}
	b.embedding.request()
	return nil
}

// indexFolders is unfinished if other folders were chosen meanwhile.
func (b *Base) indexFolders(ctx context.Context, db *sql.DB) (finished bool, err error) {
	if err := b.forgetRemoved(db); err != nil {
		return false, err
	}
	_, added, err := b.settings()
	if err != nil {
		return false, err
	}
	changed, err := b.scan(ctx, db, added)
	if err != nil {
		return false, err
	}
	if b.scanned.Store(time.Now().UnixNano()); changed {
		b.announce()
	}
	known, err := knownFolders(db)
	if err != nil {
		return false, err
	}
	queue, err := all(db, (*file).fields, "SELECT "+fileColumns+" FROM files WHERE waiting OR passing ORDER BY waiting DESC, id DESC")
	if err != nil {
		return false, err
	}
	var away folders
	for _, f := range known {
		if _, err := os.Stat(f.path); f.problem != "" && (err != nil || f.mount && !ears.IsMount(f.path)) {
			away = append(away, f.path)
		}
	}
	queue = slices.DeleteFunc(queue, func(f file) bool { return away.hold(f.path) })
	changed = false
	defer func() {
		if changed {
			b.announce()
		}
	}()
	for len(queue) > 0 {
		readings := b.readSome(ctx, queue)
		saved, err := save(db, readings)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return false, err
		}
		if queue = queue[len(readings):]; saved {
			changed = true
			b.announceProgress()
		}
		if _, now, err := b.settings(); err != nil || !slices.Equal(now, added) {
			return false, err
		}
	}
	_, now, err := b.settings()
	return slices.Equal(now, added), err
}

// reading is what came of reading a file.
type reading struct {
	was      file
	about    protocol.KnowledgeFile
	passages []passage
	// passing is set if the problem does not lie in the file, and keep if its old passages still hold.
	passing, keep bool
}

type passage struct {
	protocol.Passage
	// title and body are the terms.
	title, body string
}

// readSome reads the start of the queue, or less if ctx ends.
func (b *Base) readSome(ctx context.Context, queue []file) (readings []reading) {
	began, passages := time.Now(), 0
	for _, next := range queue[:min(len(queue), batchFiles)] {
		r := b.read(ctx, next)
		if ctx.Err() != nil {
			break
		}
		readings = append(readings, r)
		if passages += len(r.passages); passages > batchPassages || time.Since(began) > batchTime {
			break
		}
	}
	return readings
}

var (
	errInCloud = errors.New("its content is in the cloud; download it to have it indexed")
	errSwapped = errors.New("it was replaced by a link or a special file")
)

func (b *Base) read(ctx context.Context, f file) reading {
	r := reading{was: f}
	if f.stamp == folderStamp {
		r.about.Problem = f.problem
		return r
	}
	if namesCredentials(filepath.Base(f.path)) {
		r.about.Problem = "its name says that it holds credentials; rename it to have it indexed"
		return r
	}
	document, err := b.document(ctx, f.path)
	if inFile, ok := errors.AsType[*reader.Error](err); ok {
		r.about.Problem = "it " + inFile.Problem
	} else if err != nil {
		r.about.Problem, r.passing, r.keep = reason(err), true, !errors.Is(err, os.ErrPermission) && !errors.Is(err, errSwapped)
	} else {
		r.take(document)
	}
	return r
}

// document reads the very file that the scan saw at path, and not one that a link has since put there.
func (b *Base) document(ctx context.Context, path string) (reader.Document, error) {
	if info, err := os.Lstat(path); err != nil {
		return reader.Document{}, err
	} else if b.options.InCloud(info) {
		return reader.Document{}, errInCloud
	}
	opened, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return reader.Document{}, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil {
		return reader.Document{}, err
	}
	target, _ := filepath.EvalSymlinks(path)
	if there, err := os.Lstat(path); err != nil || target != path || !os.SameFile(info, there) || !isPlain(info.Mode()) {
		return reader.Document{}, errSwapped
	}
	return reader.Read(ctx, opened, filepath.Base(path), b.options.Reader())
}

func (r *reading) take(document reader.Document) {
	notes, name := document.Notes, filepath.Base(r.was.path)
	dropped := dropPasswordTables(&document)
	if dropped {
		notes = append(notes, "A table with a column of passwords is not indexed.")
	}
	for _, chunk := range document.Chunks(passageBytes) {
		if len(r.passages) == mostPassages {
			notes = append(notes, fmt.Sprintf("Only its first %d passages are indexed.", mostPassages))
			break
		}
		source := protocol.Source{Place: chunk.Place.String(), Page: pageOf(chunk.Place), Heading: fmt.Sprintf("%.200s", strings.Join(chunk.Headings, " › "))}
		if body := terms.Indexed(chunk.Text); body != "" {
			title := terms.Indexed(strings.TrimSuffix(name, filepath.Ext(name)) + " " + chunk.Place.Name + " " + source.Heading)
			r.passages = append(r.passages, passage{protocol.Passage{Source: source, Text: chunk.Text}, title, body})
		}
	}
	if len(r.passages) == 0 && dropped {
		r.about.Problem = "it has a column of passwords; save a copy without that to have it indexed"
	} else if len(r.passages) == 0 && slices.ContainsFunc(document.Sections, func(section reader.Section) bool { return section.Scanned }) {
		r.about.Problem = "its pages are scanned pictures, with no text to index; run it through OCR"
	}
	r.about.Kind, r.about.Pages, r.about.Note = document.Kind, document.Pages, strings.Join(notes, " ")
}

func pageOf(place reader.Place) int {
	if place.Unit == "page" || place.Unit == "slide" {
		return place.Number
	}
	return 0
}

// save puts each file's new passages in the place of its old ones.
func save(db *sql.DB, readings []reading) (changed bool, err error) {
	err = write(db, func(tx *batch) {
		var fresh []reading
		var ids []int64
		for _, r := range readings {
			// No row changes if the folder has been removed, or if a problem is as it was.
			if rows, _ := tx.do("UPDATE files SET waiting = 0, problem = ?1, passing = ?2 WHERE id = ?3 AND (waiting OR problem != ?1)", r.about.Problem, r.passing, r.was.id); rows == 0 {
				continue
			}
			if changed = true; r.keep {
				continue
			}
			tx.do("UPDATE files SET note = ?, kind = ?, pages = ?, passages = ? WHERE id = ?", r.about.Note, r.about.Kind, r.about.Pages, len(r.passages), r.was.id)
			fresh, ids = append(fresh, r), append(ids, r.was.id)
		}
		tx.do("DELETE FROM passages WHERE file_id IN "+listed, list(ids))
		for _, r := range fresh {
			for _, p := range r.passages {
				sum := sha256.Sum256([]byte(embedded(r.was.path, p.Source.Heading, p.Text)))
				_, id := tx.do("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?)", r.was.id, int64(binary.BigEndian.Uint64(sum[:])), p.Source.Place, p.Source.Page, p.Source.Heading, p.Text)
				tx.do("INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)", id, p.title, p.body)
			}
		}
	})
	return changed, err
}
