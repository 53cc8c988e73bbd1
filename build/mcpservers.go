package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The real MCP servers that the tests talk to.
var (
	npmServers  = []string{"@modelcontextprotocol/server-everything@2026.8.31", "@modelcontextprotocol/server-filesystem@2026.8.31"}
	pypiServers = []string{"mcp-server-git==2026.10.19"}
)

// ensureMCPServers returns a folder that holds their programs and nothing else.
func ensureMCPServers(cache string) (string, error) {
	pinned := strings.Join(slices.Concat(npmServers, pypiServers), ", ")
	folder := filepath.Join(cache, fmt.Sprintf("mcp-%.4x", sha256.Sum256([]byte(pinned))))
	programs := filepath.Join(folder, "bin")
	if exists(programs) {
		return programs, nil
	}
	if err := consent(pinned + ", into " + folder); err != nil {
		return "", err
	}
	err := runAll(
		do(append([]string{"npm", "install", "--silent", "--no-audit", "--ignore-scripts", "--prefix", folder}, npmServers...)...),
		do("python3", "-m", "venv", filepath.Join(folder, "python")),
		do(append([]string{filepath.Join(folder, "python", "bin", "python"), "-m", "pip", "install", "-q"}, pypiServers...)...),
		do("mkdir", "-p", programs+".part"),
		step{dir: programs + ".part", argv: []string{
			"ln", "-sf", "../node_modules/.bin/mcp-server-everything", "../node_modules/.bin/mcp-server-filesystem", "../python/bin/mcp-server-git", ".",
		}},
	)
	if err != nil {
		return "", err
	}
	return programs, os.Rename(programs+".part", programs)
}
