// Package fonts chooses installed fonts for a text, so that none has to be shipped and no letter is drawn as a box.
package fonts

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/text/unicode/norm"

	"osagent/backend/internal/writer/doc"
)

// Folders lists where a system keeps its fonts.
func Folders(system, home string, getenv func(string) string) []string {
	switch system {
	case "windows":
		return []string{filepath.Join(getenv("WINDIR"), "Fonts"), filepath.Join(getenv("LOCALAPPDATA"), "Microsoft", "Windows", "Fonts")}
	case "darwin":
		assets, _ := filepath.Glob("/System/Library/AssetsV2/com_apple_MobileAsset_Font*")
		return append([]string{"/System/Library/Fonts", "/Library/Fonts", filepath.Join(home, "Library/Fonts")}, assets...)
	}
	return []string{"/usr/share/fonts", "/usr/local/share/fonts", "/run/current-system/sw/share/X11/fonts", filepath.Join(home, ".local/share/fonts"), filepath.Join(home, ".fonts")}
}

// System is the fonts in some folders. It is for one piece of work, and one goroutine.
type System struct {
	paths []string
	// named leads from a file's name, in lower case and without its extension, to its path.
	named map[string]string
	faces map[string]*Face
}

// Installed lists this computer's fonts.
func Installed() *System {
	home, _ := os.UserHomeDir()
	return In(Folders(runtime.GOOS, home, os.Getenv)...)
}

// In lists the fonts below some folders.
func In(folders ...string) *System {
	s := &System{named: map[string]string{}, faces: map[string]*Face{}}
	for _, folder := range folders {
		_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error { // what cannot be listed is not installed
			name := strings.ToLower(filepath.Base(path))
			if ending := filepath.Ext(name); slices.Contains([]string{".ttf", ".ttc", ".otf", ".otc"}, ending) && !strings.HasPrefix(name, "lastresort") {
				if s.paths = append(s.paths, path); ending[1] == 't' {
					s.named[strings.TrimSuffix(name, ending)] = path
				}
			}
			return nil
		})
	}
	return s
}

// The files of well-known fonts with TrueType outlines, the best first. A family has regular, bold, italic and both.
const (
	sansFamilies = "calibri,calibrib,calibrii,calibriz;carlito-regular,carlito-bold,carlito-italic,carlito-bolditalic;" +
		"arial,arial bold,arial italic,arial bold italic;arial,arialbd,ariali,arialbi;" +
		"liberationsans-regular,liberationsans-bold,liberationsans-italic,liberationsans-bolditalic;notosans-regular,notosans-bold,notosans-italic,notosans-bolditalic;" +
		"dejavusanscondensed,dejavusanscondensed-bold,dejavusanscondensed-oblique,dejavusanscondensed-boldoblique;dejavusans,dejavusans-bold,dejavusans-oblique,dejavusans-boldoblique"
	monoFiles     = "consola,dejavusansmono,liberationmono-regular,notosansmono-regular,courier new,cour"
	fallbackFiles = "dejavusans,seguisym,segoeui,notosans-regular,msyh,malgun,yugothr,wqy-microhei,droidsansfallbackfull,nanumgothic,arial unicode"
	japaneseFiles = "yugothr,meiryo,msgothic,ipagp,ipaexg"
)

// Style is how a letter is set.
type Style struct{ Bold, Italic, Mono bool }

// Setting is the fonts for one text.
type Setting struct {
	system *System
	// family has the names of four styles, and fallbacks those to try for other letters.
	family, fallbacks []string
}

// Printable joins accents to their letters, and drops what takes no room.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && (unicode.IsControl(r) || unicode.In(r, unicode.Cf, unicode.Variation_Selector)) {
			return -1
		} else if r != '\n' && r != '\u00a0' && unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, norm.NFC.String(strings.ReplaceAll(text, "\t", "    ")))
}

// standsAlone reports whether a character can be set by putting its glyph after the last.
func standsAlone(r rune) bool {
	return r <= 0xffff && !unicode.IsMark(r) && !doc.IsRightToLeft(r) && (r < 0x1100 || r > 0x11ff) &&
		unicode.In(r, unicode.Common, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Armenian, unicode.Georgian, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

func letters(text string) []rune {
	seen := map[rune]bool{'\n': true}
	var all []rune
	for _, r := range Printable(text) {
		if !seen[r] {
			seen[r], all = true, append(all, r)
		}
	}
	return all
}

// Setting returns fonts that have every letter of a text, or else words why it takes a browser to set it.
func (s *System) Setting(text string) (set *Setting, problem string) {
	all := letters(text)
	if joined := slices.DeleteFunc(slices.Clone(all), standsAlone); len(joined) > 0 {
		return nil, fmt.Sprintf("characters such as %s need a browser to set them", Quote(joined))
	}
	set = &Setting{system: s, fallbacks: strings.Split(fallbackFiles, ",")}
	if doc.EastAsian(text) == "ja-JP" {
		set.fallbacks = append(strings.Split(japaneseFiles, ","), set.fallbacks...)
	}
	for family := range strings.SplitSeq(sansFamilies, ";") {
		if names := strings.Split(family, ","); s.named[names[1]] != "" && s.face(names[0]) != nil {
			set.family = names
			break
		}
	}
	if set.family == nil {
		return nil, "no font such as Arial, Carlito or DejaVu Sans is installed"
	}
	if missing := slices.DeleteFunc(all, func(r rune) bool { return set.Face(r, Style{}) != nil }); len(missing) > 0 {
		return nil, "no TrueType font that is known here has " + Quote(missing)
	}
	return set, ""
}

// Face returns the font for a letter of the text that the setting was made for.
func (s *Setting) Face(r rune, style Style) *Face {
	var names []string
	if style.Mono {
		names = strings.Split(monoFiles, ",")
	}
	if style.Bold && style.Italic {
		names = append(names, s.family[3])
	}
	if style.Italic && !style.Bold {
		names = append(names, s.family[2])
	} else if style.Bold {
		names = append(names, s.family[1])
	}
	for _, name := range slices.Concat(names, s.family[:1], s.fallbacks) {
		if face := s.system.face(name); face != nil && has(face.Font, r) {
			return face
		}
	}
	return nil
}

func has(font *sfnt.Font, r rune) bool {
	glyph, err := font.GlyphIndex(nil, r)
	return err == nil && glyph != 0
}

// Missing returns the letters of a text that no installed font of any kind has.
func (s *System) Missing(text string) []rune {
	missing := letters(text)
	for _, path := range s.paths {
		if len(missing) == 0 {
			break
		}
		file, err := os.Open(path)
		if err != nil {
			continue
		}
		if collection, err := sfnt.ParseCollectionReaderAt(file); err == nil {
			if font, err := collection.Font(0); err == nil {
				missing = slices.DeleteFunc(missing, func(r rune) bool { return has(font, r) })
			}
		}
		file.Close()
	}
	return missing
}

// Quote names the first few characters.
func Quote(characters []rune) string {
	var names []string
	for _, r := range characters[:min(len(characters), 3)] {
		names = append(names, fmt.Sprintf("%c (%U)", r, r))
	}
	return strings.Join(names, ", ")
}
