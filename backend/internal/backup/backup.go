// Package backup moves a data folder to another computer, without its models and keys.
//
// A backup is a zip file that holds a manifest and, under "data", the folder's files. A restore
// first unpacks it and fits it to this computer, in a folder of its own, and only then swaps it in.
package backup

import (
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"osagent/backend/internal/sandbox"
	"osagent/internal/datadir"
)

const (
	// format rises when an older OSagent could no longer restore a backup rightly.
	format       = 1
	manifestName = "osagent-backup.json"
	dataPrefix   = "data/"
	// nanosecondsField is our extra field in the zip, whose own times are too coarse for undo to know a large file by.
	nanosecondsField = 0x6e73

	mostEntries   = 2_000_000
	deepest       = 200
	manifestBytes = 4 << 20
	// linkDepth is the least number of names in the path of a link that is kept as one. OSagent
	// opens what lies higher by its name, so a link there would lead it out of the data folder.
	linkDepth = 4
)

// Names inside the data folder.
const (
	configName    = "config.json"
	chatsName     = ".osagent.db"
	undoName      = ".undo"
	knowledgeName = ".knowledge"
	indexName     = knowledgeName + "/index.db"
	historyName   = undoName + "/history.db"
	stagingName   = ".restore"
	asidePrefix   = ".before-restore-"
)

// manifest is a stored format.
type manifest struct {
	Format  int       `json:"format"`
	Version string    `json:"version"`
	Time    time.Time `json:"time"`
	computer
	// Files counts the regular files, and Databases names those that a restore cannot do without.
	Files     int      `json:"files"`
	Databases []string `json:"databases"`
	// Keys and Models name what was left out.
	Keys   []leftKey `json:"keys"`
	Models []string  `json:"models"`
}

// computer is where a data folder is.
type computer struct {
	// System is as in GOOS. User and Group are -1 on Windows.
	System string `json:"system"`
	Home   string `json:"home"`
	Data   string `json:"dataFolder"`
	User   int    `json:"user"`
	Group  int    `json:"group"`
	// HomeLink and DataLink are the two folders as the user spells them, where that leads through a link.
	HomeLink string `json:"homeLink,omitempty"`
	DataLink string `json:"dataFolderLink,omitempty"`
}

func here(dir datadir.Dir) computer {
	c := computer{System: runtime.GOOS, Data: string(dir), User: os.Getuid(), Group: os.Getgid()}
	if home, err := os.UserHomeDir(); err == nil {
		if c.Home = sandbox.RealPath(home); c.Home != home {
			c.HomeLink = home
		}
	}
	if named, err := datadir.Named(); err == nil && named != c.Data && sandbox.RealPath(named) == c.Data {
		c.DataLink = named
	}
	return c
}

// belongsToComputer reports whether a name, with slashes, is one that no backup holds and no restore touches.
func belongsToComputer(name string) bool {
	top, _, _ := strings.Cut(strings.ToLower(name), "/") // as some disks compare names
	return slices.Contains([]string{".models", ".llama", ".browser", ".secrets.json", ".access-key", ".gateway.json", ".run", ".cache", ".capabilities", "lost+found"}, top) ||
		strings.HasPrefix(top, stagingName) || strings.HasPrefix(top, asidePrefix) || strings.HasPrefix(strings.ToLower(name)+"/", knowledgeName+"/models/")
}

// isLeftover reports whether a name is that of a lock, a cache, half a save, or what SQLite and upgrades leave beside a database.
func isLeftover(name string) bool {
	if slices.ContainsFunc([]string{chatsName, indexName, historyName}, func(database string) bool { return name != database && strings.HasPrefix(name, database) }) {
		return true
	}
	return slices.ContainsFunc([]string{"sessions/*/.lock", "sessions/*/.bell", "sessions/*/tmp/.cache", ".tmp-*", ".probe*", "*.bak"}, func(pattern string) bool {
		fits, _ := path.Match(pattern, name)
		return fits
	})
}

func depth(name string) int { return 1 + strings.Count(name, "/") }

func within(folder, name string) string { return filepath.Join(folder, filepath.FromSlash(name)) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Progress is told how many bytes of the files are done. The total is 0 until it is known.
type Progress func(done, total int64)

// meter copies, telling of its progress, until ctx ends.
type meter struct {
	ctx         context.Context
	tell        Progress
	done, total int64
	buffer      [256 << 10]byte
}

func (m *meter) copy(to io.Writer, from io.Reader) error {
	for m.ctx.Err() == nil {
		n, readErr := from.Read(m.buffer[:])
		if _, err := to.Write(m.buffer[:n]); err != nil {
			return err
		}
		m.done += int64(n)
		if m.tell(min(m.done, m.total), m.total); readErr == io.EOF {
			return nil
		} else if readErr != nil {
			return readErr
		}
	}
	return m.ctx.Err()
}
