// Package filename makes names that any system can save a file under.
package filename

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// maxBytes leaves room below the systems' 255 for a number that tells two files apart.
const maxBytes = 200

var devices = strings.Fields("con prn aux nul conin$ conout$ com0 com1 com2 com3 com4 com5 com6 com7 com8 com9 com¹ com² com³ " +
	"lpt0 lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9 lpt¹ lpt² lpt³")

// Safe returns text as one name, keeping its extension, or fallback if nothing of it is left.
func Safe(text, fallback string) string {
	name := strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "_"), func(r rune) bool {
		return r == ' ' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || strings.ContainsRune(`/\:*?"<>|`, r)
	}), " ")
	for strings.HasPrefix(name, "..") || strings.HasPrefix(name, ". ") {
		name = strings.TrimLeft(name, ". ")
	}
	name = strings.TrimRight(name, ". ")
	const longestExtension = 16
	extension := path.Ext(name)
	if len(extension) > longestExtension || extension == name {
		extension = ""
	}
	stem := strings.TrimSuffix(name, extension)
	stem = strings.TrimRight(strings.ToValidUTF8(stem[:min(len(stem), maxBytes-len(extension))], ""), ". ")
	if first, _, _ := strings.Cut(stem, "."); slices.Contains(devices, strings.ToLower(strings.TrimSpace(first))) {
		stem = "_" + stem
	}
	if stem == "" {
		return fallback
	}
	return stem + extension
}
