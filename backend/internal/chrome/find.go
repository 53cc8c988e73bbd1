// Package chrome finds, downloads and starts a Chrome, Chromium or Edge, which ends with us.
package chrome

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"osagent/internal/datadir"
)

// ErrNotInstalled means that there is no browser to drive.
var ErrNotInstalled = errors.New("no Chrome, Chromium or Edge was found; install one, or download one in Settings under Tools or with `osagent browser download`")

// Place says where to look for the browser. The zero value finds an installed one.
type Place struct {
	// Path is the one that the user chose, if any.
	Path string
	// Dir may hold a downloaded one.
	Dir datadir.Dir
}

// Find returns the program's path. An installed one comes before a download, since it is kept up to date.
func (p Place) Find() (string, error) {
	if p.Path != "" {
		path, err := exec.LookPath(p.Path)
		if err != nil {
			return "", fmt.Errorf("browser.path names %s, which cannot be run; correct or unset it", p.Path)
		}
		return path, nil
	}
	names := candidates(runtime.GOOS, os.Getenv)
	if p.Dir != "" {
		names = append(names, p.Downloaded())
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil && !isSnap(path) {
			return path, nil
		}
	}
	return "", ErrNotInstalled
}

func candidates(system string, variable func(string) string) (names []string) {
	switch system {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			for _, root := range []string{"", variable("HOME")} {
				names = append(names, root+"/Applications/"+app+".app/Contents/MacOS/"+app)
			}
		}
	case "windows":
		for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{variable("ProgramFiles"), variable("ProgramFiles(x86)"), variable("LocalAppData")} {
				if root != "" {
					names = append(names, root+`\`+program)
				}
			}
		}
	default:
		names = []string{"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "microsoft-edge-stable"}
	}
	return names
}

// isSnap tells a snap, or Ubuntu's script that starts one. A snap cannot open a profile in a hidden folder.
func isSnap(path string) bool {
	if target, _ := filepath.EvalSymlinks(path); filepath.Base(target) == "snap" || strings.HasPrefix(target, "/snap/") {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 8192))
	return bytes.HasPrefix(start, []byte("#!")) && bytes.Contains(start, []byte("/snap/bin/"))
}
