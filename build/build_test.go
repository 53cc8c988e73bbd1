package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

func serve(t *testing.T, folder string) string {
	server := httptest.NewServer(http.FileServer(http.Dir(folder)))
	t.Cleanup(server.Close)
	return server.URL
}

func TestADownloadWithTheWrongDigestLeavesNothing(t *testing.T) {
	served, target := t.TempDir(), t.TempDir()
	testenv.Write(t, filepath.Join(served, "file"), "changed")
	err := download(serve(t, served)+"/file", filepath.Join(target, "file"), "0000")
	if left, _ := os.ReadDir(target); err == nil || len(left) > 0 {
		t.Errorf("error = %v, left %v", err, left)
	}
}

func TestPackagesGoToTheSystemsManager(t *testing.T) {
	missing := []need{{apt: "a1 a2", dnf: "d", pacman: "p"}}
	for manager, want := range map[string]string{"apt-get": "a1 a2", "dnf": "d", "pacman": "p"} {
		steps, names := installSteps(missing, func(program string) bool { return program == manager })
		if last := strings.Join(steps[len(steps)-1].argv, " "); names != want || !strings.Contains(last, manager) || !strings.HasSuffix(last, want) {
			t.Errorf("%s: %q, %q", manager, last, names)
		}
	}
	if steps, names := installSteps(missing, func(string) bool { return false }); steps != nil || names != "a1 a2" {
		t.Errorf("with no manager: %v, %q", steps, names)
	}
}

func TestQuietWorkPrintsNothingAndExplainsItsFailure(t *testing.T) {
	terminal, err := os.Create(filepath.Join(t.TempDir(), "terminal"))
	testenv.Must(t, err)
	stdout, stderr := os.Stdout, os.Stderr
	os.Stdout, os.Stderr = terminal, terminal
	passed := runQuietly(do(os.Args[0], "-test.run=^$"))
	failed := runQuietly(do(os.Args[0], "-unheard-of"))
	os.Stdout, os.Stderr = stdout, stderr
	testenv.Must(t, terminal.Close())

	if printed := testenv.Read(t, terminal.Name()); printed != "" {
		t.Errorf("it printed %q", printed)
	}
	if passed != nil || failed == nil || !strings.Contains(failed.Error(), "not defined: -unheard-of") {
		t.Errorf("got %v, then %v", passed, failed)
	}
}
