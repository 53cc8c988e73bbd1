package database

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/gofrs/flock"
	"gorm.io/gorm"

	"osagent/internal/datadir"
)

// ErrInUse means that some process has the database open.
var ErrInUse = errors.New("the data is in use. Close OSagent in every terminal, and any program that has its database open, and try again")

// Copy writes a database, which may be in use, to a new file. That holds nothing of what was deleted.
func Copy(ctx context.Context, path, to string) error {
	pool := readOnlyPool(path, "")
	defer func() { _ = pool.Close() }()
	create(to)
	_, err := pool.ExecContext(ctx, "VACUUM INTO ?", to)
	if err != nil && ctx.Err() == nil {
		err = (&File{Path: path}).explain(err)
	}
	return err
}

// Exclude waits a moment for all to close the database, and then keeps our processes from opening it until release.
func (f File) Exclude(patience time.Duration) (release func(), err error) {
	opening, alone := flock.New(f.Lock), f.inUse()
	release = func() { _, _ = alone.Close(), opening.Close() }
	if err := opening.Lock(); err != nil {
		return nil, datadir.Explain(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	locked, _ := alone.TryLockContext(ctx, 10*time.Millisecond)
	if _, err := os.Stat(f.Path); !locked || err == nil && isOpenElsewhere(f.Path) {
		release()
		return nil, ErrInUse
	}
	return release, nil
}

// Rewrite replaces a column's text in the rows that meet a condition. A row whose new text must be unique, and is not, stays as it is.
func Rewrite(tx *gorm.DB, table, column, condition string, change func(string) string) error {
	var rows []struct {
		Place int64
		Text  string
	}
	err := tx.Raw("SELECT rowid AS place, " + column + " AS text FROM " + table + " WHERE " + condition).Scan(&rows).Error
	for _, row := range rows {
		if changed := change(row.Text); changed != row.Text && err == nil {
			err = tx.Exec("UPDATE OR IGNORE "+table+" SET "+column+" = ? WHERE rowid = ?", changed, row.Place).Error
		}
	}
	return err
}
