package main

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"

	"osagent/internal/datadir"
	"osagent/internal/llamarelease"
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
	} else if err = consent(fmt.Sprintf("llama.cpp %s from its GitHub release, into %s", llamarelease.Tag, root)); err == nil {
		err = installRelease(root)
	}
	folder := findLlama(root)
	if err == nil && folder == "" {
		err = fmt.Errorf("the package put no llama-server in %s", root)
	}
	return folder, err
}

func findLlama(root string) string {
	if program := llamarelease.Find(root); program != "" {
		return filepath.Dir(program)
	}
	return ""
}

func installRelease(root string) error {
	url, err := llamarelease.URL(runtime.GOOS, runtime.GOARCH, false)
	if err != nil {
		return err
	}
	archive := filepath.Join(root, path.Base(url))
	if err := download(url, archive, ""); err != nil {
		return err
	}
	defer os.Remove(archive)
	return llamarelease.Install(context.Background(), archive, root)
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
