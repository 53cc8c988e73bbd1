package user_test

import (
	"path/filepath"
	"testing"

	"osagent/backend/tools/user"
	"osagent/internal/testenv"
)

func TestLoadReadsTheDataFolderAndNamesWhatIsBroken(t *testing.T) {
	t.Setenv("OSAGENT_HOME", testenv.Folder(t))
	dir, err := user.EnsureDir()
	testenv.Must(t, err)
	testenv.Write(t, filepath.Join(dir, "today", "manifest.json"), `{"command": "date"}`)
	testenv.Write(t, filepath.Join(dir, "torn", "manifest.json"), `{`)
	tools, errs := user.Load(t.Context(), user.Options{})
	if len(tools) != 1 || tools[0].Spec().Name != "today" || len(errs) != 1 || errs[0].Path != filepath.Join(dir, "torn") {
		t.Errorf("loaded %d, with %v", len(tools), errs)
	}
}
