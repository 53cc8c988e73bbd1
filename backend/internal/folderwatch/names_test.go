//go:build unix

package folderwatch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osagent/backend/internal/snapshot"
	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

func TestWhichFilesCount(t *testing.T) {
	for _, c := range []struct{ patterns, ignore, wanted, unwanted string }{
		{"", "", "a a.pdf in/b.txt partial.txt", ".env a.PART a.tmp ~$a.docx Thumbs.db .git/x node_modules/a.js a.download/a a.txt~"},
		{"*.{pdf,jpg}", "", "a.pdf A.JPG in/deep/a.pdf", "a.txt ._a.pdf a.pdf.crdownload"},
		{"bills/**/*.pdf /top.txt", "", "bills/a.pdf Bills/2030/a.pdf top.txt", "a.pdf in/bills/a.pdf in/top.txt"},
		{".env* *", "", ".env in/.env.local a", ".other"},
		{"caf\u00e9*", "", "cafe\u0301.txt", "cafe.txt"},
		{"", "*.iso done/ in/old", "a.pdf old/a", "a.iso done/a in/done/a in/old/a"},
	} {
		watch := protocol.FolderWatch{Patterns: strings.Fields(c.patterns), Ignore: strings.Fields(c.ignore), Subfolders: true}
		for want, names := range map[bool]string{true: c.wanted, false: c.unwanted} {
			for name := range strings.FieldsSeq(names) {
				if wants(watch, name) != want {
					t.Errorf("%+v: %s counts is not %t", watch, name, want)
				}
			}
		}
	}
}

func TestAnUnmountedDiskIsNotAnEmptiedFolder(t *testing.T) {
	watch := protocol.FolderWatch{Folder: testenv.Folder(t)}
	if _, err := scanFolder(watch, nil, true, unheard); err == nil || !strings.Contains(err.Error(), "unplugged") {
		t.Error(err)
	}
}

func TestHiddenPathsAreNotListedAndUnreadSubfoldersKeepTheirFiles(t *testing.T) {
	watch := protocol.FolderWatch{Folder: testenv.Folder(t), Subfolders: true}
	for _, name := range []string{"data/chats.db", "locked/a", "b"} {
		testenv.Write(t, filepath.Join(watch.Folder, name), "")
	}
	s, err := scanFolder(watch, []string{filepath.Join(watch.Folder, "data")}, false, func(path string, top bool) {
		if !top { // modes do not stop root, but a link in a folder's place stops any scan
			testenv.Must(t, os.Rename(path, path+" moved"))
			testenv.Must(t, os.Symlink(path+" moved", path))
		}
	})
	if err != nil || len(s.files) != 1 || s.lacks("locked/a") || !s.lacks("c") || !strings.Contains(s.problem(), `"locked"`) {
		t.Errorf("%v: %+v", err, s)
	}
}

func TestLsofTellsAWriterFromAReader(t *testing.T) {
	folder, files := testenv.Folder(t), map[string]snapshot.State{}
	for name, flag := range map[string]int{"read": os.O_RDONLY, "written\n": os.O_WRONLY, "both": os.O_RDWR} {
		file, err := os.OpenFile(filepath.Join(folder, name), flag|os.O_CREATE, 0o600)
		testenv.Must(t, err)
		defer file.Close()
		files[file.Name()], err = snapshot.Look(file.Name())
		testenv.Must(t, err)
	}
	for path, open := range askLsof(testenv.Program(t, "lsof"), files) {
		if delete(files, path); open == (filepath.Base(path) == "read") {
			t.Errorf("%q: %t", path, open)
		}
	}
	if len(files) > 0 {
		t.Error(files)
	}
}
