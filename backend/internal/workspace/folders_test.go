package workspace

import (
	"path/filepath"
	"slices"
	"testing"

	"osagent/internal/testenv"
)

func TestUserFoldersFollowTheDesktopsOwnNames(t *testing.T) {
	home := testenv.Folder(t)
	t.Setenv("XDG_CONFIG_HOME", "")
	for _, name := range []string{"Téléchargements", "Downloads", "Documents", `a "b"`} {
		testenv.Write(t, filepath.Join(home, name, "file"), "")
	}
	testenv.Write(t, filepath.Join(home, ".config/user-dirs.dirs"),
		"# XDG_DOCUMENTS_DIR=\"$HOME/x\"\r\nXDG_DOWNLOAD_DIR=\"$HOME/Téléchargements\"\r\nXDG_DESKTOP_DIR=\"$HOME/\"\nXDG_PICTURES_DIR=\""+home+`/a \"b\""`)
	want := []Folder{{"Downloads", home + "/Téléchargements"}, {"Documents", home + "/Documents"}, {"Pictures", home + `/a "b"`}}
	if got := UserFolders(home); !slices.Equal(got, want) {
		t.Errorf("folders = %v", got)
	}
}
