package backup

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osagent/backend/internal/config"
	"osagent/backend/internal/llama"
	"osagent/backend/internal/secrets"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/prose"
)

// contents words what a staged backup holds.
func (f *fitter) contents() string {
	var parts []string
	count := func(n int, noun string) {
		if n > 0 {
			parts = append(parts, prose.Count(n, noun))
		}
	}
	files := func(folder string, counts func(name string) bool) (n int) {
		entries, _ := os.ReadDir(within(string(f.staged), folder)) // there may be none
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") && counts(folder+"/"+entry.Name()) {
				n++
			}
		}
		return n
	}
	all := func(string) bool { return true }
	parts = append(parts, prose.Count(f.chats, "chat"))
	count(files("memory", all), "memory file")
	count(files("skills", all), "skill")
	count(files("agents", isAgent), "agent")
	count(f.automations, "automation")
	count(f.channels, "channel")
	if f.undoRuns > 0 {
		parts = append(parts, "the undo history of "+prose.Count(f.undoRuns, "run"))
	}
	if exists(f.staged.Config()) {
		parts = append(parts, "your settings")
	}
	return strings.Join(parts, ", ")
}

// steps words what the user has to do once a backup is restored into dir.
func (f *fitter) steps(dir datadir.Dir, m manifest, u *unpacker) (steps []string) {
	list := func(opening string, items []string) {
		if len(items) > 0 {
			steps = append(steps, opening+": "+strings.Join(items, "; ")+".")
		}
	}
	var keys []string
	for _, key := range m.Keys {
		if (secrets.Store{Dir: dir}).Where(key.Saved) == secrets.Nowhere && !slices.Contains(keys, key.Title) {
			keys = append(keys, key.Title)
		}
	}
	list("Enter or make these keys again", keys)
	present := llama.ModelFiles(dir)
	models := slices.DeleteFunc(slices.Clone(m.Models), func(name string) bool { return slices.Contains(present, name) })
	settings, err := config.Load(f.staged)
	if err != nil {
		steps = append(steps, "Mend config.json, which has a setting that cannot be used; `osagent doctor` names it.")
	}
	for _, file := range []string{settings.Model.Name, settings.Knowledge.Embeddings.Model} {
		if filepath.IsAbs(file) && !exists(file) && !slices.Contains(models, filepath.Base(file)) {
			models = append(models, filepath.Base(file))
		}
	}
	list("Download the models that you still want", models)
	list("Resume these once the other computer no longer runs them", f.paused)
	list("Choose other folders for these, which this system cannot have", f.stranded)
	if f.from.Home != f.to.Home && slices.ContainsFunc(settings.Hooks.Entries, func(hook config.HookEntry) bool {
		return strings.Contains(strings.ReplaceAll(string(hook.Written), `\\`, `\`), f.from.Home)
	}) {
		steps = append(steps, "Change the hooks whose commands name "+f.from.Home+".")
	}
	list("These could not be made here, and are still in the backup", u.skipped.list())
	if lacking := m.Files - u.files; lacking > 0 {
		steps = append(steps, "The backup lacks "+prose.Count(lacking, "file")+" that it was made with; restore the original if you have it.")
	}
	return steps
}

// Report words a restore that is done.
func Report(restored protocol.StagedBackup) string {
	lines := []string{fmt.Sprintf("Restored the backup of %s: %s.", restored.Time.Local().Format(time.DateOnly), restored.Contents)}
	if restored.Aside != "" {
		lines = append(lines, "What was here before is in "+restored.Aside+"; delete that once you are sure.")
	}
	return strings.Join(append(lines, restored.Steps...), "\n")
}
