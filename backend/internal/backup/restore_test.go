package backup

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osagent/backend/internal/config"
	"osagent/backend/internal/database"
	"osagent/internal/testenv"
)

func TestOnlyAWholeBackupIsRestored(t *testing.T) {
	old := newMachine(t)
	old.write("memory/USER.md", "Drinks tea")
	files := unzip(t, old.backUp("").Path)
	with := func(name, text string) string {
		changed := maps.Clone(files)
		if changed[name] = text; text == "" {
			delete(changed, name)
		}
		return zipped(t, changed)
	}
	whole, chats := zipped(t, files), files["data/"+chatsName]
	m := newMachine(t)
	m.write("mine", "stays")
	for _, c := range [][2]string{
		{"", "not a backup"},
		{with(manifestName, ""), "not a backup"},
		{whole[:len(whole)/2], "damaged"},
		{strings.Replace(whole, "Drinks tea", "Drinks gin", 1), "damaged"},
		{with(manifestName, `{"format": 2, "version": "9.0", "files": []}`), "newer OSagent (9.0)"},
		{with("data/"+chatsName, ""), "missing"},
		{with("data/"+chatsName, chats[:8192]+strings.Repeat("x", len(chats)-8192)), "damaged"},
		{with("data/config.json", "{"), "damaged"},
		{with("data/../../../escaped", "x"), "lead out"},
		{with("data/sessions/a/workspace@", m.home), "lead out"},
	} {
		_, err := Stage(t.Context(), m.dir, saved(t, c[0]), unheard)
		if err == nil || !strings.Contains(err.Error(), c[1]) || exists(m.path(stagingName)) || !exists(m.path("mine")) {
			t.Errorf("want %q, got %v", c[1], err)
		}
	}

	for _, separator := range []string{"/", `\`} { // as a Mac and PowerShell zip a folder
		again := map[string]string{"__MACOSX/My backup/._" + manifestName: "x", "My backup/.DS_Store": "x"}
		files["data/.secrets.json"], files["data/sessions/a/workspace/out@"], files["data/sessions/a/workspace/out/escaped"] = "{}", m.home, "x"
		for name, text := range files {
			if separator == "/" || !strings.HasSuffix(name, "@") {
				again[strings.ReplaceAll("My backup/"+name, "/", separator)] = text
			}
		}
		m.restore(saved(t, zipped(t, again)))
		if testenv.Read(t, m.path("memory/USER.md")) != "Drinks tea" || exists(m.dir.Secrets()) || exists(m.home+"/escaped") {
			t.Errorf("with %s, it restored too much or too little", separator)
		}
	}
}

func TestACrashAtAnyStepOfTheSwapLosesNothing(t *testing.T) {
	old := newMachine(t)
	old.write("memory/USER.md", "new", "new.txt", "new")
	path := old.backUp("").Path
	for steps, crashed := 0, true; crashed; steps++ {
		m := newMachine(t)
		m.write("memory/USER.md", "old", ".knowledge/index.db", "old", ".knowledge/models/e.gguf", "own", ".models/m.gguf", "own", ".secrets.json", "{}")
		s, aside := staging{m.dir}, m.path(asidePrefix+"1")
		if steps == 0 { // once for real, and then a stand-in, since checking a database takes long
			staged, err := Stage(t.Context(), m.dir, path, unheard)
			testenv.Must(t, err)
			testenv.Must(t, errors.Join(staged.confirm(), staged.lock.Close()))
			aside = staged.Aside
		} else {
			m.write(".restore/confirmed/memory/USER.md", "new", ".restore/confirmed/new.txt", "new", ".restore/plan.json", `{"aside": "`+aside+`"}`)
		}
		left := steps
		crashed = s.exchange(aside, func(from, to string) error {
			if left--; left < 0 {
				return errors.New("crash")
			}
			return os.Rename(from, to)
		}) != nil
		testenv.Must(t, Finish(m.dir))
		var found []string
		for _, path := range []string{m.path("memory/USER.md"), m.path("new.txt"), aside + "/memory/USER.md", aside + "/.knowledge/index.db", m.path(".knowledge/models/e.gguf"), m.path(".models/m.gguf"), m.dir.Secrets()} {
			found = append(found, testenv.Read(t, path))
		}
		if _, restored := Notice(m.dir); strings.Join(found, " ") != "new new old old own own {}" || !restored || exists(s.path("")) {
			t.Errorf("after %d steps: %q", steps, found)
		}
	}
}

func TestNothingIsSwappedUnderAnOpenDatabase(t *testing.T) {
	m := newMachine(t)
	staged, err := Stage(t.Context(), m.dir, m.backUp("").Path, unheard)
	testenv.Must(t, err)
	m.write("later.txt", "stays")
	testenv.Must(t, Finish(m.dir)) // as another process starts
	m.open()
	testenv.Must(t, staged.ApplyAtRestart(func() error { return Finish(m.dir) }))
	if notice, restored := Notice(m.dir); restored || !strings.Contains(notice, database.ErrInUse.Error()) || !exists(m.path("later.txt")) || exists(m.path(stagingName)) {
		t.Errorf("it says %q", notice)
	}
}

func TestABackupFromWindowsPointsIntoTheNewHomeAndStartsNothing(t *testing.T) {
	old := newMachine(t)
	old.write(configName, `{"sandbox": {"writablePaths": ["D:\\Photos", "c:/users/ann/Out", "~\\Tax"]}, "hooks": {"postToolUse": "C:\\Users\\Ann\\log.cmd"}}`)
	files := unzip(t, old.backUp(`
		INSERT INTO chats (id, title, workspace, confine_reads, origin, state, last_seq, created_ms, updated_ms)
		VALUES ('a', '', 'C:\Users\Ann\Work', 0, '', 'idle', 0, 0, 0), ('b', '', 'D:\Photos', 0, '', 'idle', 0, 0, 0);
		INSERT INTO grants VALUES (1, NULL, 'folder', 'C:\Users\Ann\Out', '', 0, 0), (2, NULL, 'folder', 'D:\Photos', '', 0, 0), (3, NULL, 'command', 'C:\Users\Ann\a.exe', 'C:\Users\Ann\Work', 0, 0);
		INSERT INTO drafts VALUES ('main', '{"attachments": ["C:\\Users\\Ann\\.osagent\\.uploads\\1\\a.png"]}');
		INSERT INTO automations VALUES ('w', 'sort', 'watch', '{"watch": {"folder": "C:\\Users\\Ann\\Scans"}}', 0, NULL, '');
		INSERT INTO automation_runs VALUES (1, 'w', 0, 0, 0, '', 'x', 'trigger', 0, 0, 1, 'queued', '', '', '', '', 0, 0, 0)`).Path)
	files[manifestName] = `{"format": 1, "system": "windows", "home": "C:\\Users\\Ann", "dataFolder": "C:\\Users\\Ann\\.osagent", "databases": [".osagent.db"]}`
	m := newMachine(t)
	wantAll(t, strings.Join(m.restore(saved(t, zipped(t, files))).Steps, "\n"), "watch sort", `D:\Photos`, "hooks")
	var rows []string
	testenv.Must(t, m.open().DB().Raw(`SELECT workspace FROM chats UNION ALL SELECT subject || ' ' || folder FROM grants UNION ALL SELECT data ->> '$.attachments[0]' FROM drafts
		UNION ALL SELECT paused || ' ' || (plan ->> '$.watch.folder') FROM automations UNION ALL SELECT state FROM automation_runs`).Scan(&rows).Error)
	settings, err := config.Load(m.dir)
	got := strings.ReplaceAll(strings.Join(append(rows, settings.Sandbox.WritablePaths...), "|"), m.home, "HOME")
	if want := `|HOME/Work|HOME/Out |C:\Users\Ann\a.exe HOME/Work|HOME/.osagent/.uploads/1/a.png|1 HOME/Scans|skipped|HOME/Out|~/Tax`; got != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestSettingsFollowAHomeBehindALink(t *testing.T) {
	old, link := newMachine(t), filepath.Join(t.TempDir(), "home")
	testenv.Must(t, os.Symlink(old.home, link))
	t.Setenv("HOME", link)
	old.write(configName, `{"sandbox": {"writablePaths": ["`+link+`/p"]}, "update": {"location": "/downloads"},
		"mcpServers": {"a": {"command": "a", "env": {"USE_AUTH": "true", "APP_CREDENTIALS": "`+link+`"}}}}`)
	made, fresh := old.backUp(""), newMachine(t)
	fresh.restore(made.Path)
	settings := testenv.Read(t, fresh.dir.Config())
	if wantAll(t, settings, fresh.home+"/p", `"USE_AUTH": "true"`, `"APP_CREDENTIALS": "`+fresh.home); strings.Contains(settings, "/downloads") {
		t.Error("the other computer's release folder came along")
	}
}

