// Package artifact keeps the files that the model hands to the user, as they were then, and previews them.
// It has the tools that share a file, and those that make a document and keep its revisions.
package artifact

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/filename"
	"osagent/backend/internal/ids"
	"osagent/backend/internal/sandbox"
	"osagent/backend/protocol"
	"osagent/internal/prose"
)

const (
	// ToolName is the tool that shares a file.
	ToolName = "share_artifact"
	// Hint tells the model of the tool, where the user has a window to see its cards in.
	Hint = "[To hand me a file that I asked for, call " + ToolName + "{path}.]"

	maxBytes = 512 << 20
)

// Shelf is the folder that holds one chat's artifacts, each in a folder named by its ID.
type Shelf string

// Path returns where an artifact's copy is.
func (s Shelf) Path(a protocol.Artifact) string { return filepath.Join(string(s), a.ID, a.Name) }

// Current returns the file to open or reveal: the original for as long as that has the same content, or else the copy.
func (s Shelf) Current(a protocol.Artifact) string {
	info, err := os.Lstat(a.Source)
	if err == nil && info.Mode().IsRegular() && info.Size() == a.Bytes {
		if sum := digest(a.Source); sum != nil && bytes.Equal(sum, digest(s.Path(a))) {
			return a.Source
		}
	}
	return s.Path(a)
}

// digest is nil for a file that cannot be read.
func digest(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return nil
	}
	return hash.Sum(nil)
}

type input struct {
	Path  string `json:"path"`
	Title string `json:"title,omitempty"`
}

// Tool returns share_artifact, which reads only what the model may.
func (s Shelf) Tool(disk sandbox.FS) agent.Tool {
	return agent.NewTool(agent.Definition[input]{
		Name:        ToolName,
		Description: "Hand the user a finished file, as a card in the chat.",
		Keywords:    "give send attach deliver download present preview result report chart",
		About:       agent.About{Group: "Files", Risk: agent.ReadOnly, Summary: "Hand you a file, as a card in the chat."},
		Exclusive:   true, // it follows the call that makes the file
		Effects: func(in input) agent.Effects {
			effects := agent.Effects{Risk: agent.ReadOnly}
			if path, _ := disk.Resolve(in.Path); path != "" {
				effects.Reads = []string{path}
			}
			return effects
		},
		Run: func(_ context.Context, in input, _ io.Writer) agent.Result {
			shared, err := s.add(disk, in)
			if err != nil {
				return agent.Fail(err.Error())
			}
			result := agent.OK("the user now has " + shared.Name)
			result.Display = agent.Display{Summary: prose.Size(shared.Bytes), Artifact: new(agent.Artifact(shared))}
			return result
		},
	})
}

func (s Shelf) add(disk sandbox.FS, in input) (shared protocol.Artifact, err error) {
	source, err := disk.Open(in.Path)
	if err != nil {
		return shared, err
	}
	defer source.Close()
	tooLarge := fmt.Errorf("%s is larger than %d MB; tell the user its path instead", in.Path, maxBytes>>20)
	if info, err := source.Stat(); err != nil {
		return shared, err
	} else if info.IsDir() {
		return shared, fmt.Errorf("%s is a folder; share one file, or an archive of it", in.Path)
	} else if info.Size() > maxBytes {
		return shared, tooLarge
	}
	shared = newArtifact(source.Name())
	shared.Title = fmt.Sprintf("%.200s", strings.Join(strings.Fields(in.Title), " "))
	if shared.Bytes, err = keep(s.Path(shared), io.LimitReader(source, maxBytes+1)); shared.Bytes > maxBytes {
		err = tooLarge
	}
	if err != nil {
		_ = os.RemoveAll(filepath.Dir(s.Path(shared)))
	}
	return shared, err
}

func newArtifact(source string) protocol.Artifact {
	return protocol.Artifact{ID: ids.New(), Name: filename.Safe(filepath.Base(source), "file"), Source: source}
}

func keep(path string, content io.Reader) (int64, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return 0, err
	}
	size, err := io.Copy(file, content)
	return size, errors.Join(err, file.Close())
}
