// Package llama runs llama-server for every OSagent process of one data folder.
//
// One process, the keeper, is elected by a file lock. It owns the server and
// stands in front of it: clients hold a lease on the keeper and send their
// requests through it. When the last lease ends, both exit.
package llama

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osagent/backend/internal/catalogue"
	"osagent/backend/internal/gguf"
	"osagent/internal/datadir"
	"osagent/internal/llamarelease"
	"osagent/internal/tilde"
)

// ErrNoModel means that no model is chosen and the data folder holds none.
var ErrNoModel = errors.New("there is no model yet")

// FindServer returns the llama-server on PATH or, failing that, in the data folder.
func FindServer(dir datadir.Dir) (string, error) {
	if path, err := exec.LookPath("llama-server"); err == nil {
		return path, nil
	}
	if path := llamarelease.Find(dir.Llama()); path != "" {
		return path, nil
	}
	return "", fmt.Errorf("llama-server was not found; install llama.cpp in Settings → Models or with `osagent models install-server`, put it on PATH, or unpack a release of it into %s", dir.Llama())
}

// ModelFiles lists the models in the data folder, newest first, by their paths
// within it. It leaves out vision projectors and the later parts of a split model.
func ModelFiles(dir datadir.Dir) []string {
	var names []string
	changed := map[string]time.Time{}
	folder := os.DirFS(dir.Models())
	_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if info, err := fs.Stat(folder, name); err == nil && info.Mode().IsRegular() && gguf.IsModel(name) {
			names, changed[name] = append(names, name), info.ModTime()
		}
		return nil
	})
	slices.SortStableFunc(names, func(a, b string) int { return changed[b].Compare(changed[a]) })
	return names
}

var errNotInstalled = errors.New("`osagent models` lists those that are")

// InstalledName returns the one of ModelFiles that a name means: itself, its file
// name, its title, or its name in the catalogue.
func InstalledName(dir datadir.Dir, name string) (string, error) {
	entry, _ := catalogue.Find(name)
	var matches []string
	for _, file := range ModelFiles(dir) {
		if base := filepath.Base(file); file == filepath.ToSlash(name) {
			return file, nil
		} else if base == name || base == entry.File || strings.EqualFold(gguf.Title(file), name) {
			matches = append(matches, file)
		}
	}
	switch len(matches) {
	case 0:
		return "", fmt.Errorf("no model named %.200q is installed; %w", name, errNotInstalled)
	case 1:
		return matches[0], nil
	}
	return "", fmt.Errorf("%q could mean %s; give one of those names", name, strings.Join(matches, " or "))
}

// FindProjector returns a model's vision projector, or "". Only a model with a
// folder of its own in the data folder has one: elsewhere, a projector beside it
// may belong to another model.
func FindProjector(dir datadir.Dir, model string) string {
	folder := filepath.Dir(model)
	if !strings.HasPrefix(folder, dir.Models()+string(filepath.Separator)) {
		return ""
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if gguf.IsProjector(entry.Name()) {
			return filepath.Join(folder, entry.Name())
		}
	}
	return ""
}

// IsModelFile reports whether a model's name is that of a GGUF file.
func IsModelFile(name string) bool { return gguf.HasExtension(name) }

// FindModel returns the path of a GGUF file, named by its full path or by its
// name in the data folder. With no name it takes the newest one there.
func FindModel(dir datadir.Dir, name string) (string, error) {
	if name == "" {
		files := ModelFiles(dir)
		if len(files) == 0 {
			return "", ErrNoModel
		}
		name = files[0]
	}
	path := name
	if home, err := os.UserHomeDir(); err == nil && tilde.Leads(name) {
		path = filepath.Join(home, name[1:])
	} else if !filepath.IsAbs(name) {
		path = filepath.Join(dir.Models(), name)
	}
	info, err := os.Stat(path)
	if err != nil && !IsModelFile(path) {
		path += ".gguf"
		info, err = os.Stat(path)
	}
	if err != nil || !info.Mode().IsRegular() {
		installed, err := InstalledName(dir, name)
		if errors.Is(err, errNotInstalled) {
			return "", fmt.Errorf("there is no model file at %s; give the path of a .gguf file, or an installed model's name", path)
		} else if err != nil {
			return "", err
		}
		path = filepath.Join(dir.Models(), installed)
	}
	return path, checkMagic(path)
}

func checkMagic(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if magic, _ := io.ReadAll(io.LimitReader(file, 4)); string(magic) != "GGUF" {
		return fmt.Errorf("%s is not a GGUF model; if you downloaded it, the download may have saved a web page instead", path)
	}
	return nil
}
