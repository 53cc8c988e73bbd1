package knowledge

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/internal/reader"
)

// isPlain lets pass the files of a cloud drive, which Windows calls irregular.
func isPlain(kind fs.FileMode) bool { return kind.Type()&^fs.ModeIrregular == 0 }

// isUnseen is true of dotfiles, and of the lock files of Office.
func isUnseen(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") }

// foreign documents cannot be read. They are listed, with the reader's advice, so that nobody believes them searched.
var foreign = strings.Fields(".doc .xls .xlsb .ppt .odt .ods .odp .rtf .epub .pages .numbers")

func isDocument(name string) bool {
	return reader.Knows(name) || slices.Contains(foreign, strings.ToLower(filepath.Ext(name)))
}

// isBulky takes a name such as "vendor" for a program's only beside a project's manifest.
func isBulky(name string, siblings []fs.DirEntry) bool {
	switch name {
	case "node_modules", "bower_components", "__pycache__", "site-packages", "$RECYCLE.BIN", "System Volume Information", "lost+found":
		return true
	case "vendor", "target", "build", "dist", "Pods":
		return hasAny(siblings, "go.mod", "package.json", "Cargo.toml", "composer.json", "pom.xml", "build.gradle", "pyproject.toml", "Gemfile", "Podfile", "CMakeLists.txt")
	}
	return strings.HasSuffix(name, ".app") || strings.HasSuffix(name, ".photoslibrary")
}

func hasAny(entries []fs.DirEntry, names ...string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return slices.Contains(names, entry.Name()) })
}
