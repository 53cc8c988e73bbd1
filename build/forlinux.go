package main

import (
	"debug/elf"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osagent/internal/release"
)

const (
	nfpmVersion = "v2.48.0"
	// packagedRoot holds the programs beside their release.json. /usr/bin has links to them.
	packagedRoot = "/usr/lib/osagent/"
)

// nfpmConfig is JSON, which nfpm reads as YAML.
type nfpmConfig struct {
	Name        string     `json:"name"`
	Arch        string     `json:"arch"`
	Version     string     `json:"version"`
	Section     string     `json:"section"`
	Maintainer  string     `json:"maintainer"`
	Description string     `json:"description"`
	License     string     `json:"license"`
	Depends     []string   `json:"depends"`
	Recommends  []string   `json:"recommends"`
	Contents    []nfpmFile `json:"contents"`
	Deb         nfpmFormat `json:"deb"`
	RPM         nfpmFormat `json:"rpm"`
}

type nfpmFormat struct {
	Compression string `json:"compression"`
	BuildHost   string `json:"buildhost,omitempty"`
}

type nfpmFile struct {
	Source string   `json:"src,omitempty"`
	Target string   `json:"dst"`
	Type   string   `json:"type,omitempty"`
	Info   nfpmInfo `json:"file_info,omitzero"`
}

type nfpmInfo struct {
	Mode os.FileMode `json:"mode"`
}

func packageLinux(staged release.Copy) error {
	cache, err := cacheFolder()
	if err != nil {
		return err
	}
	tools := filepath.Join(cache, "nfpm-"+nfpmVersion)
	install, err := goToolSteps("github.com/goreleaser/nfpm/v2/cmd/nfpm", nfpmVersion, tools)
	if err == nil {
		err = runAll(install...)
	}
	libraries, glibc, elfErr := linkedLibraries(staged.Path("osagent-desktop"))
	if err = errors.Join(err, elfErr); err != nil {
		return err
	}
	for _, staged.Manager = range []string{"deb", "rpm"} {
		config := filepath.Join(filepath.Dir(staged.Root), "nfpm.json")
		data, err := json.Marshal(linuxPackage(staged, libraries, glibc))
		if err = errors.Join(err, writeManifest(staged), os.WriteFile(config, data, 0o644)); err != nil {
			return err
		}
		target := filepath.Join(distFolder, staged.FileName("."+staged.Manager))
		if err := runAll(do(filepath.Join(tools, "nfpm"), "package", "-f", config, "-p", staged.Manager, "-t", target)); err != nil {
			return err
		}
	}
	return nil
}

// linkedLibraries returns those that a program loads, and the oldest glibc that has all its symbols.
func linkedLibraries(program string) (libraries []string, glibc string, err error) {
	file, err := elf.Open(program)
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = file.Close() }()
	symbols, err := file.ImportedSymbols()
	for _, symbol := range symbols {
		if needed, isGlibc := strings.CutPrefix(symbol.Version, "GLIBC_"); isGlibc && release.IsNewer(needed, glibc) {
			glibc = needed
		}
	}
	libraries, listErr := file.ImportedLibraries()
	return libraries, glibc, errors.Join(err, listErr)
}

func linuxPackage(staged release.Copy, libraries []string, glibc string) nfpmConfig {
	config := nfpmConfig{
		Name: "osagent", Arch: staged.Arch, Version: staged.Version, Section: "utils", License: "Apache-2.0", Maintainer: "The OSagent authors",
		Description: "Local-first desktop AI agent\nPress a hotkey and ask for something, and a model on your own computer\ndoes it. What it does to your files can be undone.",
		Deb:         nfpmFormat{Compression: "xz"}, RPM: nfpmFormat{Compression: "xz", BuildHost: "localhost"},
		// The last two are what llama.cpp's releases load.
		Depends: []string{
			"libc6 (>= " + glibc + ")", "libwebkit2gtk-4.1-0", "libgtk-3-0 | libgtk-3-0t64", "bubblewrap", "ca-certificates", "procps", "libgomp1", "libssl3 | libssl3t64",
		},
		Recommends: []string{"xdg-utils", "xclip", "wl-clipboard", "git"},
		Contents: []nfpmFile{
			{Source: "../lib/osagent/osagent", Target: "/usr/bin/osagent", Type: "symlink"},
			{Source: "../lib/osagent/osagent-desktop", Target: "/usr/bin/osagent-desktop", Type: "symlink"},
			{Target: packagedRoot, Type: "dir"}, {Target: "/usr/share/doc/osagent", Type: "dir"},
		},
	}
	places := map[string]string{"LICENSE": "/usr/share/doc/osagent/copyright", noticesName: "/usr/share/doc/osagent/" + noticesName}
	if staged.Manager == "deb" {
		places["share/zsh/site-functions/_osagent"] = "/usr/share/zsh/vendor-completions/_osagent"
	} else { // Fedora and openSUSE name their packages differently, but not their libraries
		config.Depends = []string{"bash", "bubblewrap", "ca-certificates", "procps", fmt.Sprintf("libc.so.6(GLIBC_%s)(64bit)", glibc)}
		for _, library := range slices.Concat(libraries, []string{"libgomp.so.1", "libssl.so.3"}) {
			config.Depends = append(config.Depends, library+"()(64bit)")
		}
	}
	for _, file := range staged.Files {
		target := packagedRoot + file
		if places[file] != "" {
			target = places[file]
		} else if strings.HasPrefix(file, "share/") {
			target = "/usr/" + file
		}
		config.Contents = append(config.Contents, nfpmFile{Source: staged.Path(file), Target: target, Info: nfpmInfo{modeOf(staged.Manifest, file)}})
	}
	return config
}
