// Package accesskey keeps the key with which a browser signs in to the service.
package accesskey

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gofrs/flock"

	"osagent/internal/atomicfile"
	"osagent/internal/datadir"
)

// The environment variables that give a key, or a file that holds one, in place of the data folder's own.
const (
	Variable     = "OSAGENT_ACCESS_KEY"
	FileVariable = "OSAGENT_ACCESS_KEY_FILE"
)

// A key's length in characters.
const (
	shortest = 16
	longest  = 1000
)

// GivenBy names the variable that gives the key, or is "" if the data folder's own is used.
func GivenBy() string {
	for _, name := range []string{Variable, FileVariable} {
		if os.Getenv(name) != "" {
			return name
		}
	}
	return ""
}

// Read returns the key in force, or "" if there is none. No error quotes a key.
func Read(dir datadir.Dir) (string, error) {
	given, file := os.Getenv(Variable), os.Getenv(FileVariable)
	switch {
	case given != "" && file != "":
		return "", fmt.Errorf("%s and %s are both set; keep one", Variable, FileVariable)
	case given != "":
		return checked(given, Variable)
	case file != "" && !filepath.IsAbs(file): // or the sandbox could not hide it
		return "", fmt.Errorf("%s must be a full path", FileVariable)
	case file != "":
		return readFile(file)
	}
	key, err := readFile(dir.AccessKey())
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return key, err
}

func readFile(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("cannot read the access key: %w", err)
	}
	return checked(strings.TrimPrefix(string(data), "\ufeff"), path)
}

func checked(key, source string) (string, error) {
	key = strings.TrimSpace(key)
	if length := utf8.RuneCountInString(key); length < shortest || length > longest || !utf8.ValidString(key) || strings.ContainsFunc(key, unicode.IsControl) {
		return "", fmt.Errorf("the access key in %s must be one line of UTF-8, from %d to %d characters long; change it, or remove it to have one made", source, shortest, longest)
	}
	return key, nil
}

// Ensure returns the key in force, having made one if there was none.
func Ensure(dir datadir.Dir) (string, error) {
	lock := flock.New(dir.Runtime("access-key.lock"))
	if err := lock.Lock(); err != nil {
		return "", datadir.Explain(err)
	}
	defer lock.Close()
	if key, err := Read(dir); key != "" || err != nil {
		return key, err
	}
	return Rotate(dir)
}

// Rotate replaces the data folder's own key.
func Rotate(dir datadir.Dir) (string, error) {
	if name := GivenBy(); name != "" {
		return "", fmt.Errorf("the access key comes from %s; change it there", name)
	}
	key := rand.Text()
	if err := atomicfile.Write(dir.AccessKey(), []byte(key+"\n"), 0o600); err != nil {
		return "", datadir.Explain(err)
	}
	return key, nil
}
