package desktop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/pinned"
	"osagent/backend/internal/report"
)

const maxTargetBytes = 8000

type openInput struct {
	Target string `json:"target" jsonschema:"path, URL or app name"`
	plan   *pinned.Plan[target]
}

func (in *openInput) UnmarshalJSON(data []byte) error {
	type fields openInput
	in.plan = new(pinned.Plan[target])
	return json.Unmarshal(data, (*fields)(in))
}

type targetKind int

const (
	webAddress targetKind = iota
	document
	folder
	application
)

// target is something that may be opened.
type target struct {
	kind targetKind
	// operand is what the system is given. It is a full path, a URL or an app's
	// identifier, and so never starts like an option.
	operand string
	// name is for people, and action follows "This would".
	name, action string
	reads, hosts []string
}

func openTool(files FS, budget int) agent.Tool {
	planned := func(in openInput) (target, error) {
		return in.plan.Get(func() (target, error) { return findTarget(files, in.Target) })
	}
	return agent.NewTool(agent.Definition[openInput]{
		Name:        "open",
		Description: "Open a file, folder, app or URL on the user's screen.",
		Keywords:    "launch start run show view reveal play browser website web page link application program document finder explorer email compose",
		About:       agent.About{Group: "This computer", Risk: agent.Disruptive, Summary: "Open a file, folder, app or web page on your screen.", Obstacle: missingDisplay},
		Exclusive:   true,
		Effects: func(in openInput) agent.Effects {
			chosen, err := planned(in)
			if err != nil { // Run only reports it
				return agent.Effects{Risk: agent.ReadOnly}
			}
			return agent.Effects{Risk: agent.Disruptive, Action: chosen.action, Reads: chosen.reads, Hosts: chosen.hosts}
		},
		Run: func(ctx context.Context, in openInput, _ io.Writer) agent.Result {
			chosen, err := planned(in)
			if err == nil {
				err = show(ctx, chosen)
			}
			if err != nil {
				return agent.Fail("Nothing was opened: " + err.Error())
			}
			return report.List{Summary: "asked the system to open " + report.Clip(chosen.name, 300)}.Result(budget)
		},
	})
}

// findTarget reads a name as an address, or else a path, or else an installed app.
func findTarget(files FS, name string) (target, error) {
	if name = strings.TrimSpace(name); name == "" || len(name) > maxTargetBytes {
		return target{}, fmt.Errorf("target must hold 1 to %d bytes", maxTargetBytes)
	}
	switch scheme := schemeOf(name); scheme {
	case "":
	case "file":
		path, err := pathInURL(runtime.GOOS, name)
		if err != nil {
			return target{}, err
		}
		return fileTarget(files, path)
	default:
		if chosen, err := fileTarget(files, name); err == nil && !strings.Contains(name, "/") { // "notes: May.txt"
			return chosen, nil
		}
		return addressTarget(name)
	}
	chosen, err := fileTarget(files, name)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return chosen, err
	case strings.HasPrefix(name, "www."):
		return addressTarget("https://" + name)
	case strings.ContainsAny(name, `/\`):
		return target{}, fmt.Errorf("%w; a web address must start with https://", err)
	}
	found, err := chooseApp(installedApps(files), name)
	return target{kind: application, operand: found.operand, name: found.name, action: "start the app " + report.Name(found.name)}, err
}

func fileTarget(files FS, name string) (target, error) {
	path, err := files.Resolve(name)
	if err != nil {
		return target{}, err
	}
	file, err := files.Open(path)
	if err != nil {
		return target{}, err
	}
	defer file.Close()
	chosen := target{kind: document, operand: file.Name(), name: report.Name(path), reads: []string{path}}
	info, err := file.Stat()
	if err != nil {
		return target{}, err
	}
	if info.IsDir() {
		chosen.kind, chosen.action = folder, "show the folder "+chosen.name
		return chosen, vetFolder(runtime.GOOS, chosen.operand, os.DirFS(chosen.operand))
	}
	start := make([]byte, 4096)
	n, _ := io.ReadFull(file, start)
	chosen.action = "open " + chosen.name + " in its usual app"
	return chosen, vetFile(runtime.GOOS, chosen.operand, info.Mode(), start[:n])
}

// openHelpers returns the programs that open a target on Linux or macOS.
func openHelpers(system string, chosen target) []helper {
	switch {
	case system == "darwin" && chosen.kind == application:
		return []helper{{[]string{"/usr/bin/open", "-a", chosen.operand}, "macOS's open"}}
	case system == "darwin":
		return []helper{{[]string{"/usr/bin/open", chosen.operand}, "macOS's open"}}
	case chosen.kind == application:
		return []helper{{[]string{"gio", "launch", chosen.operand}, "GLib's gio (libglib2.0-bin)"}}
	}
	return []helper{{[]string{"xdg-open", chosen.operand}, "xdg-utils"}, {[]string{"gio", "open", chosen.operand}, "GLib's gio (libglib2.0-bin)"}}
}
