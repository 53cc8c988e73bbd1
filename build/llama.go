package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"osagent/internal/datadir"
)

const (
	llamaRelease  = "b9222"
	llamaReleases = "https://github.com/ggml-org/llama.cpp/releases/download"
)

// ensureLlamaForUser installs llama-server in the data folder, unless OSagent would find one.
func ensureLlamaForUser() error {
	if onPath("llama-server") {
		return nil
	}
	dir, err := datadir.Open()
	if err == nil {
		_, err = ensureLlama(dir.Llama())
	}
	return err
}

// ensureLlama returns the folder, below root, that holds llama-server.
func ensureLlama(root string) (string, error) {
	if folder := findLlama(root); folder != "" {
		return folder, nil
	}
	var err error
	if runtime.GOOS == "linux" && conda() != "" {
		err = condaInstall("llama.cpp=*=cpu*", filepath.Join(root, "conda"))
	} else if err = consent(fmt.Sprintf("llama.cpp %s from its GitHub release, into %s", llamaRelease, root)); err == nil {
		err = unpackRelease(llamaReleases, runtime.GOOS+"/"+runtime.GOARCH, root)
	}
	folder := findLlama(root)
	if err == nil && folder == "" {
		err = fmt.Errorf("the package put no llama-server in %s", root)
	}
	return folder, err
}

func findLlama(root string) string {
	for _, pattern := range []string{".", "*", "*/bin"} {
		folders, _ := fs.Glob(os.DirFS(root), pattern)
		for _, folder := range folders {
			if folder = filepath.Join(root, folder); onPath(filepath.Join(folder, "llama-server")) {
				return folder
			}
		}
	}
	return ""
}

var releaseSuffixes = map[string]string{
	"linux/amd64": "ubuntu-x64.tar.gz", "linux/arm64": "ubuntu-arm64.tar.gz",
	"darwin/amd64": "macos-x64.tar.gz", "darwin/arm64": "macos-arm64.tar.gz",
	"windows/amd64": "win-cpu-x64.zip", "windows/arm64": "win-cpu-arm64.zip",
}

func unpackRelease(releases, platform, root string) error {
	suffix, known := releaseSuffixes[platform]
	if !known {
		return fmt.Errorf("llama.cpp has no release for %s", platform)
	}
	name := "llama-" + llamaRelease + "-bin-" + suffix
	archive := filepath.Join(root, name)
	if err := download(releases+"/"+llamaRelease+"/"+name, archive, ""); err != nil {
		return err
	}
	defer os.Remove(archive)
	return runAll(step{dir: root, argv: []string{"tar", "-xf", name}}) // Windows's tar reads zip files
}

// conda returns the name of a conda client on PATH, or "".
func conda() string {
	for _, program := range []string{"micromamba", "mamba", "conda"} {
		if onPath(program) {
			return program
		}
	}
	return ""
}

func condaInstall(specification, prefix string) error {
	if err := consent(fmt.Sprintf("%s from conda-forge, into %s", specification, prefix)); err != nil {
		return err
	}
	return runAll(do(conda(), "create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", specification))
}
