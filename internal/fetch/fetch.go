// Package fetch downloads large files over connections that fail.
package fetch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// File is something to download.
type File struct {
	URL string
	// Size is 0 if it is unknown. Such a file starts again after a failure.
	Size int64
	// SHA256 is in hexadecimal, or "" if it is unknown.
	SHA256 string
}

const (
	partSuffix = ".part"
	// attempts counts failures in a row that brought the download no further.
	attempts = 5
	// largestUnsized bounds a file whose size is unknown.
	largestUnsized = 8 << 30
)

var errDamaged = errors.New("it arrived damaged")

// Download saves a file as path, which appears only once it is whole and verified.
// What has arrived outlasts an error, and a later call goes on from there. The
// caller keeps two calls off one path.
func (c Client) Download(ctx context.Context, file File, path string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	part := path + partSuffix
	for damaged := 0; ; damaged++ {
		if err := c.fill(ctx, file, part); err != nil {
			return err
		}
		err := Verify(ctx, file, part)
		if err == nil {
			return os.Rename(part, path)
		} else if !errors.Is(err, errDamaged) {
			return err
		}
		if removeErr := os.Remove(part); removeErr != nil {
			return removeErr
		} else if damaged > 0 {
			return fmt.Errorf("%w. That happened twice, so it was thrown away; check any proxy or mirror, and try again", err)
		}
	}
}

// Arrived returns how many bytes of the download to path are on disk.
func Arrived(path string) int64 { return max(sizeOf(path+partSuffix), sizeOf(path)) }

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// Verify checks the content at path against the file's SHA-256, if it has one.
func Verify(ctx context.Context, file File, path string) error {
	content, err := os.Open(path)
	if err != nil {
		return err
	}
	defer content.Close()
	if file.SHA256 == "" {
		return nil
	}
	defer context.AfterFunc(ctx, func() { content.Close() })()
	hash := sha256.New()
	if _, err := io.Copy(hash, content); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != file.SHA256 {
		return fmt.Errorf("%w: its SHA-256 is %s, not %s", errDamaged, got, file.SHA256)
	}
	return nil
}

func (c Client) fill(ctx context.Context, file File, part string) error {
	furthest := sizeOf(part)
	for failures := 1; ; failures++ {
		err := c.extend(ctx, file, part)
		if err != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		passing, retry := errors.AsType[*passingError](err)
		if size := sizeOf(part); size > furthest {
			furthest, failures = size, 0
		}
		if !retry || failures == attempts {
			return err
		}
		select {
		case <-time.After(max(passing.wait, time.Duration(failures*failures)*500*time.Millisecond)):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// extend makes one request for what part lacks.
func (c Client) extend(ctx context.Context, file File, part string) error {
	offset := sizeOf(part)
	if file.Size > 0 && offset == file.Size {
		return nil
	} else if offset > file.Size {
		offset = 0
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(silenceLimit, func() { cancel(errors.New("nothing arrived for a minute")) })
	defer stall.Stop()
	response, err := c.request(ctx, http.MethodGet, file.URL, offset)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	flags := os.O_CREATE | os.O_WRONLY | os.O_APPEND
	if response.StatusCode != http.StatusPartialContent || offset == 0 {
		flags, offset = os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0
	} else if !strings.HasPrefix(response.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", offset)) {
		_ = os.Remove(part)
		return &passingError{error: errors.New("the server sent another part of the file than was asked for")}
	}
	out, err := os.OpenFile(part, flags, 0o644)
	if err != nil {
		return err
	}
	limit := int64(largestUnsized)
	if file.Size > 0 {
		limit = file.Size - offset
	}
	written, err := io.Copy(out, watchedReader{io.LimitReader(response.Body, limit), stall})
	if saveErr := errors.Join(out.Sync(), out.Close()); err == nil {
		err = saveErr
	}
	if _, disk := errors.AsType[*fs.PathError](err); disk {
		return fmt.Errorf("cannot save it (%w); make room on the disk and try again", err)
	}
	switch {
	case err == nil && file.Size == 0 && written == limit:
		return fmt.Errorf("it is larger than %d GB", largestUnsized>>30)
	case err == nil && file.Size > 0 && written < limit:
		err = io.ErrUnexpectedEOF
	case err == nil:
		return nil
	}
	return &passingError{error: fmt.Errorf("the connection was lost (%w); check the network and try again", err)}
}

// watchedReader puts off a timer for as long as reads return.
type watchedReader struct {
	io.Reader
	stall *time.Timer
}

func (r watchedReader) Read(buffer []byte) (int, error) {
	r.stall.Reset(silenceLimit)
	return r.Reader.Read(buffer)
}
