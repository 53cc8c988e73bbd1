package usertools

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"osagent/backend/internal/config"
	"osagent/backend/internal/textfile"
)

const (
	manifestName     = "manifest.json"
	mostManifestSize = 1 << 20
)

// declaration is what the model is told of a tool.
type declaration struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// manifest has an Entry for Node, which declares itself, or else a Command.
type manifest struct {
	declaration
	Version        string `json:"version"`
	Entry          string `json:"entry"`
	Command        words  `json:"command"`
	TimeoutSeconds int    `json:"timeoutSeconds"`
}

// words is a program with its arguments. One text is a program alone.
type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, (*[]string)(w)) == nil {
		return nil
	} else if json.Unmarshal(data, &one) != nil {
		return errors.New(`"command" must be a list of texts, such as ["python3", "tool.py"]`)
	}
	*w = words{one}
	return nil
}

func readSmall(path string, most int) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(most)+1))
	if len(data) > most {
		return nil, fmt.Errorf("it is larger than %d MB", most>>20)
	}
	return data, err
}

// readManifest returns a folder's, with full paths.
func readManifest(folder string) (m manifest, err error) {
	data, err := readSmall(filepath.Join(folder, manifestName), mostManifestSize)
	if errors.Is(err, fs.ErrNotExist) {
		return m, errors.New("the folder has no " + manifestName + "; add one, or start the folder's name with _")
	} else if err == nil {
		m, err = parseManifest(data)
	}
	if err == nil {
		err = m.locate(folder)
	}
	if err != nil {
		return m, fmt.Errorf("%s: %w", manifestName, err)
	}
	return m, nil
}

func parseManifest(data []byte) (m manifest, err error) {
	text, _, err := textfile.Decode(data)
	if err != nil {
		return m, err
	} else if strings.TrimSpace(text) == "" {
		return m, errors.New("it is empty")
	}
	if data, err = hujson.Standardize([]byte(text + "\n")); err != nil {
		return m, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	err = json.Unmarshal(data, &m)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field == "timeoutSeconds" {
		return m, errors.New(`"timeoutSeconds" must be a whole number, without quotes`)
	} else if ok {
		return m, fmt.Errorf("%q cannot be a JSON %s", cmp.Or(strings.TrimPrefix(mismatch.Field, "declaration."), "the manifest"), mismatch.Value)
	}
	switch {
	case err != nil:
		return m, err
	case (m.Entry == "") == (len(m.Command) == 0):
		return m, errors.New(`it needs either an "entry", such as "tool.mjs", or a "command", such as ["python3", "tool.py"]`)
	case m.Entry != "" && !filepath.IsLocal(m.Entry):
		return m, errors.New(`"entry" must name a file inside the tool's folder`)
	case m.TimeoutSeconds < 0 || m.TimeoutSeconds > config.MostToolSeconds:
		return m, fmt.Errorf(`"timeoutSeconds" must be from 1 to %d`, config.MostToolSeconds)
	}
	return m, nil
}

// locate gives a full path to each word that names one of the tool's own files, since a command
// runs in the workspace, where the model could put another of that name.
func (m *manifest) locate(folder string) error {
	isOwn := func(name string) bool {
		info, err := os.Stat(filepath.Join(folder, name))
		return err == nil && !info.IsDir() && !filepath.IsAbs(name)
	}
	switch {
	case m.Entry != "" && !isOwn(m.Entry):
		return fmt.Errorf("the entry %s is not in the tool's folder", m.Entry)
	case slices.Contains([]string{".mjs", ".js", ".cjs"}, strings.ToLower(filepath.Ext(m.Entry))):
		m.Entry = filepath.Join(folder, m.Entry)
		return nil
	case m.Entry != "":
		m.Entry, m.Command = "", words{m.Entry}
	}
	for i, word := range m.Command {
		if isOwn(word) || i == 0 && filepath.Base(word) != word && !filepath.IsAbs(word) {
			m.Command[i] = filepath.Join(folder, word)
		}
	}
	name := m.Command[0]
	switch _, err := exec.LookPath(name); {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%s is not executable; make it so, or put its interpreter first in \"command\"", filepath.Base(name))
	case len(m.Command) == 1 && strings.Contains(filepath.Base(name), " "):
		return fmt.Errorf(`there is no program %q; write a command with arguments as a list, such as ["python3", "tool.py"]`, name)
	}
	return fmt.Errorf("the program %q was not found; install it, or give its full path", name)
}
