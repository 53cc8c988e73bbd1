package snapshot

import (
	"path/filepath"
	"slices"
	"strings"
)

// IsDownload reports whether a name is one that a browser or a torrent client gives to what it has not finished.
func IsDownload(name string) bool {
	endings := []string{".crdownload", ".part", ".download", ".opdownload", ".partial", ".filepart", ".aria2", ".!qb", ".!ut"}
	return slices.Contains(endings, strings.ToLower(filepath.Ext(name)))
}
