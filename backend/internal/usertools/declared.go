package usertools

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"osagent/backend/internal/program"
	"osagent/internal/atomicfile"
)

// imports has each module's last import in this process, by its path.
var imports sync.Map

// imported is what a module declared, while its files had this Stamp.
type imported struct {
	Stamp    string      `json:"stamp"`
	Declared declaration `json:"declared"`
	Problem  string      `json:"problem,omitempty"`
	// Retry is set after a time-out, which a busy computer may have caused.
	Retry time.Time `json:"retry,omitzero"`
}

// declarationOf imports a tool's module, which runs its top level, only if it has changed since any process last did.
func (f Folder) declarationOf(ctx context.Context, t tool) (declaration, error) {
	if _, err := exec.LookPath("node"); err != nil {
		return declaration{}, errNoNode
	}
	now := imported{Stamp: f.stamp(t)}
	if last := f.recall(t.Entry); last.Stamp == now.Stamp && (last.Retry.IsZero() || time.Now().Before(last.Retry)) {
		return last.result()
	}
	switch reply, err := askNode(ctx, f.Scratch, program.Program{Limit: loadLimit}, nodeRequest{Entry: t.Entry}); {
	case errors.Is(err, program.ErrTimedOut):
		now.Problem, now.Retry = fmt.Sprintf("importing it %v; do slow work inside the tool's function", err), time.Now().Add(5*time.Minute)
	case err != nil: // it is tried again, since the cure may lie elsewhere
		return declaration{}, err
	case json.Unmarshal(reply.Schema, &now.Declared) != nil || now.Declared.Name == "":
		now.Problem = `the second argument of new Tool must be { type: "function", function: { name, description, parameters } }`
	}
	f.keep(t.Entry, now)
	return now.result()
}

func (i imported) result() (declaration, error) {
	if i.Problem != "" {
		return declaration{}, errors.New(i.Problem)
	}
	return i.Declared, nil
}

func (f Folder) cacheFile(entry string) string {
	return filepath.Join(f.Cache, fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(entry))))
}

func (f Folder) recall(entry string) (last imported) {
	if f.Cache == "" {
		stored, _ := imports.Load(entry)
		last, _ = stored.(imported)
	} else if data, err := os.ReadFile(f.cacheFile(entry)); err != nil || json.Unmarshal(data, &last) != nil {
		return imported{}
	}
	return last
}

func (f Folder) keep(entry string, now imported) {
	if f.Cache == "" {
		imports.Store(entry, now)
	} else if data, err := json.Marshal(now); err == nil && os.MkdirAll(f.Cache, 0o700) == nil {
		_ = atomicfile.Write(f.cacheFile(entry), data, 0o600) // or else it is imported again
	}
}

// stamp stands for a module's text and the files that it could import. Of the user's other
// tools, those are the ones that it names, so that an edit to one does not import them all.
func (f Folder) stamp(t tool) string {
	const mostFiles = 2000
	text, _ := readSmall(t.Entry, mostInstalledBytes) // the import then fails too
	sum, root, others, seen := sha256.New(), t.path, []string{}, 0
	sum.Write(text)
	if t.path == t.Entry {
		root = f.Path
		others, _ = f.files()
		others = slices.DeleteFunc(others, func(name string) bool {
			return name == filepath.Base(t.path) || strings.Contains(string(text), "./"+name)
		})
	}
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		foreign := strings.HasPrefix(entry.Name(), ".") || slices.Contains(others, name)
		if !foreign {
			if info, err := os.Stat(filepath.Join(root, name)); err == nil {
				sum.Write(fmt.Appendln(nil, name, info.Size(), info.ModTime().UnixNano()))
			}
		}
		if seen++; seen > mostFiles {
			return fs.SkipAll
		} else if entry.IsDir() && (foreign || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		return nil
	})
	return fmt.Sprintf("%x", sum.Sum(nil))
}
