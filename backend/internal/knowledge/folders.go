package knowledge

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/internal/database"
	"osagent/backend/internal/sandbox"
	"osagent/internal/tilde"
)

// folders are real paths.
type folders []string

func (list folders) hold(path string) bool {
	return slices.ContainsFunc(list, func(folder string) bool { return sandbox.Within(path, folder) })
}

func (b *Base) realPath(path string) string { return sandbox.RealPath(b.expand(path)) }

func (b *Base) settings() (settings config.Knowledge, added folders, err error) {
	settings, err = b.options.Settings()
	for _, path := range settings.Folders {
		if path = b.realPath(path); !slices.Contains(added, path) {
			added = append(added, path)
		}
	}
	return settings, added, err
}

// secrets are the hidden paths. They are in lower case, since some systems ignore it.
type secrets folders

func (b *Base) secrets() (list secrets) {
	for _, path := range b.options.Hidden() {
		list = append(list, strings.ToLower(path))
	}
	return list
}

func (list secrets) hold(path string) bool { return folders(list).hold(strings.ToLower(path)) }

// refusal says why a folder is never indexed, or is nil.
func (b *Base) refusal(folder string, hidden secrets) error {
	if sandbox.Within(b.options.Home, folder) {
		return errors.New("the home folder, and those above it, are too broad to index; add the folders that hold your documents")
	} else if hidden.hold(folder) {
		return fmt.Errorf("%s is kept from the model, as credentials and OSagent's own data are, so it is never indexed", folder)
	}
	return nil
}

// Add saves a folder among those to index, and returns its real path. Indexing begins in the background.
func (b *Base) Add(path string) (folder string, err error) {
	if !filepath.IsAbs(b.expand(path)) {
		return "", fmt.Errorf("%.200q must be a full path, or start with ~/", path)
	}
	folder = b.realPath(path)
	switch info, err := os.Stat(folder); {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no folder %s", folder)
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", fmt.Errorf("%s is a file; add the folder that holds it", folder)
	}
	if err := b.refusal(folder, b.secrets()); err != nil {
		return "", err
	}
	err = b.changeFolders(func(saved []string) ([]string, error) {
		if slices.ContainsFunc(saved, func(other string) bool { return b.realPath(other) == folder }) {
			return saved, nil
		}
		return append(saved, folder), nil
	})
	if err == nil {
		b.indexing.request()
	}
	return folder, err
}

// Remove forgets a folder, and all that the index holds of it. Its files stay as they are.
func (b *Base) Remove(path string) error {
	folder := b.realPath(path)
	err := b.changeFolders(func(saved []string) ([]string, error) {
		kept := slices.DeleteFunc(slices.Clone(saved), func(other string) bool { return b.realPath(other) == folder })
		if len(kept) == len(saved) {
			return nil, fmt.Errorf("%s is not among the indexed folders; `osagent knowledge list` shows them", folder)
		}
		return kept, nil
	})
	if err != nil || !b.hasIndex() {
		return err
	}
	db, err := b.database()
	if err != nil {
		return err
	}
	return b.forgetRemoved(db)
}

func (b *Base) changeFolders(change func(saved []string) ([]string, error)) error {
	lock, err := b.elect(b.ctx, "folders")
	if err != nil {
		return err
	}
	defer lock.Close()
	settings, err := b.options.Settings()
	if err != nil {
		return err
	}
	changed, err := change(slices.Clone(settings.Folders))
	if err != nil {
		return err
	}
	defer b.announce()
	value, _ := json.Marshal(append([]string{}, changed...)) // text always encodes
	return config.Save(b.options.Dir, config.Change{Key: "knowledge.folders", Value: value})
}

// forgetRemoved deletes what came from folders that are no longer in the settings, and leaves none of it in the file.
func (b *Base) forgetRemoved(db *sql.DB) error {
	known, err := knownFolders(db)
	if err != nil {
		return err
	}
	_, added, err := b.settings()
	if known = slices.DeleteFunc(known, func(f folder) bool { return slices.Contains(added, f.path) }); err != nil || len(known) == 0 {
		return err
	}
	files, err := knownFiles(db)
	if err != nil {
		return err
	}
	defer b.announce()
	err = write(db, func(tx *batch) {
		for _, gone := range known {
			tx.do("DELETE FROM folders WHERE path = ?", gone.path)
		}
		var ids []int64
		for path, file := range files {
			if !added.hold(path) {
				ids = append(ids, file.id)
			}
		}
		tx.do("DELETE FROM passages WHERE file_id IN "+listed, list(ids))
		tx.do("DELETE FROM files WHERE id IN "+listed, list(ids))
		tx.do(dropUnusedVectors)
		tx.do("INSERT INTO words (words) VALUES ('optimize')")
	})
	if err == nil {
		_, _ = db.Exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)") // on a full disk, the free pages are overwritten in time
	}
	return err
}

// Update returns when the index has all that the folders held at the call. Embed is for their vectors.
func (b *Base) Update(ctx context.Context) error { return b.indexing.request().wait(ctx) }

// Rebuild has every file read again, in the background. Each stays searchable until its turn.
func (b *Base) Rebuild() error {
	if _, added, err := b.settings(); err != nil {
		return err
	} else if len(added) == 0 {
		return errNoFolders
	}
	db, err := b.database()
	if err == nil {
		_, err = db.Exec("UPDATE files SET waiting = 1")
	}
	if database.IsDamage(err) {
		err = b.reopen()
	}
	if err == nil {
		b.indexing.request()
		b.announce()
	}
	return err
}

// reopen lets go of a damaged index, so that it can be set aside.
func (b *Base) reopen() error {
	b.mutex.Lock()
	if b.db != nil {
		_ = b.db.Close()
		b.db = nil
	}
	b.mutex.Unlock()
	_, err := b.database()
	return err
}

func (b *Base) expand(path string) string { return filepath.Clean(tilde.Expand(path, b.options.Home)) }
