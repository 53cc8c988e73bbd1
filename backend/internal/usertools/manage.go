package usertools

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"osagent/backend/internal/fault"
	"osagent/backend/protocol"
	"osagent/internal/tilde"
)

const (
	mostInstalledFiles = 50_000
	mostInstalledBytes = 500 << 20
)

//go:embed templates
var templates embed.FS

// errNoTool means that the folder has none of that name.
var errNoTool = fault.New(fault.Missing, "you have no tool")

// Add installs a tool, or else writes a small working one for the user to change: a module or, in Python, a folder.
func (f Folder) Add(ctx context.Context, request protocol.NewUserTool) (protocol.UserTool, error) {
	if request.Source != "" {
		return f.install(ctx, request.Source)
	}
	if err := checkName(request.Name); err != nil {
		return protocol.UserTool{}, err
	}
	python := "python3"
	if runtime.GOOS == "windows" {
		python = "py"
	}
	fill := func(template, path string) error {
		text, err := templates.ReadFile("templates/" + template)
		return errors.Join(err, os.WriteFile(path, []byte(strings.NewReplacer("TOOL_NAME", request.Name, "PYTHON", python).Replace(string(text))), 0o600))
	}
	if !request.Python {
		return f.add(ctx, request.Name+".mjs", func(path string) error { return fill("tool.mjs", path) })
	}
	return f.add(ctx, request.Name, func(path string) error {
		return errors.Join(os.Mkdir(path, 0o700), fill(manifestName, filepath.Join(path, manifestName)), fill("tool.py", filepath.Join(path, "tool.py")))
	})
}

// install copies a module, or a folder with a manifest. One that does not load is not kept.
func (f Folder) install(ctx context.Context, source string) (protocol.UserTool, error) {
	if home, err := os.UserHomeDir(); err == nil {
		source = tilde.Expand(source, home)
	}
	if source = filepath.Clean(source); filepath.Base(source) == manifestName {
		source = filepath.Dir(source)
	}
	info, err := os.Stat(source)
	switch {
	case err != nil || !filepath.IsAbs(source):
		return protocol.UserTool{}, fmt.Errorf("there is nothing at %s; give the path of an .mjs file, or of a folder with a %s", source, manifestName)
	case !info.IsDir() && filepath.Ext(source) != ".mjs":
		return protocol.UserTool{}, fmt.Errorf("%s is neither an .mjs file nor a folder; unpack an archive first", source)
	case !info.IsDir():
		return f.add(ctx, filepath.Base(source), func(path string) error {
			data, err := readSmall(source, mostInstalledBytes)
			return errors.Join(err, os.WriteFile(path, data, 0o600))
		})
	}
	if _, err := os.Stat(filepath.Join(source, manifestName)); err != nil {
		return protocol.UserTool{}, fmt.Errorf("%s has no %s, so it is not a tool", source, manifestName)
	}
	if err := f.checkCopy(source); err != nil {
		return protocol.UserTool{}, err
	}
	return f.add(ctx, filepath.Base(source), func(path string) error { return os.CopyFS(path, os.DirFS(source)) })
}

func (f Folder) checkCopy(source string) error {
	var files, bytes int64
	data, _ := os.Stat(filepath.Dir(f.Path)) // without it, nothing can hold it
	return fs.WalkDir(os.DirFS(source), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		} else if os.SameFile(info, data) {
			return fmt.Errorf("%s holds OSagent's own data; give the tool a folder of its own", source)
		}
		if files, bytes = files+1, bytes+info.Size(); files > mostInstalledFiles || bytes > mostInstalledBytes {
			return fmt.Errorf("a tool can have %d files and %d MB; put a link to its folder in %s instead", mostInstalledFiles, mostInstalledBytes>>20, f.Path)
		}
		return nil
	})
}

// add has write make a file or folder out of sight, and moves it into place once it is whole.
func (f Folder) add(ctx context.Context, file string, write func(path string) error) (none protocol.UserTool, err error) {
	if strings.ContainsAny(file[:1], "._") || file == "node_modules" {
		return none, fmt.Errorf("%s would be passed over, as are node_modules and all names that start with . or _; choose another", file)
	}
	for _, taken := range []string{stem(file), stem(file) + ".mjs"} {
		if _, err := os.Lstat(filepath.Join(f.Path, taken)); err == nil {
			return none, fmt.Errorf("you have a tool %s already; remove that first", taken)
		}
	}
	stage, err := f.hiddenFolder(".adding", file)
	if err != nil {
		return none, err
	}
	defer os.RemoveAll(stage)
	path := filepath.Join(f.Path, file)
	if err = write(filepath.Join(stage, file)); err == nil {
		err = os.Rename(filepath.Join(stage, file), path)
	}
	if err != nil {
		return none, err
	}
	added, err := f.Find(ctx, file)
	if err == nil && added.Problem != "" {
		err = fmt.Errorf("%s was not added: %s", file, added.Problem)
	}
	if err != nil {
		return none, errors.Join(err, os.RemoveAll(path))
	}
	return added, nil
}

func (f Folder) hiddenFolder(kind, file string) (string, error) {
	if err := os.MkdirAll(filepath.Join(f.Path, kind), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(filepath.Join(f.Path, kind), stem(file)+"-")
}

// Find takes the name of a tool's file or folder, or else the tool's own.
func (f Folder) Find(ctx context.Context, name string) (protocol.UserTool, error) {
	list := f.List(ctx)
	for _, fits := range []func(protocol.UserTool) bool{
		func(t protocol.UserTool) bool { return t.File == name && t.Path != f.Path },
		func(t protocol.UserTool) bool { return t.Name == name && name != "" },
		func(t protocol.UserTool) bool { return t.File == name+".mjs" },
	} {
		if at := slices.IndexFunc(list, fits); at >= 0 {
			return list[at], nil
		}
	}
	return protocol.UserTool{}, fmt.Errorf("%w %q; a built-in one can only be switched off, in tools.disabled", errNoTool, name)
}

// Remove sets a tool aside, and returns it with the Path from which it can be installed again.
func (f Folder) Remove(ctx context.Context, name string) (protocol.UserTool, error) {
	found, err := f.Find(ctx, name)
	if err != nil {
		return found, err
	}
	kept, err := f.hiddenFolder(".removed", found.File)
	if err != nil {
		return found, err
	}
	from := found.Path
	found.Path = filepath.Join(kept, found.File)
	return found, os.Rename(from, found.Path)
}
