package skills

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"osagent/backend/internal/skills/skillfile"
	"osagent/backend/protocol"
	"osagent/internal/tilde"
)

// The bounds of one import.
const (
	mostImported      = 200
	mostImportedFiles = 5000
	mostImportedBytes = 50 << 20
	mostLookedAt      = 50_000
)

var errTooLarge = fmt.Errorf("it is too large: an import can have %d skills, %d files and %d MB; name one skill's folder", mostImported, mostImportedFiles, mostImportedBytes>>20)

// Import makes a draft of each skill in a folder, a ZIP file or a git repository, all or none. Nothing in them is run.
func (s Shelf) Import(ctx context.Context, source string) ([]protocol.SkillDraft, error) {
	source = strings.Trim(source, " \"'")
	if home, err := os.UserHomeDir(); err == nil { // or else the path is refused as not a full one
		source = tilde.Expand(source, home)
	}
	tree, done, err := s.open(ctx, source)
	if err != nil {
		return nil, fmt.Errorf("cannot import %s: %w", withoutPassword(source), err)
	}
	defer done()
	job := importer{Shelf: s, ctx: ctx, tree: tree, source: withoutPassword(source), files: mostImportedFiles, bytes: mostImportedBytes}
	if err := job.run(); err != nil {
		for _, id := range job.made {
			_ = s.Discard(id) // one that stays is only a draft
		}
		return nil, fmt.Errorf("cannot import %s: %w", job.source, err)
	}
	return slices.DeleteFunc(s.Drafts(), func(draft protocol.SkillDraft) bool { return !slices.Contains(job.made, draft.ID) }), nil
}

// open returns a tree from which no path or link leads out.
func (s Shelf) open(ctx context.Context, source string) (tree fs.FS, done func(), err error) {
	if isGitURL(source) {
		return s.clone(ctx, source)
	}
	if filepath.Base(source) == skillfile.Name {
		source = filepath.Dir(source)
	}
	switch info, err := os.Stat(source); {
	case err != nil || !filepath.IsAbs(source) || !info.IsDir() && !info.Mode().IsRegular():
		return nil, nil, errors.New("give the full path of a folder or a ZIP file, or a git URL")
	case info.IsDir():
		root, err := os.OpenRoot(source)
		if err != nil {
			return nil, nil, err
		}
		return root.FS(), func() { _ = root.Close() }, nil
	}
	archive, err := zip.OpenReader(source)
	if err != nil {
		return nil, nil, fmt.Errorf("it is not a ZIP file, or is damaged (%w)", err)
	}
	for _, file := range archive.File {
		file.Name = strings.ReplaceAll(file.Name, `\`, "/") // as some Windows programs write it
		if !filepath.IsLocal(file.Name) || slices.Contains(strings.Split(file.Name, "/"), "..") {
			_ = archive.Close()
			return nil, nil, fmt.Errorf("it holds %q, which leads out of its folder", file.Name)
		}
	}
	return archive, func() { _ = archive.Close() }, nil
}

type importer struct {
	Shelf
	ctx    context.Context
	tree   fs.FS
	source string
	// files and bytes are what is left of the bounds.
	files int
	bytes int64
	made  []string
}

func skipped(name string) bool {
	return slices.Contains([]string{".git", "node_modules", "__MACOSX", "__pycache__", ".venv", ".DS_Store"}, name)
}

func (m *importer) run() error {
	seen := 0
	err := fs.WalkDir(m.tree, ".", func(folder string, entry fs.DirEntry, err error) error {
		switch seen++; {
		case err != nil || m.ctx.Err() != nil:
			return errors.Join(err, m.ctx.Err())
		case seen > mostLookedAt:
			return errTooLarge
		case !entry.IsDir():
			return nil
		case skipped(entry.Name()):
			return fs.SkipDir
		}
		if info, err := fs.Lstat(m.tree, path.Join(folder, skillfile.Name)); err != nil || !info.Mode().IsRegular() {
			return nil
		}
		if err := m.take(folder); err != nil {
			return err
		}
		return fs.SkipDir
	})
	if err == nil && len(m.made) == 0 {
		return errors.New("it has no " + skillfile.Name)
	}
	return err
}

// nameOf prefers the name in the file, and makes either fit for a folder.
func (m *importer) nameOf(folder string) string {
	name := path.Base(folder)
	if folder == "." {
		name = path.Base(strings.TrimSuffix(strings.TrimRight(filepath.ToSlash(m.source), "/"), "/"+skillfile.Name))
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	if file, err := m.tree.Open(path.Join(folder, skillfile.Name)); err == nil {
		defer func() { _ = file.Close() }()
		start, _ := io.ReadAll(io.LimitReader(file, 16<<10))
		if head, _, _ := skillfile.Parse(strings.TrimPrefix(string(start), "\uFEFF")); checkName(Fold(head.Name)) == nil {
			return Fold(head.Name)
		}
	}
	name = strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
	if checkName(name) != nil {
		return "imported"
	}
	return name
}

func (m *importer) take(folder string) error {
	if len(m.made) == mostImported {
		return errTooLarge
	}
	from, err := fs.Sub(m.tree, folder)
	if err != nil {
		return err
	}
	id, err := m.newDraft(label{Name: m.nameOf(folder), Origin: "imported from " + m.source}, func(target string) error {
		to, err := os.OpenRoot(target)
		if err != nil {
			return err
		}
		defer to.Close()
		return fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && skipped(entry.Name()):
				return fs.SkipDir
			case !entry.Type().IsRegular() || skipped(entry.Name()): // a link could lead anywhere once it is installed
				return nil
			}
			return m.copy(from, to, name)
		})
	})
	m.made = append(m.made, id)
	return err
}

// copy counts what it really reads, whatever an archive claims.
func (m *importer) copy(from fs.FS, to *os.Root, name string) error {
	source, err := from.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	info, err := source.Stat()
	if err = errors.Join(err, to.MkdirAll(path.Dir(name), 0o700), m.ctx.Err()); err != nil {
		return err
	}
	target, err := to.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600|info.Mode()&0o100)
	if err != nil {
		return err
	}
	size, err := io.Copy(target, io.LimitReader(source, m.bytes+1))
	if m.files, m.bytes = m.files-1, m.bytes-size; m.files < 0 || m.bytes < 0 {
		err = errTooLarge
	}
	return errors.Join(err, target.Close())
}
