package workspace

import (
	"os/exec"
	"path/filepath"
	"testing"

	"osagent/internal/testenv"
)

func TestGitKeepsToTheRepositoryWhoseSettingsWereRead(t *testing.T) {
	outer := t.TempDir()
	testenv.Must(t, exec.Command(testenv.Program(t, "git"), "init", "-q", outer).Run())
	testenv.Write(t, filepath.Join(outer, "inner", ".git", "config"), "[core]\n")
	if output, known := runGit(filepath.Join(outer, "inner")); known {
		t.Errorf("the outer repository answered: %s", output)
	}
}
