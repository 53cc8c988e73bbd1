// Package eval measures how well a model does everyday tasks. Each runs through the
// real engine in a temporary workspace, and is graded by code on what is there afterwards.
package eval

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"osagent/assets"
	"osagent/backend/internal/textfile"
)

// Task is one thing to ask for, and how to tell that it was done.
type Task struct {
	Name string `yaml:"name"`
	// Aside keeps a task out of the set that prompts and repairs may be tuned on.
	Aside  bool   `yaml:"aside"`
	Prompt string `yaml:"prompt"`
	// Then lists more messages, each sent when the last has been answered.
	Then []string `yaml:"then"`
	// Files is the workspace at the start. Binary has its other files, in base64.
	Files  map[string]string `yaml:"files"`
	Binary map[string]string `yaml:"binary"`
	// Requires lists programs without which the task is skipped.
	Requires []string `yaml:"requires"`
	Checks   []Check  `yaml:"checks"`
	// Solution is for showing that the checks can be met. No model sees it.
	Solution *Solution `yaml:"solution"`
}

// Solution is one right way to do a task.
type Solution struct {
	Run    string   `yaml:"run"`
	Answer string   `yaml:"answer"`
	Tools  []string `yaml:"tools"`
}

const (
	maxFileBytes = 16 << 20
	maxTasks     = 10_000
)

// BuiltIn returns the tasks that come with OSagent.
func BuiltIn() ([]Task, error) {
	folder, err := fs.Sub(assets.Eval, "eval")
	if err != nil {
		return nil, err
	}
	return load(folder)
}

// Load reads the .yaml and .yml files in a folder. One file can hold several tasks, parted by "---".
func Load(folder string) ([]Task, error) {
	tasks, err := load(os.DirFS(folder))
	if err != nil {
		return nil, fmt.Errorf("cannot read the tasks in %s: %w", folder, err)
	}
	return tasks, nil
}

func load(folder fs.FS) ([]Task, error) {
	entries, err := fs.ReadDir(folder, ".")
	if detailed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, detailed.Err
	}
	var tasks []Task
	for _, entry := range entries {
		name := entry.Name()
		if extension := strings.ToLower(path.Ext(name)); entry.IsDir() || name[0] == '.' || extension != ".yaml" && extension != ".yml" {
			continue
		}
		inFile, err := loadFile(folder, name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, task := range inFile {
			if slices.ContainsFunc(tasks, func(other Task) bool { return other.Name == task.Name }) {
				return nil, fmt.Errorf("%s: there is another task named %q; give each its own name", name, task.Name)
			}
			if tasks = append(tasks, task); len(tasks) > maxTasks {
				return nil, fmt.Errorf("there are more than %d; split them between folders", maxTasks)
			}
		}
	}
	if len(tasks) == 0 {
		return nil, errors.New("it has no .yaml file with a task")
	}
	return tasks, nil
}

func loadFile(folder fs.FS, name string) ([]Task, error) {
	if info, err := fs.Stat(folder, name); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("it is larger than %d MB", maxFileBytes>>20)
	}
	data, err := fs.ReadFile(folder, name)
	if err != nil {
		return nil, err
	}
	text, format, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	decoder := yaml.NewDecoder(strings.NewReader(format.Unix(text)))
	decoder.KnownFields(true)
	var tasks []Task
	for {
		var task *Task
		if err := decoder.Decode(&task); errors.Is(err, io.EOF) {
			return tasks, nil
		} else if err != nil {
			return nil, errors.New(strings.NewReplacer("yaml: ", "", " in type eval.Task", "", " in type eval.Check", "", " in type eval.Solution", "").Replace(err.Error()))
		} else if task == nil {
			continue
		}
		if task.Name == "" {
			task.Name = strings.TrimSuffix(name, path.Ext(name))
		}
		if err := task.validate(); err != nil {
			return nil, fmt.Errorf("the task %s: %w", task.Name, err)
		}
		tasks = append(tasks, *task)
	}
}

func (t Task) validate() error {
	if strings.TrimSpace(t.Prompt) == "" || len(t.Checks) == 0 {
		return errors.New("it needs a prompt and at least one check")
	}
	files, err := t.contents()
	for i, check := range t.Checks {
		if err == nil {
			if err = check.validate(files); err != nil {
				err = fmt.Errorf("check %d: %w", i+1, err)
			}
		}
	}
	return err
}

func checkName(name string) error {
	if !filepath.IsLocal(name) || path.Clean(name) != name {
		return fmt.Errorf("%q must be a plain path inside the workspace, such as notes/a.txt", name)
	}
	return nil
}

// contents returns the workspace at the start.
func (t Task) contents() (map[string]string, error) {
	files := map[string]string{}
	for name, text := range t.Files {
		files[name] = text
	}
	for name, encoded := range t.Binary {
		data, err := base64.StdEncoding.DecodeString(regexp.MustCompile(`\s`).ReplaceAllString(encoded, ""))
		if err != nil {
			return nil, fmt.Errorf("the binary file %s is not base64", name)
		}
		files[name] = string(data)
	}
	for name := range files {
		if err := checkName(name); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (t Task) layOut(workspace string) error {
	files, err := t.contents()
	err = errors.Join(err, os.MkdirAll(workspace, 0o755))
	for name, content := range files {
		file := filepath.Join(workspace, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644))
	}
	return err
}

// lacking returns a program that the task requires and this machine does not have, or "".
func (t Task) lacking() string {
	for _, program := range t.Requires {
		if _, err := exec.LookPath(program); err != nil {
			return program
		}
	}
	return ""
}
