// Package ooxml changes the ZIP archives of XML that Word, Excel and PowerPoint files are. A part
// that is not changed is copied as it is, and so is each element of one that is.
package ooxml

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"
)

const (
	// maxParsed is for all the XML that one change reads. It takes about ten times that in memory.
	maxParsed = 64 << 20
	maxParts  = 20_000
	typesPart = "[Content_Types].xml"
	// Header starts a part.
	Header = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
)

type part struct {
	name string
	// packed is nil for a new part.
	packed *zip.File
	text   string
	tree   *Node
}

// Package is a document. Its first error is kept for Err and Bytes, and a part that cannot be read is nil.
type Package struct {
	parts  []*part
	named  map[string]*part
	parsed uint64
	// linked has the parts that could be reached when it was opened.
	linked map[string]bool
	err    error
}

// New returns a package with nothing in it but a title.
func New(title string) *Package {
	p := &Package{named: map[string]*part{}}
	p.Put(typesPart, "", Header+`<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">`+
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/></Types>`)
	const properties = "docProps/core.xml"
	p.Put(properties, "application/vnd.openxmlformats-package.core-properties+xml", fmt.Sprintf(Header+
		`<cp:coreProperties xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/" `+
		`xmlns:dcterms="http://purl.org/dc/terms/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><dc:title>%s</dc:title>`+
		`<dcterms:created xsi:type="dcterms:W3CDTF">%s</dcterms:created></cp:coreProperties>`, Escape(fmt.Sprintf("%.250s", title)), time.Now().UTC().Format(time.RFC3339)))
	p.addLink("", "http://schemas.openxmlformats.org/package/2006/relationships/metadata/core-properties", properties, "")
	return p
}

// Open reads a package whose main part has a root of this name, such as "workbook".
func Open(data []byte, root string) (*Package, error) {
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return nil, errors.New("it has a password, or is in the format of before 2007. Open it and save a plain copy")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) || len(archive.File) > maxParts {
		return nil, errors.New("it is damaged, or is not what its name says. Open it and save it again")
	}
	p := &Package{named: map[string]*part{}}
	for _, file := range archive.File {
		p.parts = append(p.parts, &part{name: file.Name, packed: file})
		p.named[key(file.Name)] = p.parts[len(p.parts)-1]
	}
	p.linked = p.reachable()
	switch main := p.Root(p.Main()); {
	case p.err != nil:
		return nil, p.err
	case main == nil || main.Name != root || p.Root(typesPart) == nil:
		return nil, errors.New("it is not what its name says. Open it and save it again")
	case strings.Contains(main.start, "purl.oclc.org"):
		return nil, errors.New("it is saved as Strict Open XML. Open it and save it in the usual format")
	}
	return p, nil
}

func key(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// Main is the part that holds or lists the content.
func (p *Package) Main() string { return p.Related("", "officeDocument") }

// Err returns the first failure to read a part.
func (p *Package) Err() error { return p.err }

// Fail keeps the package from being saved.
func (p *Package) Fail(err error) { p.err = cmp.Or(p.err, err) }

// Has reports whether there is such a part.
func (p *Package) Has(name string) bool { return p.named[key(name)] != nil }

// Names lists the parts in a folder and below it.
func (p *Package) Names(folder string) (names []string) {
	for _, part := range p.parts {
		if strings.HasPrefix(key(part.name), key(folder)+"/") && strings.HasSuffix(part.name, ".xml") {
			names = append(names, part.name)
		}
	}
	return names
}

// Root returns a part's outermost element, or nil if there is no such part.
func (p *Package) Root(name string) *Node {
	part := p.named[key(name)]
	if part == nil {
		return nil
	}
	if part.tree == nil {
		if err := p.unpack(part); err != nil {
			p.Fail(err)
			return nil
		}
		part.tree = &Node{inner: part.text}
	}
	if elements := part.tree.Children(); len(elements) > 0 {
		return elements[0]
	}
	return nil
}

// unpack trusts the stated size, since the zip package fails a part that exceeds it.
func (p *Package) unpack(part *part) error {
	if part.packed == nil {
		return nil
	}
	if p.parsed += min(part.packed.UncompressedSize64, maxParsed+1); p.parsed > maxParsed {
		return fmt.Errorf("it holds more than %d MB of XML, which is too much to change here. Split it, or use a script", maxParsed>>20)
	}
	content, err := part.packed.Open()
	var data []byte
	if err == nil {
		data, err = io.ReadAll(content)
		content.Close()
	}
	if part.text = string(data); err == nil {
		err = wellFormed(part.text)
	}
	if err != nil {
		return fmt.Errorf("its part %q cannot be read (%w). Open it and save it again", part.name, err)
	}
	return nil
}

// Put adds a part. A kind without a slash, such as "wordprocessingml.styles", is short for one of Office's own.
func (p *Package) Put(name, kind, content string) {
	added := &part{name: name, text: content}
	p.parts, p.named[key(name)] = append(p.parts, added), added
	if kind == "" {
		return
	} else if !strings.Contains(kind, "/") {
		kind = "application/vnd.openxmlformats-officedocument." + kind + "+xml"
	}
	types := p.Declared(typesPart, "", "http://schemas.openxmlformats.org/package/2006/content-types")
	for _, stale := range types.Children("Override") {
		if key(stale.Attr("PartName")) == key(name) {
			stale.Remove()
		}
	}
	types.Append(`<Override PartName="/` + Escape(name) + `" ContentType="` + kind + `"/>`)
}

// Declared returns a part's root, on which each prefix stands for the namespace after it. The empty prefix is the default.
func (p *Package) Declared(name string, prefixesAndSpaces ...string) *Node {
	root := p.Root(name)
	for pair := range slices.Chunk(prefixesAndSpaces, 2) {
		attribute := strings.TrimSuffix("xmlns:"+pair[0], ":")
		if bound := root.Attr(attribute); bound == "" {
			root.SetAttr(attribute, pair[1])
		} else if bound != pair[1] {
			p.Fail(fmt.Errorf("its part %q is written in an unusual way. Open it and save it again", name))
		}
	}
	return root
}

// FreeName returns the first name of a pattern, such as "media/image%d.png", that no part beside the main one has.
func (p *Package) FreeName(pattern string) string {
	for n := 1; ; n++ {
		if name := path.Join(path.Dir(p.Main()), fmt.Sprintf(pattern, n)); !p.Has(name) {
			return name
		}
	}
}

// Bytes returns the file, without the parts to which the last link was taken away.
func (p *Package) Bytes() ([]byte, error) {
	linked := p.reachable()
	gone := func(name string) bool { return p.linked[key(name)] && !linked[key(name)] }
	for _, entry := range p.Root(typesPart).Children("Override") {
		if gone(entry.Attr("PartName")) {
			entry.Remove()
		}
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, part := range p.parts {
		if !gone(part.name) {
			p.Fail(part.write(archive))
		}
	}
	if err := cmp.Or(p.err, archive.Close()); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func (p *part) write(archive *zip.Writer) error {
	text := p.text
	if p.tree != nil {
		text = p.tree.String()
	}
	if p.packed != nil && text == p.text {
		return archive.Copy(p.packed)
	}
	file, err := archive.CreateHeader(&zip.FileHeader{Name: p.name, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)})
	if err == nil {
		_, err = io.WriteString(file, text)
	}
	return err
}
