package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

// download saves url as path, which appears only once it is whole and, if a
// SHA-256 is given, matches it.
func download(url, path, wantDigest string) error {
	say("Downloading %s", url)
	response, err := (&http.Client{Timeout: 30 * time.Minute}).Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	partial, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(partial, hash), response.Body)
	if err := errors.Join(err, partial.Close()); err != nil {
		return err
	}
	if digest := fmt.Sprintf("%x", hash.Sum(nil)); wantDigest != "" && digest != wantDigest {
		return fmt.Errorf("%s has the SHA-256 %s, not %s", url, digest, wantDigest)
	}
	return os.Rename(partial.Name(), path)
}
