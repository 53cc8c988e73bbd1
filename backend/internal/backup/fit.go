package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/config"
	"osagent/backend/internal/database"
	"osagent/backend/internal/grants"
	"osagent/backend/internal/knowledge"
	"osagent/backend/internal/store"
	"osagent/backend/internal/undo"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// fitter makes an unpacked backup ready for use on this computer. The chats' logs stay as they are.
type fitter struct {
	mover
	staged datadir.Dir
	tally
}

// tally is what a fitter finds.
type tally struct {
	chats, automations, channels, undoRuns int
	// paused names what was running, and stranded the paths that mean nothing here.
	paused, stranded []string
}

func (f *fitter) fit(ctx context.Context, m manifest) error {
	for _, name := range []string{chatsName, historyName, indexName} {
		path := within(string(f.staged), name)
		info, err := os.Lstat(path)
		if err != nil && !slices.Contains(m.Databases, name) {
			continue
		} else if err != nil || info.Size() == 0 || info.IsDir() {
			return fmt.Errorf("%s is missing from it: %w", name, errDamaged)
		}
		if sound, err := database.Check(ctx, path); err != nil {
			return err
		} else if !sound {
			return fmt.Errorf("%s cannot be read from it: %w", name, errDamaged)
		}
	}
	if err := os.Mkdir(f.staged.Runtime(""), 0o700); err != nil {
		return err
	}
	for _, step := range []func() error{f.fitChats, f.fitUndo, f.fitKnowledge, f.fitConfig, f.fitShells, ctx.Err} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// place is move for a path that the user chose, and must hear of if it is dropped.
func (f *fitter) place(path string) (string, bool) {
	moved, fits := f.move(path)
	if !fits && !slices.Contains(f.stranded, path) {
		f.stranded = append(f.stranded, path)
	}
	return moved, fits
}

func (f *fitter) fitUndo() (err error) {
	f.undoRuns, err = undo.Import(f.staged.Undo(), f.move, f.adapt)
	return err
}

func (f *fitter) fitKnowledge() error {
	if !exists(knowledge.IndexPath(f.staged)) {
		return nil
	}
	return knowledge.Import(f.staged, f.move)
}

func (f *fitter) fitConfig() error {
	if !exists(f.staged.Config()) {
		return nil
	}
	data, err := config.Rewriter{Value: func(names []string, text string) (string, bool) {
		switch key := strings.ToLower(strings.Join(names, ".")); {
		case slices.Contains([]string{"sandbox.writablepaths", "knowledge.folders", "knowledge.embeddings.model", "browser.path"}, key):
			return f.place(text)
		case key == "update.location": // a folder was the other computer's
			return text, strings.Contains(text, "://")
		case strings.HasPrefix(key, "hooks") || strings.HasPrefix(key, "privacy"): // commands and words, which are no paths
			return text, true
		}
		return f.moved(text), true
	}}.Apply(f.staged)
	if err != nil {
		return fmt.Errorf("%s cannot be read from it: %w", configName, errDamaged)
	}
	return os.WriteFile(f.staged.Config(), data, 0o600)
}

// fitShells moves the folder that each chat's shell was last in.
func (f *fitter) fitShells() (err error) {
	chats, _ := os.ReadDir(f.staged.Session("")) // there may be none
	for _, chat := range chats {
		path := filepath.Join(f.staged.Session(chat.Name()), ".folder")
		if folder, missing := os.ReadFile(path); missing != nil {
			continue
		} else if moved, fits := f.move(string(folder)); fits {
			err = errors.Join(err, os.WriteFile(path, []byte(moved), 0o600))
		} else {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

func (f *fitter) fitChats() error {
	chats, err := store.Open(f.staged)
	if err != nil {
		return err
	}
	err = chats.DB().Transaction(func(tx *gorm.DB) error {
		return errors.Join(
			f.pause(tx), f.fitGrants(tx),
			database.Rewrite(tx, "chats", "workspace", "workspace != ''", f.workspace),
			database.Rewrite(tx, "automations", "plan", "true", inJSON(f.fitPlan)),
			database.Rewrite(tx, "drafts", "data", "true", inJSON(f.fitMessage)),
			database.Rewrite(tx, "queued_messages", "data", "true", inJSON(f.fitMessage)),
			tx.Raw("SELECT count(*) FROM chats").Scan(&f.chats).Error,
			tx.Raw("SELECT count(*) FROM automations").Scan(&f.automations).Error,
			tx.Raw("SELECT count(*) FROM channels").Scan(&f.channels).Error,
		)
	})
	return errors.Join(err, chats.Close())
}

// pause stops all that would start by itself, since the other computer may still be doing it.
// A watcher takes the files that it finds as seen when it is resumed.
func (f *fitter) pause(tx *gorm.DB) error {
	return errors.Join(
		tx.Raw("SELECT kind || ' ' || name FROM automations WHERE NOT paused UNION ALL SELECT 'channel ' || name FROM channels WHERE NOT paused").Scan(&f.paused).Error,
		tx.Exec("UPDATE automation_runs SET state = iif(begun, ?, ?), ended_ms = ?, event = '', note = 'It was open when the backup was made.' WHERE state IN ?",
			protocol.Interrupted, protocol.RunSkipped, time.Now().UnixMilli(), []protocol.AutomationState{protocol.RunQueued, protocol.RunWorking}).Error,
		tx.Exec("UPDATE channels SET paused = true, state = ?, problem = ''", protocol.ChannelOff).Error,
		tx.Exec(`UPDATE automations SET paused = true, problem = ''; DELETE FROM watched_folders;
			UPDATE channel_inbox SET stage = 'done', body = '' WHERE stage != 'done'; DELETE FROM channel_outbox`).Error,
	)
}

// workspace gives a scratch folder in place of one that cannot be here.
func (f *fitter) workspace(path string) string {
	if moved, fits := f.place(path); fits {
		return moved
	}
	return ""
}

// permission leaves a command's text alone, since the user allowed those very words.
func (f *fitter) permission(p protocol.Permission) (_ protocol.Permission, fits bool) {
	if p.Folder, fits = f.place(p.Folder); fits && grants.IsPath(p.Kind) {
		p.Subject, fits = f.place(p.Subject)
	}
	return p, fits
}

func (f *fitter) fitGrants(tx *gorm.DB) error {
	var all []struct {
		ID int
		protocol.Permission
	}
	err := tx.Raw("SELECT id, kind, subject, folder FROM grants").Scan(&all).Error
	for _, grant := range all {
		if p, fits := f.permission(grant.Permission); fits {
			err = errors.Join(err, tx.Exec("UPDATE grants SET subject = ?, folder = ? WHERE id = ?", p.Subject, p.Folder, grant.ID).Error)
		} else {
			err = errors.Join(err, tx.Exec("DELETE FROM grants WHERE id = ?", grant.ID).Error)
		}
	}
	return err
}

func (f *fitter) fitPlan(plan *protocol.AutomationPlan) {
	if plan.Workspace = f.workspace(plan.Workspace); plan.Watch != nil {
		plan.Watch.Folder, _ = f.place(plan.Watch.Folder)
	}
	var kept []protocol.Permission
	for _, grant := range plan.Grants {
		if moved, fits := f.permission(grant); fits {
			kept = append(kept, moved)
		}
	}
	plan.Grants = kept
}

func (f *fitter) fitMessage(message *protocol.Message) {
	for i, path := range message.Attachments {
		message.Attachments[i] = f.moved(path)
	}
}

// inJSON changes a value that is stored as JSON. One that cannot be read is left to its owner to report.
func inJSON[Value any](change func(*Value)) func(string) string {
	return func(text string) string {
		var value Value
		if json.Unmarshal([]byte(text), &value) != nil {
			return text
		}
		change(&value)
		data, _ := json.Marshal(value) // it came from JSON
		return string(data)
	}
}
