package database

import (
	"database/sql"
	"errors"
	"fmt"
	"math"
	"strings"

	"gorm.io/gorm"
)

// salvage fills a new file with the rows that can still be read, and says how that went.
// Search indexes are not copied: triggers, or Salvaged, build them anew.
func (f *File) salvage(fresh string) (outcome string, err error) {
	old := readOnlyPool(f.Path, "&_pragma=writable_schema(1)") // with which SQLite also reads a file that is cut short
	defer func() { _ = old.Close() }()
	var version, tables int
	if err := old.QueryRow("SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version").Scan(&version, &tables); err != nil || version < 1 {
		return f.Lost, ignoreDamage(err)
	} else if version > len(f.Migrations) {
		return "", newer(version, len(f.Migrations))
	}
	db, err := File{Migrations: f.Migrations[:version]}.connect(uri(fresh))
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, Close(db)) }()
	var names []string
	if err := errors.Join(
		db.Raw("SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite_%'").Scan(&names).Error,
		db.Exec("PRAGMA foreign_keys = 0").Error, // the tables come in any order
	); err != nil {
		return "", err
	}
	err = db.Transaction(func(tx *gorm.DB) error {
		for _, name := range append(names, "sqlite_sequence") { // which keeps the numbers of lost rows from being used again
			if err := copyTable(old, tx, name); err != nil {
				return err
			}
		}
		if err := apply(tx, f.Migrations, version); err != nil {
			return err
		}
		outcome, err = f.Salvaged(tx)
		return errors.Join(err, dropOrphans(tx))
	})
	return outcome, err
}

func ignoreDamage(err error) error {
	if IsDamage(err) {
		return nil
	}
	return err
}

// copyTable reads on past a damaged page by seeking ever further. A table without row ids is read only up to one.
func copyTable(old *sql.DB, tx *gorm.DB, name string) error {
	var table struct{ Found, Keyed bool }
	if err := tx.Raw("SELECT true AS found, wr AS keyed FROM pragma_table_list(?)", name).Scan(&table).Error; err != nil || !table.Found {
		return err
	}
	to := copier{tx: tx, table: `"` + name + `"`, last: -1}
	if table.Keyed {
		return ignoreDamage(to.copy(old, "SELECT 0, * FROM "+to.table))
	}
	for leap := int64(0); leap < math.MaxInt32; {
		before := to.last
		err := to.copy(old, "SELECT rowid, * FROM "+to.table+" WHERE rowid > ? ORDER BY rowid", to.last+leap)
		if !IsDamage(err) {
			return err
		} else if to.last > before {
			leap = 0
		}
		leap += 1 + leap/16
	}
	return nil
}

type copier struct {
	tx    *gorm.DB
	table string
	// last is the highest row id read, and begun is set once any row has been.
	last  int64
	begun bool
}

func (c *copier) copy(old *sql.DB, query string, arguments ...any) error {
	found, err := old.Query(query, arguments...)
	if err != nil {
		return err
	}
	defer func() { _ = found.Close() }()
	columns, _ := found.Columns() // they are open
	values, places := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		places[i] = &values[i]
	}
	for found.Next() {
		if err := found.Scan(places...); err != nil {
			return err
		}
		if err := c.insert(values[1:]); err != nil {
			return err
		}
		id, _ := values[0].(int64)
		c.last = max(c.last, id)
	}
	return found.Err()
}

// insert passes over a row that is too garbled for its table.
func (c *copier) insert(values []any) error {
	const garbled, constraint, mismatch = 1, 19, 20
	if !c.begun { // the old rows replace those that a new database starts with
		if c.begun = true; c.tx.Exec("DELETE FROM "+c.table).Error != nil {
			return fmt.Errorf("cannot empty the new table %s", c.table)
		}
	}
	for i, value := range values {
		if blob, isBlob := value.([]byte); isBlob && blob == nil { // as an empty one is read
			values[i] = []byte{}
		}
	}
	_, err := c.tx.Statement.ConnPool.ExecContext(c.tx.Statement.Context, "INSERT INTO "+c.table+" VALUES (?"+strings.Repeat(",?", len(values)-1)+")", values...)
	if code := codeOf(err); code == garbled || code == constraint || code == mismatch {
		return nil
	}
	return err
}

// dropOrphans does for the rows of lost parents what deleting those would have done.
func dropOrphans(tx *gorm.DB) error {
	var links []struct{ Child, Source, Parent, Target, Action string }
	err := tx.Raw(`SELECT t.name AS child, k."from" AS source, k."table" AS parent, k.on_delete AS action,
		coalesce(k."to", (SELECT name FROM pragma_table_info(k."table") WHERE pk = 1)) AS target
		FROM sqlite_schema t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table'`).Scan(&links).Error
	for more := true; more && err == nil; {
		more = false
		for _, link := range links {
			change := fmt.Sprintf("DELETE FROM %q", link.Child)
			if link.Action == "SET NULL" {
				change = fmt.Sprintf("UPDATE %q SET %q = NULL", link.Child, link.Source)
			}
			done := tx.Exec(fmt.Sprintf("%[1]s WHERE %[2]q IS NOT NULL AND %[2]q NOT IN (SELECT %[3]q FROM %[4]q)", change, link.Source, link.Target, link.Parent))
			more, err = more || done.RowsAffected > 0, errors.Join(err, done.Error)
		}
	}
	return err
}