func TestASharedFolderIsRefused(t *testing.T) {
	made, shared := newMachine(t).backUp(""), newMachine(t)
	t.Setenv("HOME", t.TempDir())
	shared.write("thesis.txt", "mine")
	if _, err := Stage(t.Context(), shared.dir, made.Path, unheard); err == nil || !strings.Contains(err.Error(), "thesis.txt") {
		t.Error(err)
	}
}

func TestARestoreThatCannotClearTheWayPutsAllBack(t *testing.T) {
	made, fresh := newMachine(t).backUp(""), newMachine(t)
	fresh.write(".a", "first", indexName, "second")
	staged, err := Stage(t.Context(), fresh.dir, made.Path, unheard)
	testenv.Must(t, err)
	testenv.Must(t, os.MkdirAll(staged.Aside, 0o700))
	testenv.Must(t, os.Symlink("nowhere", within(staged.Aside, knowledgeName))) // so that the index cannot be set aside
	if err := staged.Apply(); err == nil || !strings.Contains(err.Error(), "nothing was changed") {
		t.Error(err)
	}
	if err := Finish(fresh.dir); err != nil || testenv.Read(t, fresh.path(".a"))+testenv.Read(t, fresh.path(indexName)) != "firstsecond" {
		t.Error(err)
	}
}

