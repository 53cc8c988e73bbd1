package main

import (
	"cmp"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"osagent/internal/release"
	"osagent/internal/version"
)

const (
	stageFolder      = "build/bin/release"
	packagingFolder  = "build/packaging"
	locationVariable = "OSAGENT_RELEASES"
	noticesName      = "THIRD-PARTY-NOTICES.txt"
)

func releaseVersion() string {
	return strings.TrimPrefix(cmp.Or(os.Getenv("OSAGENT_VERSION"), version.Release), "v")
}

func programsFolder(system string) string { return filepath.Join(stageFolder, system, "programs") }

func manifestFor(edition, system string) (release.Manifest, error) {
	m := release.Manifest{Edition: edition, Version: releaseVersion(), System: system, Arch: runtime.GOARCH, Location: os.Getenv(locationVariable)}
	if err := release.CheckVersion(m.Version); err != nil {
		return m, fmt.Errorf("OSAGENT_VERSION: %w", err)
	}
	if m.Location != "" {
		if err := release.Location(m.Location).Check(); err != nil {
			return m, fmt.Errorf("%s: %w", locationVariable, err)
		} else if strings.ContainsAny(m.Location, "'\n") { // the install scripts quote it
			return m, fmt.Errorf("%s cannot hold an apostrophe or a line break", locationVariable)
		}
	}
	key, err := signingKey()
	if key != nil {
		m.PublicKey = key.Public().(ed25519.PublicKey)
	}
	return m, err
}

// buildRelease compiles both programs, and lays out the desktop edition.
func buildRelease(system string, flags ...string) (release.Copy, error) {
	programs := programsFolder(system)
	err := errors.Join(os.RemoveAll(programs), runAll(compile(system, programs, flags...)...))
	if err == nil && system == "windows" {
		err = addWindowsResources(programs)
	}
	if err != nil {
		return release.Copy{}, err
	}
	staged, err := stage(release.Desktop, system, programs)
	if err == nil && staged.IsBundle() {
		err = signBundle(&staged)
	}
	return staged, err
}

// stage lays out one edition as it is installed.
func stage(edition, system, programs string) (release.Copy, error) {
	m, err := manifestFor(edition, system)
	if err != nil {
		return release.Copy{}, err
	}
	notices, err := thirdPartyNotices(m)
	if err != nil {
		return release.Copy{}, err
	}
	return layOut(m, programs, notices, filepath.Join(stageFolder, system, edition))
}

func layOut(m release.Manifest, programs, notices, parent string) (release.Copy, error) {
	staged := release.Copy{Manifest: m, Root: filepath.Join(parent, m.Folder())}
	files, err := contents(m, programs)
	if err = errors.Join(err, os.RemoveAll(parent)); err != nil {
		return staged, err
	}
	files[m.Resource(noticesName)] = []byte(notices)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(staged.Path(name)), 0o755), os.WriteFile(staged.Path(name), files[name], modeOf(m, name))); err != nil {
			return staged, err
		}
		staged.Files = append(staged.Files, name)
	}
	staged.Files = append(staged.Files, m.Resource(release.ManifestName))
	return staged, writeManifest(staged)
}

func modeOf(m release.Manifest, file string) fs.FileMode {
	if file == m.Program("osagent") || file == m.Program("osagent-desktop") {
		return 0o755
	}
	return 0o644
}

// contents returns an edition's files by their paths in it.
func contents(m release.Manifest, programs string) (files map[string][]byte, err error) {
	program := func(name string) string { return filepath.Join(programs, filepath.Base(m.Program(name))) }
	sources := map[string]string{m.Program("osagent"): program("osagent"), m.Resource("LICENSE"): "LICENSE"}
	if m.System != "windows" {
		sources[m.Resource("share/bash-completion/completions/osagent")] = "app/cli/completion/bash"
		sources[m.Resource("share/zsh/site-functions/_osagent")] = "app/cli/completion/zsh"
		sources[m.Resource("share/fish/vendor_completions.d/osagent.fish")] = "app/cli/completion/fish"
	}
	if m.Edition == release.Desktop {
		sources[m.Program("osagent-desktop")] = program("osagent-desktop")
	}
	if m.Edition == release.Desktop && m.System == "linux" {
		sources["share/applications/osagent.desktop"] = packagingFolder + "/osagent.desktop"
		sources["share/icons/hicolor/scalable/apps/osagent.svg"] = "assets/icons/icon.svg"
		sources["share/icons/hicolor/128x128/apps/osagent.png"] = "assets/icons/icon.png"
		sources["share/icons/hicolor/512x512/apps/osagent.png"] = largeIcon
	}
	if files = map[string][]byte{}; m.IsBundle() {
		files, err = bundleFiles(m)
	}
	for name, source := range sources {
		if err == nil {
			files[name], err = os.ReadFile(source)
		}
	}
	return files, err
}

func writeManifest(staged release.Copy) error {
	data, err := json.MarshalIndent(staged.Manifest, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(staged.Path(staged.Resource(release.ManifestName)), append(data, '\n'), 0o644)
}

// packagingText returns a file of packagingFolder, with each placeholder replaced by what follows it.
func packagingText(name string, replacements ...string) (string, error) {
	text, err := os.ReadFile(filepath.Join(packagingFolder, name))
	return strings.NewReplacer(replacements...).Replace(string(text)), err
}
