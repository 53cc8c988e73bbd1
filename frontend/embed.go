// Package frontend embeds the built user interface.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var built embed.FS

// Pages returns the interface's files. It is empty until `go run ./build` has built them.
func Pages() fs.FS {
	pages, _ := fs.Sub(built, "dist") // the name is valid, so this cannot fail
	return pages
}
