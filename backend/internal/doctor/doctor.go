// Package doctor checks all that OSagent depends on, and says in plain words how to mend it.
// It changes no setting, starts no model or MCP server, and sends nothing off the machine.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"osagent/backend/internal/config"
	"osagent/backend/internal/hardware"
	"osagent/backend/internal/llama"
	"osagent/backend/internal/provider"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/secrets"
	"osagent/backend/internal/websearch"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/prose"
)

const patience = 5 * time.Second

// Patient is the installation to examine.
type Patient struct {
	Dir       datadir.Dir
	Databases []string
	// BuiltInTools returns their names.
	BuiltInTools func() []string
	// Settings are the defaults if there is a SettingsProblem.
	Settings        config.Config
	SettingsProblem error
	Desktop
}

// Desktop is what only a front door can find out.
type Desktop struct {
	// ServiceURL is "" if no service is running.
	ServiceURL string
	// HotkeyProblem is nil where there is no display.
	HotkeyProblem func() string
}

type test struct {
	name     string
	optional bool
	// run returns what it found and, unless that is fine, what to do.
	run func(context.Context) (detail, fix string)
}

// Examine runs every check at once. One that takes too long is reported as such.
func (p Patient) Examine(ctx context.Context) protocol.Diagnostics {
	tests := []test{
		{"Settings", false, p.settings}, {"Data folder", false, p.dataFolder}, {"Databases", false, p.databases},
		{"Sandbox", false, p.sandbox}, {"Model", false, p.model},
		{"llama-server", !p.Settings.Model.Managed(), p.server}, {"Keyring", true, p.keyring},
		{"Hotkey", p.HotkeyProblem == nil, p.hotkey}, {"Gateway port", true, p.gatewayPort}, {"Model port", !p.Settings.Model.Managed(), p.modelPort},
	}
	if p.Settings.Search.Provider != config.NoSearch {
		tests = append(tests, test{"Web search", false, p.search})
	}
	tests = append(tests, p.extensions()...)
	for _, wanted := range programs(runtime.GOOS, os.Getenv) {
		tests = append(tests, test{wanted.name, true, wanted.check})
	}
	return protocol.Diagnostics{Checks: runAll(ctx, tests, patience)}
}

func runAll(ctx context.Context, tests []test, patience time.Duration) []protocol.Check {
	// A check that minds its context gets to say what it knows by then.
	ctx, cancel := context.WithTimeout(ctx, patience*4/5)
	defer cancel()
	checks := make([]protocol.Check, len(tests))
	type finding struct {
		at          int
		detail, fix string
	}
	findings := make(chan finding, len(tests))
	for i, t := range tests {
		checks[i] = protocol.Check{Name: t.name, Optional: t.optional, Detail: "The check did not finish in time.", Fix: "Try again when the computer is less busy."}
		go func() {
			detail, fix := t.run(ctx)
			findings <- finding{i, detail, fix}
		}()
	}
	late := time.After(patience)
	for range tests {
		select {
		case found := <-findings:
			check := &checks[found.at]
			check.OK, check.Detail, check.Fix = found.fix == "", found.detail, found.fix
		case <-late:
			return checks
		}
	}
	return checks
}

// sentence words one of our errors, which start with a path or an ASCII word, as a sentence.
func sentence(text string) string {
	return strings.ToUpper(text[:1]) + strings.TrimSuffix(text[1:], ".") + "."
}

func (p Patient) settings(context.Context) (detail, fix string) {
	if p.SettingsProblem != nil {
		return sentence(p.SettingsProblem.Error()), "Mend the file in a text editor, or move it away to start from the defaults."
	}
	if _, err := os.Stat(p.Dir.Config()); err != nil {
		return "The defaults apply. Changes will be saved in " + p.Dir.Config(), ""
	}
	return p.Dir.Config(), ""
}

func (p Patient) dataFolder(context.Context) (detail, fix string) {
	if err := cmp.Or(datadir.Probe(string(p.Dir)), datadir.Probe(p.Dir.Runtime(""))); err != nil {
		return fmt.Sprintf("%s cannot be written to.", p.Dir), sentence(err.Error())
	}
	free, err := hardware.FreeDisk(string(p.Dir))
	if err != nil {
		return string(p.Dir), ""
	}
	if free < int64(p.Settings.Undo.MinFreeMB)<<20 {
		fix = "Free some space on that disk. Until then, undo cannot keep copies of your files."
	}
	return fmt.Sprintf("%s, with %s free", p.Dir, prose.Size(free)), fix
}

func (p Patient) sandbox(context.Context) (detail, fix string) {
	switch support := sandbox.Probe(!p.Settings.Sandbox.Enabled); {
	case !p.Settings.Sandbox.Enabled:
		return "It is turned off, so commands run with all your rights.", "Turn it on in the settings, under Safety, or run `osagent config set sandbox.enabled true`."
	case support.Kind == sandbox.None:
		return "There is none, so commands run with all your rights.", sentence(support.Problem)
	default:
		return strings.TrimSpace(fmt.Sprintf("Commands are confined (%s). %s", support.Kind, support.Limits)), ""
	}
}

func (p Patient) model(context.Context) (detail, fix string) {
	const choose = "Choose one in the settings, under Models or Providers, or run `osagent --config`."
	switch chosen, err := provider.Resolve(p.Dir, p.Settings); {
	case p.SettingsProblem != nil:
		return "It is not known, since the settings cannot be read.", "Mend the settings first."
	case err != nil:
		return sentence(err.Error()), choose
	case chosen.RemoteHost != "":
		return fmt.Sprintf("%s, at %s. Your messages leave this computer.", chosen.Name, chosen.RemoteHost), ""
	default:
		return chosen.Name + ", on this computer", ""
	}
}

func (p Patient) server(context.Context) (detail, fix string) {
	path, err := llama.FindServer(p.Dir)
	if err != nil {
		return "Not found. It runs the models that you download.", "It comes with your first download. Or run `osagent models install-server`."
	}
	return path, ""
}

func (p Patient) keyring(ctx context.Context) (detail, fix string) {
	err := secrets.Probe(ctx)
	if err == nil {
		return "API keys are kept in the system’s keyring.", ""
	}
	fix = "To keep them in a keyring, install GNOME Keyring or KWallet and sign in to your desktop again."
	if os.Getenv("OSAGENT_KEYRING") == "off" {
		fix = "To keep them in the keyring, unset OSAGENT_KEYRING."
	}
	return fmt.Sprintf("API keys are kept in a file that only you can read, because %v.", err), fix
}

func (p Patient) hotkey(context.Context) (detail, fix string) {
	if p.HotkeyProblem == nil {
		return "There is no display, so there is no hotkey. The terminal needs neither.", "To check it, run this on your desktop."
	}
	if problem := p.HotkeyProblem(); problem != "" {
		return sentence(problem), "Choose other keys in the settings, under General, or with `osagent config set hotkey KEYS`. Or bind a shortcut of your system to `osagent toggle`."
	}
	return p.Settings.Hotkey, ""
}

func (p Patient) search(context.Context) (detail, fix string) {
	if problem := (websearch.Providers{Dir: p.Dir}).Problem(p.Settings.Search); problem != "" {
		return "It is turned on, and cannot work.", sentence(problem)
	}
	return p.Settings.Search.Provider, ""
}
