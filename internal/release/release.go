// Package release describes what `go run ./build package` makes, and reads it from where it is
// published. Installed versions find their updates by these names and formats, so they never change.
package release

import (
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

// The two editions. Each name starts those of its files.
const (
	Desktop = "osagent"
	Core    = "osagent-core"
)

// Manifest is the release.json of one edition for one kind of computer.
type Manifest struct {
	Edition string `json:"edition"`
	Version string `json:"version"`
	System  string `json:"system"`
	Arch    string `json:"arch"`
	// Manager is what owns the files, if not OSagent itself: deb, rpm, docker, or another's name.
	Manager string `json:"manager,omitempty"`
	// Location is where updates are, unless the user names another.
	Location string `json:"location,omitempty"`
	// PublicKey, if set, must have signed an update's checksums.
	PublicKey ed25519.PublicKey `json:"publicKey,omitempty"`
	// Files lists all, this one last, with slashes. No other is ever replaced or removed.
	Files []string `json:"files"`
}

// IsBundle reports whether the files are laid out as a macOS app.
func (m Manifest) IsBundle() bool { return m.System == "darwin" && m.Edition == Desktop }

// Folder is the name of the one that an archive holds.
func (m Manifest) Folder() string {
	if m.IsBundle() {
		return "OSagent.app"
	}
	return "osagent"
}

// Program returns the path of osagent or osagent-desktop in that folder.
func (m Manifest) Program(name string) string {
	switch {
	case m.IsBundle():
		return "Contents/MacOS/" + name
	case m.System == "windows":
		return name + ".exe"
	}
	return name
}

// Resource returns the path of any other file.
func (m Manifest) Resource(name string) string {
	if m.IsBundle() {
		return "Contents/Resources/" + name
	}
	return name
}

// ManifestName is a Resource.
const ManifestName = "release.json"

// FileName names a download, such as osagent_1.2.0_linux_amd64.deb.
func (m Manifest) FileName(ending string) string {
	return strings.Join([]string{m.Edition, m.Version, m.System, m.Arch}, "_") + ending
}

// Archive names the download that installs and updates are made from.
func (m Manifest) Archive() string {
	if m.System == "windows" {
		return m.FileName(".zip")
	}
	return m.FileName(".tar.gz")
}

// CheckVersion reports whether text can be a release's version.
func CheckVersion(text string) error {
	if semver.Canonical("v"+text) != "v"+text {
		return fmt.Errorf("%q is not a version such as 1.2.0 or 1.2.0-rc.1", text)
	}
	return nil
}

// IsNewer reports whether version a comes after b.
func IsNewer(a, b string) bool { return semver.Compare("v"+a, "v"+b) > 0 }

// Copy is a release that is unpacked or installed at Root.
type Copy struct {
	Manifest
	Root string
}

// Path returns where one of its files is.
func (c Copy) Path(file string) string { return filepath.Join(c.Root, filepath.FromSlash(file)) }

// Read returns the copy in a folder. The error is fs.ErrNotExist if there is none.
func Read(root string) (Copy, error) {
	found := Copy{Root: root}
	path := found.Path(ManifestName)
	data, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		path = found.Path(Manifest{System: "darwin", Edition: Desktop}.Resource(ManifestName))
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return found, err
	}
	if json.Unmarshal(data, &found.Manifest) != nil || !found.isSound() {
		return found, fmt.Errorf("%s is damaged, or is not OSagent's; move that folder away and install OSagent again", path)
	}
	return found, nil
}

func (m Manifest) isSound() bool {
	leaves := func(file string) bool {
		return !filepath.IsLocal(filepath.FromSlash(file)) || filepath.Clean(file) == "."
	}
	return (m.Edition == Desktop || m.Edition == Core) && CheckVersion(m.Version) == nil &&
		(len(m.PublicKey) == 0 || len(m.PublicKey) == ed25519.PublicKeySize) &&
		slices.Contains(m.Files, m.Program("osagent")) && !slices.ContainsFunc(m.Files, leaves)
}
