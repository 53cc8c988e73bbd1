package knowledge

import (
	"database/sql"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
)

// The index is read and written a row at a time, where an ORM would cost more than the query.

// all returns a query's rows. Fields points at where each column goes.
func all[Row any](db *sql.DB, fields func(*Row) []any, query string, arguments ...any) (list []Row, err error) {
	err = each(db, fields, func(row Row) bool {
		list = append(list, row)
		return true
	}, query, arguments...)
	return list, err
}

// each passes rows to take until that returns false. There is one connection, so take must not use it.
func each[Row any](db *sql.DB, fields func(*Row) []any, take func(Row) bool, query string, arguments ...any) error {
	rows, err := db.Query(query, arguments...)
	if err != nil {
		return err
	}
	var row Row
	for places := fields(&row); rows.Next(); {
		if err = rows.Scan(places...); err != nil || !take(row) {
			break
		}
	}
	return errors.Join(err, rows.Err(), rows.Close())
}

// batch is a transaction that remembers its first error, after which it does nothing.
type batch struct {
	tx  *sql.Tx
	err error
}

func write(db *sql.DB, work func(*batch)) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	b := &batch{tx: tx}
	if work(b); b.err != nil {
		_ = tx.Rollback() // SQLite may have done so already
		return b.err
	}
	return tx.Commit()
}

// do runs a statement, and returns how many rows it changed and the id of the last one inserted.
func (b *batch) do(statement string, arguments ...any) (changed, id int64) {
	if b.err != nil {
		return 0, 0
	}
	var result sql.Result
	if result, b.err = b.tx.Exec(statement, arguments...); b.err == nil {
		changed, _ = result.RowsAffected() // SQLite always knows both
		id, _ = result.LastInsertId()
	}
	return changed, id
}

// listed takes a list. Passages are deleted by one, since FTS5 writes out its changes after each statement.
const listed = "(SELECT value FROM json_each(?))"

func list(ids []int64) string {
	text, _ := json.Marshal(append([]int64{}, ids...)) // numbers always encode
	return string(text)
}

// below returns the bounds between which the paths in a folder sort.
func below(folder string) (from, to string) {
	folder = strings.TrimSuffix(folder, string(filepath.Separator))
	return folder + string(filepath.Separator), folder + string(filepath.Separator+1)
}
