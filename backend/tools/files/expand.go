package files

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"osagent/backend/tools/internal/walk"
)

// source is something that a name or glob stands for.
type source struct {
	path string
	info fs.FileInfo
}

// destinations returns the keys of the places that a batch moves things to, and
// of the folders above them. No glob takes those, so "*" can go to "Other/".
func destinations(disk Disk, steps []moveStep) map[string]bool {
	keys := map[string]bool{}
	if !slices.ContainsFunc(steps, func(step moveStep) bool { return strings.ContainsAny(step.From, "*?[{") }) {
		return keys
	}
	for _, step := range steps {
		for _, find := range []func(string) (string, error){disk.Locate, disk.Resolve} {
			for path, _ := find(step.To); path != "" && !keys[key(path)]; path = filepath.Dir(path) {
				keys[key(path)] = true
			}
		}
	}
	return keys
}

// expand returns what a glob matches, in order, apart from the spared folders.
func expand(disk Disk, name string, spared map[string]bool) ([]source, error) {
	var mutex sync.Mutex
	var sources []source
	outcome, err := eachMatch(context.Background(), disk, name, func(root walk.Root, entry walk.Entry) {
		path := filepath.Join(root.Path, entry.Path)
		info, err := entry.Info()
		mutex.Lock()
		defer mutex.Unlock()
		if err == nil && (entry.IsFile() || !spared[key(path)]) {
			sources = append(sources, source{path, info})
		}
	})
	if notes := outcome.Notes(); err == nil && len(notes) > 0 {
		err = fmt.Errorf("%s: %s", name, strings.Join(notes, " "))
	}
	slices.SortFunc(sources, func(a, b source) int { return strings.Compare(a.path, b.path) })
	return sources, err
}

// eachMatch reads a glob as a shell would, so a wildcard passes over names that
// start with a dot. One with ** matches no folder, and stays out of node_modules.
func eachMatch(ctx context.Context, disk Disk, name string, found func(walk.Root, walk.Entry)) (walk.Outcome, error) {
	folder, pattern := walk.Split(disk, name)
	glob, err := walk.NewGlob(pattern, false)
	if err != nil {
		return walk.Outcome{}, err
	}
	root, err := walk.Open(disk, folder)
	if err != nil || !root.Info.IsDir() {
		return walk.Outcome{}, err
	}
	dots := strings.HasPrefix(pattern[strings.LastIndexByte(pattern, '/')+1:], ".")
	onlyFolders := strings.HasSuffix(name, "/")
	return root.Walk(ctx, func(_ context.Context, entry walk.Entry) bool {
		dotted := strings.HasPrefix(entry.Name(), ".")
		wanted := entry.IsDir() && !glob.Deep() || !entry.IsDir() && !onlyFolders
		if wanted && (dots || !dotted) && glob.Matches(entry) {
			found(root, entry)
		}
		return !dotted && entry.Name() != "node_modules" && glob.Enters(entry)
	})
}
