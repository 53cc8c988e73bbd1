// Package install puts a release in place for one user, updates it and removes it.
// Every installer and install script ends in this code.
package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"osagent/internal/fetch"
	"osagent/internal/release"
	"osagent/internal/unpack"
)

// place copies a release to root, in place of any that is there.
func place(ctx context.Context, source release.Copy, root string) (release.Copy, error) {
	if same(source.Root, root) {
		return source, nil
	}
	err := replace(ctx, root, func(scratch string) (release.Copy, error) {
		staged := release.Copy{Manifest: source.Manifest, Root: filepath.Join(scratch, source.Folder())}
		for _, file := range source.Files {
			if err := copyFile(source.Path(file), staged.Path(file)); err != nil {
				return staged, err
			}
		}
		return staged, nil
	})
	return release.Copy{Manifest: source.Manifest, Root: root}, err
}

// Update replaces an installed copy. After an error, that is as it was. Arrived is
// given a function that tells how many bytes have been downloaded.
func Update(ctx context.Context, installed release.Copy, offer release.Offer, arrived func(func() int64)) error {
	return replace(ctx, installed.Root, func(scratch string) (release.Copy, error) {
		archive, unpacked := filepath.Join(scratch, offer.Name), filepath.Join(scratch, "unpacked")
		arrived(func() int64 { return fetch.Arrived(archive) })
		if err := offer.Fetch(ctx, archive); err != nil {
			return release.Copy{}, fmt.Errorf("cannot get %s: %w", offer.Name, err)
		}
		if err := unpack.Into(archive, unpacked); err != nil {
			return release.Copy{}, fmt.Errorf("cannot unpack %s: %w", offer.Name, err)
		}
		staged, err := release.Read(filepath.Join(unpacked, installed.Folder()))
		if err != nil || staged.Archive() != offer.Name {
			return staged, fmt.Errorf("%s does not hold the release that its name says", offer.Name)
		}
		return staged, nil
	})
}

// Remove deletes a copy's files, and the folders that this leaves empty.
func Remove(installed release.Copy) error {
	for _, file := range installed.Files {
		if err := discard(installed.Path(file)); err != nil {
			return fmt.Errorf("%w; quit OSagent everywhere, and delete %s", err, installed.Root)
		}
	}
	pruneFolders(installed)
	_ = os.Remove(installed.Root) // it may hold files of the user's
	return removeAll(sideFolder(installed.Root))
}

// discard moves a file that Windows will not delete, because it is running, to the temporary folder.
func discard(path string) error {
	err := os.Remove(path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if bin, binErr := os.MkdirTemp("", "osagent-removed-"); binErr == nil {
		if strings.HasSuffix(path, ".exe") && os.Rename(path, filepath.Join(bin, filepath.Base(path))) == nil {
			return nil
		}
		_ = os.Remove(bin)
	}
	return err
}

// removeAll goes on file by file, since os.RemoveAll needs a call that Wine lacks.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		entries, _ := os.ReadDir(path) // the last call tells of any fault
		for _, entry := range entries {
			if err := removeAll(filepath.Join(path, entry.Name())); err != nil {
				return err
			}
		}
	}
	return os.Remove(path)
}

func pruneFolders(c release.Copy) {
	for _, file := range c.Files {
		for folder := filepath.Dir(filepath.FromSlash(file)); folder != "." && os.Remove(c.Path(folder)) == nil; {
			folder = filepath.Dir(folder)
		}
	}
}

func same(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return fmt.Errorf("%w; unpack the whole archive, and try again", err)
	}
	defer source.Close()
	info, err := source.Stat()
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o755)); err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644|info.Mode()&0o111)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