func TestPathsMoveBetweenSystems(t *testing.T) {
	linux, mac := computer{System: "linux", Home: "/home/ann", Data: "/srv/agent"}, computer{System: "darwin", Home: "/Users/ann", Data: "/Users/ann/.osagent"}
	windows := computer{System: "windows", Home: `C:\Users\Ann`, Data: `C:\Users\Ann\.osagent`}
	for _, c := range []struct {
		from, to   computer
		path, want string
	}{
		{linux, mac, "/home/ann", "/Users/ann"},
		{linux, mac, `/home/ann/a\b`, `/Users/ann/a\b`},
		{linux, mac, "/home/anna/a", "/home/anna/a"},
		{mac, linux, "/Users/ann/.osagent/sessions/1", "/srv/agent/sessions/1"},
		{linux, windows, "/home/ann/a/b", `C:\Users\Ann\a\b`},
		{linux, windows, "~/a", "~/a"},
		{linux, windows, "npx", "npx"},
		{linux, windows, "/mnt/a", ""},
		{linux, windows, `/home/ann/..\..\a`, ""},
		{windows, mac, `c:\users\ANN\A\b`, "/Users/ann/A/b"},
		{windows, mac, `\\nas\share`, ""},
		{windows, windows, `D:\a`, `D:\a`},
		{computer{System: "linux", Home: "/"}, mac, "/etc", "/etc"},
	} {
		if got, fits := (mover{c.from, c.to}).move(c.path); fits != (c.want != "") || fits && got != c.want {
			t.Errorf("%s from %s to %s: %q, %t", c.path, c.from.System, c.to.System, got, fits)
		}
	}
}

func FuzzArchive(f *testing.F) {
	f.Add(zipped(f, map[string]string{manifestName: `{"format": 1, "databases": [".osagent.db"]}`, "data/a/b": "x", "data/sessions/a/tmp/l@": "/"}))
	f.Fuzz(func(t *testing.T, data string) {
		a, _ := readArchive(strings.NewReader(data), int64(len(data)))
		for _, e := range a.entries {
			if nanoseconds(e.Extra); strings.Contains("/"+e.name+"/", "/../") || belongsToComputer(e.name) {
				t.Errorf("it takes %q", e.name)
			}
		}
	})
}
