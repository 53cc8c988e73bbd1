// Package unpack opens downloaded programs.
package unpack

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	mostBytes   = 4 << 30
	mostEntries = 10_000
)

// unpacker writes through an os.Root, so that no name or link leads out of it.
type unpacker struct {
	root    *os.Root
	bytes   int64
	entries int
}

// Into makes a folder that has what is in a .zip or a .tar.gz.
func Into(archive, folder string) error {
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	u := &unpacker{root: root}
	if strings.HasSuffix(archive, ".zip") {
		return u.zip(archive)
	}
	return u.tar(archive)
}

func (u *unpacker) zip(archive string) error {
	reader, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer func() { _ = reader.Close() }()
	for _, entry := range reader.File {
		content, err := entry.Open()
		if err != nil {
			return err
		}
		var link []byte
		if entry.Mode()&fs.ModeSymlink != 0 {
			link, err = io.ReadAll(io.LimitReader(content, 4096))
		}
		// A zip made on Windows has no modes to keep.
		if err := errors.Join(err, u.add(entry.Name, entry.Mode()|0o111, string(link), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) tar(archive string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	for reader := tar.NewReader(plain); ; {
		entry, err := reader.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, io.LimitReader(plain, mostBytes)) // gzip checks its sum at the very end
			return err
		} else if err != nil {
			return err
		}
		if err := u.add(entry.Name, entry.FileInfo().Mode(), entry.Linkname, reader); err != nil {
			return err
		}
	}
}

func (u *unpacker) add(name string, mode fs.FileMode, link string, content io.Reader) error {
	name = filepath.Clean(name)
	if u.entries++; u.entries > mostEntries {
		return fmt.Errorf("it has more than %d entries", mostEntries)
	}
	if !filepath.IsLocal(name) || link != "" && (!filepath.IsLocal(link) || slices.Contains(strings.Split(link, "/"), "..")) {
		return fmt.Errorf("%q leads out of its folder", name)
	}
	if err := u.root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	switch {
	case mode.IsDir():
		return u.root.MkdirAll(name, 0o755)
	case mode&fs.ModeSymlink != 0 && link != "":
		return u.root.Symlink(link, name)
	case !mode.IsRegular():
		return fmt.Errorf("%q is not a file, a folder or a link", name)
	case link != "":
		return u.root.Link(link, name)
	}
	file, err := u.root.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644|mode&0o111)
	if err != nil {
		return err
	}
	written, err := io.Copy(file, io.LimitReader(content, mostBytes-u.bytes+1))
	if u.bytes += written; u.bytes > mostBytes {
		err = fmt.Errorf("it holds more than %d GB", mostBytes>>30)
	}
	return errors.Join(err, file.Close())
}
