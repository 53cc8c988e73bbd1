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
	"regexp"
	"slices"
	"strings"

	"osagent/internal/datadir"
)

// ErrNoModel means that no model is chosen and the data folder holds none.
var ErrNoModel = errors.New("there is no model yet")

// FindServer returns the llama-server on PATH or, failing that, in the data folder.
func FindServer(dir datadir.Dir) (string, error) {
	if path, err := exec.LookPath("llama-server"); err == nil {
		return path, nil
	}
	// A bare program, an unpacked release, or a conda environment.
	for _, pattern := range []string{".", "*", "*/bin"} {
		folders, _ := fs.Glob(os.DirFS(dir.Llama()), pattern)
		for _, folder := range slices.Backward(folders) {
			if path, err := exec.LookPath(filepath.Join(dir.Llama(), folder, "llama-server")); err == nil {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("llama-server was not found; install llama.cpp so that it is on PATH, or unpack a release into %s", dir.Llama())
}

// ModelFiles lists the models in the data folder, newest first. It leaves out
// vision projectors and the later parts of a split model.
func ModelFiles(dir datadir.Dir) []string {
	entries, _ := os.ReadDir(dir.Models())
	part := regexp.MustCompile(`-(\d{5})-of-\d{5}\.gguf$`)
	var models []fs.FileInfo
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if number := part.FindStringSubmatch(name); !IsModelFile(name) || strings.HasPrefix(name, ".") ||
			strings.Contains(name, "mmproj") || number != nil && number[1] != "00001" {
			continue
		}
		if info, err := os.Stat(filepath.Join(dir.Models(), entry.Name())); err == nil && info.Mode().IsRegular() {
			models = append(models, info)
		}
	}
	slices.SortStableFunc(models, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	names := make([]string, len(models))
	for i, info := range models {
		names[i] = info.Name()
	}
	return names
}

// IsModelFile reports whether a model's name is that of a GGUF file.
func IsModelFile(name string) bool { return strings.EqualFold(filepath.Ext(name), ".gguf") }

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
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(name), "~/") {
		path = filepath.Join(home, name[2:])
	} else if !filepath.IsAbs(name) {
		path = filepath.Join(dir.Models(), name)
	}
	info, err := os.Stat(path)
	if err != nil && !IsModelFile(path) {
		path += ".gguf"
		info, err = os.Stat(path)
	}
	if err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("there is no model file at %s; give the path of a .gguf file", path)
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
