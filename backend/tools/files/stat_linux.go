package files

import (
	"io/fs"
	"time"
)

// birthTime is unknown: Linux leaves it out of stat.
func birthTime(fs.FileInfo) time.Time { return time.Time{} }
