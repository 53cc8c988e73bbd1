package loginpath

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"osagent/internal/testenv"
)

func withProfile(t *testing.T, profile string) string {
	home := t.TempDir()
	testenv.SetHome(t, home)
	testenv.Write(t, filepath.Join(home, ".bash_profile"), profile)
	return testenv.Program(t, "bash")
}

func TestTheProfilesFoldersComeFirst(t *testing.T) {
	shell := withProfile(t, "printf 'Welcome!\\n/not/a/path'; read name; PATH=/my/tools:.:/usr/bin")
	if got, err := Merged(t.Context(), shell, "/usr/bin:/bin"); err != nil || got != "/my/tools:/usr/bin:/bin" {
		t.Errorf("PATH = %q, %v", got, err)
	}
}

func TestAProfileThatHangsIsGivenUpOn(t *testing.T) {
	sleep := testenv.UniqueSleep()
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := Merged(ctx, withProfile(t, sleep), "/bin"); err == nil || !strings.Contains(err.Error(), "too long") {
		t.Errorf("error = %v", err)
	}
	testenv.WaitGone(t, testenv.Find(t, sleep)...)
}
