package reader

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"osagent/backend/internal/reader/markup"
	"osagent/backend/internal/reader/office"
)

const (
	zipMark = "PK\x03\x04"
	// compoundMark starts the Office files of before 2007, and newer ones that are encrypted.
	compoundMark = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
)

// archive opens an Office file, and tells its kind from its content.
func (s source) archive(ctx context.Context) (*office.Archive, string, error) {
	start := make([]byte, len(compoundMark))
	if _, _ = s.ReadAt(start, 0); string(start) == compoundMark {
		return nil, "", s.compound()
	}
	archive, err := office.Open(ctx, s, s.Size())
	if err != nil {
		return nil, "", err
	}
	folder, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(archive.Main), "/"), "/")
	kind := map[string]string{"word": DOCX, "xl": XLSX, "ppt": PPTX}[folder]
	switch {
	case archive.Has("content.xml") || strings.HasSuffix(archive.Main, ".bin"):
		return nil, "", s.misnamed()
	case kind == "":
		return nil, "", errors.New("it holds no document")
	}
	return archive, kind, nil
}

func (s source) misnamed() error {
	return s.fail(ErrUnsupported, "is in another format than its name says, which is not read. Open it and save it as %s", strings.ToUpper(s.kind))
}

// compound tells an encrypted file by the name of its stream, which is listed near one of its ends.
func (s source) compound() error {
	const end = 4 << 20
	name := []byte(strings.Join(strings.Split("EncryptedPackage", ""), "\x00"))
	for _, offset := range []int64{0, max(s.Size()-end, 0)} {
		if data, _ := io.ReadAll(io.NewSectionReader(s, offset, end)); bytes.Contains(data, name) {
			return s.encrypted()
		}
	}
	return s.misnamed()
}

func readOffice(ctx context.Context, from source) (document Document, err error) {
	archive, kind, err := from.archive(ctx)
	switch {
	case err != nil:
	case kind == DOCX:
		document, err = readWord(archive)
	case kind == PPTX:
		document, err = readSlides(archive)
	default:
		document, err = readWorkbook(archive)
	}
	document.Kind = kind
	return document, err
}

func readWord(archive *office.Archive) (Document, error) {
	content, err := archive.Word()
	var outline outline
	outline.add(Place{}, content.Markdown)
	document := Document{Sections: outline.sections, Notes: pictureNote(content.Pictures)}
	if content.Tracked {
		document.Notes = append(document.Notes, "Tracked changes are read as if accepted.")
	}
	return document, err
}

func readSlides(archive *office.Archive) (Document, error) {
	parts, err := archive.Slides()
	document, pictures, length := Document{Pages: len(parts)}, 0, 0
	for i, part := range parts {
		content, err := archive.Slide(part)
		if length += len(content.Markdown); err != nil || length > markup.MaxBytes {
			return Document{}, cmp.Or(err, markup.ErrTooLong)
		}
		var outline outline
		outline.add(Place{Unit: "slide", Number: i + 1}, content.Markdown)
		document.Sections, pictures = append(document.Sections, outline.sections...), pictures+content.Pictures
	}
	document.Notes = pictureNote(pictures)
	return document, err
}

func pictureNote(count int) []string {
	if count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Its pictures (%d) are not read.", count)}
}
