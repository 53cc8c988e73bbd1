package testenv

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// temporaryRoot is never /tmp. Linux's sandbox replaces that, so a rule
// tested there would seem to hold even if it were missing.
func temporaryRoot() string {
	if runtime.GOOS == "windows" {
		return os.TempDir()
	}
	return "/var/tmp"
}

// HomeVariables returns the environment variables by which this system knows a home folder.
func HomeVariables(home string) map[string]string {
	variables := map[string]string{"HOME": home}
	if runtime.GOOS == "windows" {
		variables["USERPROFILE"] = home
		variables["APPDATA"] = filepath.Join(home, "AppData", "Roaming")
		variables["LOCALAPPDATA"] = filepath.Join(home, "AppData", "Local")
	}
	return variables
}

// SetHome makes a folder this process's home until the test ends.
func SetHome(t testing.TB, home string) {
	t.Helper()
	for name, value := range HomeVariables(home) {
		t.Setenv(name, value)
	}
}

// RunInOneHome is a TestMain that gives all of a package's tests one temporary
// home and no keyring, so that they can run side by side.
func RunInOneHome(m *testing.M) {
	home, err := os.MkdirTemp(temporaryRoot(), "osagent-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	variables := HomeVariables(home)
	variables["OSAGENT_KEYRING"] = "off"
	for name, value := range variables {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}
