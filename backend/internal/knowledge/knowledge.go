// Package knowledge indexes the folders that the user has added, and searches them.
//
// The settings say what to index, and the index holds nothing that cannot be made again.
// A scan marks the files that wait to be read, and each is then replaced in one
// transaction. So progress is the same for every process, and outlasts any of them.
package knowledge

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"osagent/backend/internal/config"
	"osagent/backend/internal/database"
	"osagent/backend/internal/knowledge/embedder"
	"osagent/backend/internal/reader"
	"osagent/internal/datadir"
)

//go:embed migrations
var migrations embed.FS

// errNoFolders means that there is nothing to search.
var errNoFolders = errors.New("no folder is indexed yet; add one in Settings → Knowledge, or with `osagent knowledge add FOLDER`")

// embedderIdle is how long the local embedding model stays in memory after its last use.
const embedderIdle = 2 * time.Minute

// Options is what a Base needs of its surroundings.
type Options struct {
	Dir  datadir.Dir
	Home string
	// Settings is asked anew for each piece of work.
	Settings func() (config.Knowledge, error)
	// Provider returns a saved provider's server, for a model on it.
	Provider func(name, model string) (embedder.Endpoint, error)
	// Note, if set, is told of each request for embeddings.
	Note embedder.Note
	// Hidden lists the real paths that are never read.
	Hidden func() []string
	// InCloud reports whether reading a file would download it.
	InCloud func(fs.FileInfo) bool
	// Changed is called when an Overview would differ.
	Changed func()
	// Reader bounds the reading of a file.
	Reader func() reader.Options
}

// Base is safe for concurrent use, also beside other processes' bases.
type Base struct {
	options Options
	local   *embedder.Local
	// ctx is the parent of all that runs in the background.
	ctx                 context.Context
	quit                context.CancelFunc
	workers             sync.WaitGroup
	indexing, embedding chore
	watch               atomic.Pointer[watch]
	download            atomic.Pointer[download]
	// announced and scanned are when Changed was last called and the last scan ended, in Unix nanoseconds.
	announced, scanned atomic.Int64

	mutex sync.Mutex
	db    *sql.DB
}

// Open returns a base. It reads and creates nothing.
func Open(options Options) *Base {
	b := &Base{options: options, local: embedder.NewLocal(options.Dir, embedderIdle, options.Note)}
	b.ctx, b.quit = context.WithCancel(context.Background())
	b.indexing, b.embedding = chore{base: b, work: b.index}, chore{base: b, work: b.embed}
	return b
}

// Close stops the work in hand, which the next process takes up.
func (b *Base) Close() error {
	b.mutex.Lock()
	b.quit()
	b.mutex.Unlock()
	b.workers.Wait()
	b.local.Stop()
	if w := b.watch.Swap(nil); w != nil {
		w.ears.Close()
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.db == nil {
		return nil
	}
	return b.db.Close()
}

// spawn runs work in the background, and reports whether it could.
func (b *Base) spawn(work func()) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.ctx.Err() != nil {
		return false
	}
	b.workers.Go(work)
	return true
}

// IndexPath returns where a data folder has its index.
func IndexPath(dir datadir.Dir) string { return filepath.Join(string(dir), ".knowledge", "index.db") }

func (b *Base) indexPath() string { return IndexPath(b.options.Dir) }

func (b *Base) file(name string) string { return filepath.Join(filepath.Dir(b.indexPath()), name) }

func (b *Base) hasIndex() bool {
	_, err := os.Stat(b.indexPath())
	return err == nil
}

func indexFile(dir datadir.Dir) database.File {
	return database.File{
		Name: "The index of your documents", Path: IndexPath(dir), Lock: dir.Runtime("knowledge-open.lock"), Migrations: database.Migrations(migrations),
		Lost: "Your documents are unharmed, and are read again.",
	}
}

// database opens the index, or creates it.
func (b *Base) database() (*sql.DB, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.db != nil {
		return b.db, nil
	} else if err := errors.Join(b.ctx.Err(), os.MkdirAll(b.file(""), 0o700)); err != nil {
		return nil, err
	}
	opened, err := indexFile(b.options.Dir).Open()
	if err == nil {
		b.db, err = opened.DB()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the index %s: %w", b.indexPath(), err)
	}
	return b.db, nil
}

// announce calls Changed.
func (b *Base) announce() {
	b.announced.Store(time.Now().UnixNano())
	b.options.Changed()
}

// announceProgress is announce, at a pace that a person can read.
func (b *Base) announceProgress() {
	if since(&b.announced) > time.Second/2 {
		b.announce()
	}
}

func since(moment *atomic.Int64) time.Duration { return time.Since(time.Unix(0, moment.Load())) }
