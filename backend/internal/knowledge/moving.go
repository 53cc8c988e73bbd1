package knowledge

import (
	"errors"

	"gorm.io/gorm"

	"osagent/backend/internal/database"
	"osagent/internal/datadir"
)

// Import fits an index that was made on another computer, and is now in dir, to this one.
// The next scan drops the files that are not there.
func Import(dir datadir.Dir, move func(path string) (string, bool)) error {
	db, err := indexFile(dir).Open()
	if err != nil {
		return err
	}
	moveAll := func(path string) string {
		path, _ = move(path)
		return path
	}
	err = db.Transaction(func(tx *gorm.DB) error {
		return errors.Join(database.Rewrite(tx, "folders", "path", "true", moveAll), database.Rewrite(tx, "files", "path", "true", moveAll))
	})
	return errors.Join(err, database.Close(db))
}
