package backup

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"osagent/backend/internal/store"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/testenv"
)

func unheard(int64, int64) {}

// machine is a home with a data folder. The newest is the user's.
type machine struct {
	t    testing.TB
	dir  datadir.Dir
	home string
}

func newMachine(t testing.TB) machine {
	dir := testenv.DataDir(t)
	t.Setenv("HOME", filepath.Dir(string(dir)))
	t.Setenv("OSAGENT_KEYRING", "off")
	return machine{t, dir, filepath.Dir(string(dir))}
}

func (m machine) path(name string) string { return within(string(m.dir), name) }

func (m machine) write(namesAndTexts ...string) {
	for i := 0; i < len(namesAndTexts); i += 2 {
		testenv.Write(m.t, m.path(namesAndTexts[i]), namesAndTexts[i+1])
	}
}

func (m machine) link(name, target string) {
	testenv.Must(m.t, os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	testenv.Must(m.t, os.Symlink(target, m.path(name)))
}

func (m machine) open() *store.Store {
	chats, err := store.Open(m.dir)
	testenv.Must(m.t, err)
	m.t.Cleanup(func() { _ = chats.Close() })
	return chats
}

// backUp runs a script on the database first, and keeps that open.
func (m machine) backUp(script string) protocol.Backup {
	chats := m.open()
	defer func() { _ = chats.Close() }()
	testenv.Must(m.t, chats.DB().Exec("SELECT 1;"+script).Error)
	made, err := write(m.t.Context(), m.dir, protocol.BackupRequest{Path: m.home}, unheard)
	testenv.Must(m.t, err)
	return made
}

func (m machine) restore(path string) protocol.StagedBackup {
	staged, err := Stage(m.t.Context(), m.dir, path, unheard)
	testenv.Must(m.t, err)
	testenv.Must(m.t, staged.Apply())
	return staged.StagedBackup
}

func unzip(t testing.TB, path string) map[string]string {
	reader, err := zip.OpenReader(path)
	testenv.Must(t, err)
	defer func() { _ = reader.Close() }()
	files := map[string]string{}
	for _, file := range reader.File {
		content, err := file.Open()
		testenv.Must(t, err)
		data, err := io.ReadAll(content)
		testenv.Must(t, err)
		files[file.Name] = string(data)
	}
	return files
}

// zipped keeps no modes or times. A name that ends in @ is a link.
func zipped(t testing.TB, files map[string]string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, text := range files {
		header := &zip.FileHeader{Name: name}
		if name[len(name)-1] == '@' {
			header.Name = name[:len(name)-1]
			header.SetMode(os.ModeSymlink | 0o777)
		}
		to, err := archive.CreateHeader(header)
		testenv.Must(t, err)
		_, _ = io.WriteString(to, text)
	}
	testenv.Must(t, archive.Close())
	return data.String()
}

func saved(t testing.TB, content string) string {
	path := filepath.Join(t.TempDir(), "backup.zip")
	testenv.Write(t, path, content)
	return path
}
