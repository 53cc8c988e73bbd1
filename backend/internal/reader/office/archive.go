// Package office reads Word, Excel and PowerPoint files: ZIP archives of XML parts.
package office

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
)

// ErrBomb means that an archive unpacks to more than any real document does.
var ErrBomb = errors.New("it unpacks to far more than a real document does, like an archive bomb")

const (
	// Real XML packs by about 10 to 1, and an empty but formatted sheet by 50. Deflate's best is 1,000.
	maxRatio = 200
	// smallPart is a size at which no ratio does harm.
	smallPart = 16 << 20
	// maxUnpacked is for all that is read, and a part counts each time.
	maxUnpacked = 1 << 30
	// maxDirectory is for the list of parts, which takes several times its size in memory.
	maxDirectory = 8 << 20
)

// Archive is an open document.
type Archive struct {
	ctx      context.Context
	parts    map[string]*zip.File
	unpacked uint64
	// Main is the part that holds or lists the content.
	Main string
}

// Open reads an archive's list of parts. Later reads end when ctx does.
func Open(ctx context.Context, file io.ReaderAt, size int64) (*Archive, error) {
	metered := &meteredFile{ReaderAt: file, left: maxDirectory}
	listing, err := zip.NewReader(metered, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is written, so any name is safe
		return nil, err
	}
	metered.left = 2 * maxUnpacked
	a := &Archive{ctx: ctx, parts: map[string]*zip.File{}}
	for _, part := range listing.File {
		a.parts[key(part.Name)] = part
	}
	links, err := a.links("")
	a.Main = links.first("officeDocument")
	return a, err
}

type meteredFile struct {
	io.ReaderAt
	left int64
}

func (m *meteredFile) ReadAt(into []byte, offset int64) (int, error) {
	if m.left -= int64(len(into)); m.left < 0 {
		return 0, ErrBomb
	}
	return m.ReaderAt.ReadAt(into, offset)
}

func key(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// Has reports whether there is such a part.
func (a *Archive) Has(name string) bool { return a.parts[key(name)] != nil }

// open trusts the stated size, since the zip package fails a part that exceeds it.
func (a *Archive) open(name string) (io.ReadCloser, error) {
	part := a.parts[key(name)]
	if part == nil {
		return nil, fmt.Errorf("its part %q is missing", name)
	}
	size := part.UncompressedSize64
	if a.unpacked += min(size, maxUnpacked+1); a.unpacked > maxUnpacked || size > smallPart && size/maxRatio > part.CompressedSize64 {
		return nil, ErrBomb
	}
	return part.Open()
}

// link leads from one part to another, or to a web address.
type link struct{ id, kind, target string }

type links struct {
	all  []link
	byID map[string]string
}

func (a *Archive) links(from string) (links, error) {
	folder, name := path.Split(from)
	found, list := links{byID: map[string]string{}}, folder+"_rels/"+name+".rels"
	if !a.Has(list) {
		return found, nil
	}
	root, err := a.tree(list)
	for _, entry := range root.all("Relationship") {
		target := entry.attr("Target")
		if entry.attr("TargetMode") != "External" {
			if plain, err := url.PathUnescape(target); err == nil && !a.Has(path.Join(folder, target)) {
				target = plain
			}
			if !strings.HasPrefix(target, "/") {
				target = path.Join(folder, target)
			}
		}
		found.all = append(found.all, link{entry.attr("Id"), path.Base(entry.attr("Type")), target})
		found.byID[entry.attr("Id")] = target
	}
	return found, err
}

func (l links) first(kind string) string {
	for _, link := range l.all {
		if link.kind == kind {
			return link.target
		}
	}
	return ""
}
