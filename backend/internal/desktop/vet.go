package desktop

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"osagent/backend/internal/textfile"
)

// viewable lists the extensions that apps show rather than run. It is a list of
// what is allowed, because any installed program can add a kind that runs.
const viewable = " txt text md markdown rst log csv tsv json jsonl xml yaml yml toml ini conf cfg tex bib diff patch srt vtt css" +
	" c h cc cpp hpp cs go rs java kt swift ts tsx jsx html htm" +
	" pdf rtf doc docx odt pages xls xlsx ods numbers ppt pptx odp odg key epub mobi djvu xps cbz eml msg ics vcf gpx kml stl" +
	" jpg jpeg png gif webp avif heic heif jxl bmp tif tiff svg ico psd xcf kra dng cr2 cr3 nef arw orf raf rw2 pef" +
	" mp3 m4a m4b aac flac wav aif aiff ogg oga opus wma mid midi mp4 m4v mov mkv webm avi wmv mpg mpeg 3gp ogv mts" +
	" zip 7z rar tar gz tgz bz2 xz zst ttf otf "

// programMarks start ELF and Mach-O programs, scripts, macOS aliases and Windows shortcuts.
var programMarks = []string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe", "#!", "book\x00\x00\x00\x00mark", "L\x00\x00\x00\x01\x14\x02\x00"}

func lastName(system, fullPath string) string {
	if system == "windows" {
		fullPath = strings.ReplaceAll(fullPath, `\`, "/")
	}
	return strings.ToLower(path.Base(fullPath))
}

// vetFile refuses a file that the system might run. The model can write files, so
// opening one must not be a way out of the sandbox.
func vetFile(system, fullPath string, mode fs.FileMode, start []byte) error {
	name := lastName(system, fullPath)
	extension := strings.TrimPrefix(path.Ext(name), ".")
	_, notText := textfile.Sniff(start)
	// Linux desktops go by content as well as by name.
	program := slices.ContainsFunc(programMarks, func(mark string) bool { return bytes.HasPrefix(start, []byte(mark)) }) ||
		bytes.Contains(start, []byte("Desktop Entry]")) || notText != nil && bytes.HasPrefix(start, []byte("MZ"))
	known := !strings.Contains(extension, " ") && strings.Contains(viewable, " "+extension+" ")
	if !strings.Contains(name, ".") { // such as README
		known = system != "windows" && notText == nil && mode&0o111 == 0
	}
	if program || !known || system == "windows" && strings.Contains(name, ":") {
		return fmt.Errorf("%s is not a kind of document that is safe to open, since the system might run it; open its folder instead", fullPath)
	}
	return nil
}

// bundles are the folders that macOS runs or installs, even without the usual contents.
const bundles = " app pkg mpkg workflow action prefpane saver plugin bundle kext appex xpc service scptd qlgenerator mdimporter wdgt osax "

func vetFolder(system, fullPath string, contents fs.FS) error {
	extension := strings.TrimPrefix(path.Ext(lastName(system, fullPath)), ".")
	runs := system == "windows" && strings.HasPrefix(extension, "{") // a class id makes a folder stand for a program
	if system == "darwin" {
		runs = strings.Contains(bundles, " "+extension+" ") || slices.ContainsFunc([]string{"Contents/Info.plist", "Contents/MacOS", "Contents/PkgInfo"}, func(name string) bool {
			_, err := fs.Stat(contents, name)
			return err == nil
		})
	}
	if runs {
		return fmt.Errorf("%s is a program, not a plain folder; give an installed app by its name alone", fullPath)
	}
	return nil
}
