package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"osagent/internal/release"
)

// component is someone else's work that a release holds.
type component struct {
	name string
	// folders are searched for its licences.
	folders []string
	// declared is the licence that an npm package names, for one that comes without the text.
	declared string
}

// thirdPartyNotices returns the licence of all that is linked or bundled into an edition.
func thirdPartyNotices(m release.Manifest) (string, error) {
	linked, goErr := goComponents(m)
	bundled, npmErr := npmComponents()
	if err := errors.Join(goErr, npmErr); err != nil {
		return "", err
	}
	// go-pdfium embeds PDFium, and comes without the licences of that and of its own parts.
	return wordNotices(slices.Concat(linked, bundled, []component{{name: "PDFium", folders: []string{packagingFolder + "/pdfium"}}}))
}

// wordNotices gives each text once, under the names of all that share it.
func wordNotices(components []component) (string, error) {
	var texts []string
	holders := map[string][]string{}
	for _, c := range components {
		licences, err := c.licences()
		if err != nil {
			return "", err
		}
		for _, licence := range licences {
			if holders[licence.text] == nil {
				texts = append(texts, licence.text)
			}
			holders[licence.text] = append(holders[licence.text], c.name+licence.part)
		}
	}
	notices, rule := []string{"OSagent includes the following works of others, each under its own licence."}, strings.Repeat("=", 78)
	for _, text := range texts {
		notices = append(notices, rule+"\n"+strings.Join(slices.Compact(holders[text]), "\n")+"\n"+rule, text)
	}
	return strings.Join(notices, "\n\n") + "\n", nil
}

// licence is for a part of a component, as its file's name gives it, or for the whole.
type licence struct{ part, text string }

func (c component) licences() (found []licence, err error) {
	for _, folder := range c.folders {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := strings.ToLower(entry.Name())
			isNotice := slices.ContainsFunc([]string{"licen", "copying", "notice", "unlicense"}, func(word string) bool { return strings.Contains(name, word) })
			if !isNotice || entry.IsDir() || slices.Contains([]string{".go", ".js", ".mjs", ".ts", ".map"}, filepath.Ext(name)) {
				continue
			}
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			next := licence{text: strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n"))}
			if stem := strings.TrimSuffix(name, filepath.Ext(name)); stem != "license" && stem != "licence" {
				next.part = " (" + entry.Name() + ")"
			}
			found = append(found, next)
		}
	}
	if len(found) == 0 && c.declared == "" {
		return nil, fmt.Errorf("%s has no licence file, so it cannot be shipped", c.name)
	} else if len(found) == 0 {
		return []licence{{text: "Its makers name the licence " + c.declared + ", and ship no text of it."}}, nil
	}
	return found, nil
}

// goComponents returns Go itself and each linked module, with the folders from its packages up to its root.
func goComponents(m release.Manifest) ([]component, error) {
	arguments := []string{"list", "-deps", "-tags", windowTags, "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}", "./app/osagent"}
	if m.Edition == release.Desktop {
		arguments = append(arguments, ".")
	}
	list := exec.Command("go", arguments...)
	list.Env, list.Stderr = append(list.Environ(), "GOOS="+m.System, "CGO_ENABLED=1"), os.Stderr
	output, listErr := list.Output()
	goRoot, rootErr := exec.Command("go", "env", "GOROOT").Output()
	if err := errors.Join(listErr, rootErr); err != nil {
		return nil, fmt.Errorf("listing the linked modules: %w", err)
	}
	folders := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		for folder := fields[2]; len(folder) >= len(fields[1]); folder = filepath.Dir(folder) {
			folders[fields[0]] = append(folders[fields[0]], folder)
		}
	}
	// Some distributions keep its licence elsewhere. The golang.org/x modules have the same text.
	root := strings.TrimSpace(string(goRoot))
	components := []component{{name: "Go", folders: []string{root}, declared: "BSD-3-Clause"}}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		components = append(components, component{name: name, folders: slices.Compact(slices.Sorted(slices.Values(folders[name])))})
	}
	return components, nil
}

// npmComponents returns the front end's packages, but for those that only build or test it.
func npmComponents() (components []component, err error) {
	var lock struct {
		Packages map[string]struct {
			Version, License           string
			Dev, DevOptional, Optional bool
		}
	}
	data, err := os.ReadFile("frontend/package-lock.json")
	if err == nil {
		err = json.Unmarshal(data, &lock)
	}
	for _, path := range slices.Sorted(maps.Keys(lock.Packages)) {
		const modules = "node_modules/"
		if p := lock.Packages[path]; path != "" && !p.Dev && !p.DevOptional && !p.Optional {
			name := path[strings.LastIndex(path, modules)+len(modules):]
			components = append(components, component{name + " " + p.Version, []string{filepath.Join("frontend", path)}, p.License})
		}
	}
	return components, err
}
