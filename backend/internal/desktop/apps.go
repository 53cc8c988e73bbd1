package desktop

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"osagent/backend/internal/report"
)

// app is an installed application. Commands on PATH are not: "open reboot" must not work.
type app struct {
	name string
	// aliases are its other names, such as "Web Browser".
	aliases []string
	operand string
}

// words folds a name to lower-case words, with a space before and after each.
func words(name string) string {
	name = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".exe"), ".app")
	return " " + strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
}

// chooseApp prefers the name itself, then an alias, then some words of either.
func chooseApp(apps []app, name string) (app, error) {
	wanted := words(name)
	same := func(other string) bool { return words(other) == wanted }
	holds := func(other string) bool { return strings.Contains(words(other), wanted) }
	for _, fits := range []func(app) bool{
		func(a app) bool { return same(a.name) },
		func(a app) bool { return slices.ContainsFunc(a.aliases, same) },
		func(a app) bool { return holds(a.name) || slices.ContainsFunc(a.aliases, holds) },
	} {
		var names []string
		for _, a := range apps {
			if strings.TrimSpace(wanted) != "" && fits(a) && !slices.Contains(names, a.name) {
				names = append(names, a.name)
			}
		}
		if len(names) == 1 {
			return apps[slices.IndexFunc(apps, fits)], nil
		} else if len(names) > 1 {
			return app{}, fmt.Errorf("several apps match: %s; give one by its full name", report.Few(names))
		}
	}
	return app{}, fmt.Errorf("there is no file, folder or installed app called %.100q; a web address must start with https://", name)
}

// trustedFolders drops those that the model could have put an app in.
func trustedFolders(files FS, folders []string) []string {
	return slices.DeleteFunc(folders, func(folder string) bool {
		_, refused := files.CheckWrite(folder)
		return !filepath.IsAbs(folder) || refused == nil
	})
}

func entryFolders(getenv func(string) string) []string {
	roots := []string{cmp.Or(getenv("XDG_DATA_HOME"), getenv("HOME")+"/.local/share")}
	roots = append(roots, strings.Split(cmp.Or(getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share"), ":")...)
	for i := range roots {
		roots[i] = path.Join(roots[i], "applications")
	}
	return roots
}

// desktopEntries reads Linux's launchers. One in an earlier folder hides its namesakes.
func desktopEntries(folders []string) []app {
	var apps []app
	seen := map[string]bool{}
	for _, folder := range folders {
		entries := os.DirFS(folder)
		_ = fs.WalkDir(entries, ".", func(name string, _ fs.DirEntry, _ error) error {
			if id, isEntry := strings.CutSuffix(name, ".desktop"); isEntry && !seen[id] {
				seen[id] = true
				data, _ := fs.ReadFile(entries, name)
				if found, shown := parseEntry(string(data)); shown {
					found.aliases, found.operand = append(found.aliases, id), filepath.Join(folder, name)
					apps = append(apps, found)
				}
			}
			return nil
		})
	}
	return apps
}

func parseEntry(text string) (found app, shown bool) {
	inEntry, hidden := false, false
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		switch {
		case strings.HasPrefix(key, "["):
			inEntry = key == "[Desktop Entry]"
		case !inEntry:
		case key == "Name":
			found.name = value
		case key == "GenericName" || strings.HasPrefix(key, "Name["):
			found.aliases = append(found.aliases, value)
		case key == "Type":
			shown = value == "Application"
		case key == "Hidden" || key == "NoDisplay":
			hidden = hidden || value == "true"
		}
	}
	return found, shown && !hidden && found.name != ""
}

// appBundles lists macOS's apps in these folders, and one folder down.
func appBundles(folders []string) []app {
	var apps []app
	for _, folder := range folders {
		for _, pattern := range []string{"*.app", "*/*.app"} {
			names, _ := fs.Glob(os.DirFS(folder), pattern)
			for _, name := range names {
				apps = append(apps, app{name: strings.TrimSuffix(path.Base(name), ".app"), operand: filepath.Join(folder, name)})
			}
		}
	}
	return apps
}

// startAppsScript lists Windows's Start menu as Base64, which no console code page can damage.
const startAppsScript = `[Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes((ConvertTo-Json -Compress @(Get-StartApps))))`

func parseStartApps(output string) []app {
	var entries []struct{ Name, AppID string }
	data, err := base64.StdEncoding.DecodeString(strings.TrimSpace(output))
	if err != nil || json.Unmarshal(data, &entries) != nil {
		return nil
	}
	var apps []app
	for _, entry := range entries {
		if !strings.Contains(words(entry.Name), " uninstall ") {
			apps = append(apps, app{name: entry.Name, operand: `shell:AppsFolder\` + entry.AppID})
		}
	}
	return apps
}
