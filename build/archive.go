package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"osagent/internal/release"
)

// writeArchive makes the .zip or .tar.gz of a staged release, in a folder.
func writeArchive(staged release.Copy, folder string) error {
	var packed bytes.Buffer
	now := time.Now().Truncate(time.Second)
	zipped, compressed := zip.NewWriter(&packed), gzip.NewWriter(&packed)
	tarred, isZip := tar.NewWriter(compressed), strings.HasSuffix(staged.Archive(), ".zip")
	for _, file := range staged.Files {
		data, err := os.ReadFile(staged.Path(file))
		if err != nil {
			return err
		}
		var entry io.Writer = tarred
		if name := staged.Folder() + "/" + file; isZip {
			entry, err = zipped.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: now})
		} else {
			err = tarred.WriteHeader(&tar.Header{Name: name, Size: int64(len(data)), Mode: int64(modeOf(staged.Manifest, file)), ModTime: now})
		}
		if err == nil {
			_, err = entry.Write(data)
		}
		if err != nil {
			return err
		}
	}
	finish := func() error { return errors.Join(tarred.Close(), compressed.Close()) }
	if isZip {
		finish = zipped.Close
	}
	if err := finish(); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, staged.Archive()), packed.Bytes(), 0o644)
}
