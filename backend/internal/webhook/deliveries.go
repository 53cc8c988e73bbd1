package webhook

import (
	"crypto/sha256"
	"time"

	"gorm.io/gorm"
)

// keptMarks is for each webhook. A request leaves two at most.
const keptMarks = 200_000

// mark is a digest of what a request's repeats would share.
type mark [16]byte

func markOf(kind string, value []byte) mark {
	digest := sha256.New()
	digest.Write([]byte(kind + ":"))
	digest.Write(value)
	return mark(digest.Sum(nil))
}

func isRepeat(db *gorm.DB, id string, marks []mark) (found bool, err error) {
	for _, m := range marks {
		if err == nil && !found {
			err = db.Statement.ConnPool.QueryRowContext(db.Statement.Context,
				"SELECT count(*) FROM webhook_deliveries WHERE automation_id = ? AND mark = ?", id, m[:]).Scan(&found)
		}
	}
	return found, err
}

func remember(tx *gorm.DB, id string, marks []mark, now time.Time) error {
	for _, m := range marks {
		if _, err := tx.Statement.ConnPool.ExecContext(tx.Statement.Context, "INSERT INTO webhook_deliveries VALUES (?, ?, ?)", id, m[:], now.UnixMilli()); err != nil {
			return err
		}
	}
	if marks[0][0] != 0 { // counting them is slow, so one request in 256 does it
		return nil
	}
	return forgetBeyond(tx, id, keptMarks)
}

func forgetBeyond(tx *gorm.DB, id string, kept int) error {
	return tx.Exec(`DELETE FROM webhook_deliveries WHERE automation_id = ?
		AND time_ms < (SELECT time_ms FROM webhook_deliveries WHERE automation_id = ? ORDER BY time_ms DESC LIMIT 1 OFFSET ?)`, id, id, kept-1).Error
}
