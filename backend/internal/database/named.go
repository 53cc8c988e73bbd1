package database

import (
	"errors"
	"fmt"
	"strings"

	"gorm.io/gorm"
)

// Fold returns a name as a Named table holds it.
func Fold(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), " ")) }

// Named is a table whose rows have an id, and a unique name that the user chose.
type Named[Row any] struct {
	DB *gorm.DB
	// Missing is wrapped in the error for a row that is not there.
	Missing error
	Changed func()
}

// Take returns one row of a Named table, or an error that wraps missing.
func Take[Row any](db *gorm.DB, nameOrID string, missing error) (found Row, err error) {
	err = db.Where("id = ? OR name = ?", nameOrID, Fold(nameOrID)).Take(&found).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = fmt.Errorf("%w as %q", missing, nameOrID)
	}
	return found, err
}

// Change runs work in a transaction, and announces it.
func (n Named[Row]) Change(work func(tx *gorm.DB) error) error {
	err := n.DB.Transaction(work)
	if err == nil {
		n.Changed()
	}
	return err
}

// Edit is Change for one row, which is saved afterwards.
func (n Named[Row]) Edit(nameOrID string, work func(tx *gorm.DB, r *Row) error) error {
	return n.Change(func(tx *gorm.DB) error {
		r, err := Take[Row](tx, nameOrID, n.Missing)
		if err == nil {
			err = work(tx, &r)
		}
		if err != nil {
			return err
		}
		return tx.Save(&r).Error
	})
}
