package install

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"osagent/internal/release"
)

// User is whom a copy is installed for.
type User struct {
	Home   string
	Getenv func(string) string
}

// CurrentUser is the one who runs this program.
func CurrentUser() (User, error) {
	home, err := os.UserHomeDir()
	return User{Home: home, Getenv: os.Getenv}, err
}

// rootFor returns where a release belongs. An app that was dragged to Applications stays there.
func (u User) rootFor(source release.Copy) string {
	switch {
	case source.System == "windows":
		return filepath.Join(u.folder("LOCALAPPDATA", "AppData/Local"), "Programs", "OSagent")
	case !source.IsBundle():
		return filepath.Join(u.Home, ".local", "lib", "osagent")
	case filepath.Base(filepath.Dir(source.Root)) == "Applications":
		return source.Root
	}
	return filepath.Join(u.Home, "Applications", source.Folder())
}

// Install puts a release where it belongs, and registers it. It replaces either edition, and returns that one's version.
func (u User) Install(ctx context.Context, source release.Copy) (installed release.Copy, replaced string, err error) {
	old, _ := release.Read(u.rootFor(source)) // place reports a damaged one
	if installed, err = place(ctx, source, old.Root); err != nil {
		return installed, "", err
	} else if old.Edition == release.Desktop && installed.Edition == release.Core {
		_ = u.Unregister(old) // or else a menu entry stays that leads nowhere
	}
	return installed, old.Version, u.Register(installed)
}

// folder returns the one that a variable names, or else its usual place in the home.
func (u User) folder(variable, usual string) string {
	if named := u.Getenv(variable); filepath.IsAbs(named) {
		return named
	}
	return filepath.Join(u.Home, filepath.FromSlash(usual))
}

// withEntry returns a Windows PATH that has folder at its end or, if not wanted, nowhere.
func withEntry(list, folder string, wanted bool) string {
	var kept []string
	for entry := range strings.SplitSeq(list, ";") {
		if !strings.EqualFold(strings.TrimRight(strings.Trim(entry, `"`), `\`), folder) {
			kept = append(kept, entry)
		} else if wanted {
			return list
		}
	}
	if list = strings.Join(kept, ";"); !wanted {
		return list
	}
	return strings.TrimPrefix(strings.TrimSuffix(list, ";")+";"+folder, ";")
}

// ExecLine returns the line of a desktop entry that runs a command.
func ExecLine(words ...string) string {
	if strings.Contains(words[0], "%") { // desktops look the first word up before they expand %%
		words = append([]string{"/usr/bin/env"}, words...)
	}
	// An argument is quoted, and then the whole is escaped as any value is.
	quote := strings.NewReplacer(`"`, `\"`, "`", "\\`", `$`, `\$`, `\`, `\\`, `%`, `%%`)
	escape := strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = `"` + quote.Replace(word) + `"`
	}
	return "Exec=" + escape.Replace(strings.Join(quoted, " ")) + "\n"
}
