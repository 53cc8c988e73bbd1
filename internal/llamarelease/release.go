// Package llamarelease installs llama.cpp from its own releases.
package llamarelease

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osagent/internal/unpack"
)

// Tag is the release that is installed.
const Tag = "b9222"

// MirrorVariable holds an address to use in place of GitHub's.
const MirrorVariable = "OSAGENT_LLAMA_RELEASES"

// URL returns the archive for a system and processor, as Go names them. Vulkan is
// the one GPU build that serves every maker's cards and needs no other download.
func URL(system, processor string, gpu bool) (string, error) {
	builds, known := map[string][2]string{
		"linux/amd64":   {"ubuntu-x64.tar.gz", "ubuntu-vulkan-x64.tar.gz"},
		"linux/arm64":   {"ubuntu-arm64.tar.gz", "ubuntu-vulkan-arm64.tar.gz"},
		"darwin/amd64":  {"macos-x64.tar.gz"},
		"darwin/arm64":  {"macos-arm64.tar.gz"},
		"windows/amd64": {"win-cpu-x64.zip", "win-vulkan-x64.zip"},
		"windows/arm64": {"win-cpu-arm64.zip"},
	}[system+"/"+processor]
	if !known {
		return "", fmt.Errorf("llama.cpp has no release for %s on %s; build it, and put llama-server on PATH", system, processor)
	}
	build := builds[0]
	if gpu {
		build = cmp.Or(builds[1], build)
	}
	releases := cmp.Or(os.Getenv(MirrorVariable), "https://github.com/ggml-org/llama.cpp/releases/download")
	return fmt.Sprintf("%s/%s/llama-%s-bin-%s", strings.TrimRight(releases, "/"), Tag, Tag, build), nil
}

// Find returns the llama-server below root, or "": a bare program, or one in an
// unpacked release or a conda environment.
func Find(root string) string {
	for _, pattern := range []string{".", "[^.]*", "[^.]*/bin"} {
		folders, _ := fs.Glob(os.DirFS(root), pattern)
		for _, folder := range slices.Backward(folders) {
			if path, err := exec.LookPath(filepath.Join(root, folder, "llama-server")); err == nil {
				return path
			}
		}
	}
	return ""
}

// Install unpacks a downloaded release below root. Find sees it only once its
// llama-server has been seen to start.
func Install(ctx context.Context, archive, root string) error {
	if err := os.MkdirAll(root, 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(root, ".unpacking-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	unpacked := filepath.Join(staging, "release")
	if err := unpack.Into(archive, unpacked); err != nil {
		return fmt.Errorf("cannot unpack llama.cpp: %w", err)
	}
	program := Find(unpacked)
	if program == "" {
		return fmt.Errorf("%s holds no llama-server", filepath.Base(archive))
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	if output, err := exec.CommandContext(ctx, program, "--version").CombinedOutput(); err != nil {
		return fmt.Errorf("llama.cpp's release does not start on this computer (%w: %.300s); install llama.cpp with your package manager instead", err, strings.TrimSpace(string(output)))
	}
	folder := filepath.Dir(program)
	if filepath.Base(folder) == "bin" { // its libraries may be beside that
		folder = filepath.Dir(folder)
	}
	target := filepath.Join(root, "llama-"+Tag)
	_ = os.Rename(target, filepath.Join(staging, "replaced"))
	return os.Rename(folder, target)
}
