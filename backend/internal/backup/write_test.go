package backup

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"osagent/backend/internal/config"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/testenv"
)

const configWithKeys = `{
  // my laptop
  "model": {"url": "https://models.example/v1", "apiKey": "KEY1", "headers": {"X-Api-Key": "KEY2", "X-Title": "mine"}},
  // "apiKey": "sk-KEY3-0a9b8c7d6e5f4a3b2c1d",
  "providers": {"a": {"url": "https://a.example", "APIKEY": "KEY4", "apiKey": "KEY5", "headers": {"X-Own": "Bearer KEY6"}}},
  "search": {"apiKey": "KEY7"},
  "hotkey": "Ctrl+K",
  "hooks": {"postToolUse": "curl -H 'Authorization: Bearer KEY8-a1b2c3d4' ${TARGET}"},
  "mcpServers": {
    "one": {"command": "srv", "args": ["--token", "KEY9", "--verbose"], "env": {"DB": "postgres://me:KEY10@db/x", "PIN_PASSWORD": 918273645, "TOKEN": "${TOKEN}", "A_KEY": "${secret:one-abcdefgh}"},
      "toolPolicy": {"get_token": "allow"}},
    "two": {"url": "https://two.example/?api_key=KEY11", "headers": {"Authorization": "KEY12"}, "oauth": {"clientId": "me", "clientSecret": "KEY13"}},
  },
}`

func TestABackupHoldsNoKeysOrModels(t *testing.T) {
	old := newMachine(t)
	const agent = "persona: Be brief\n# api_key: KEY14-a1b2c3d4\n"
	old.write(configName, configWithKeys, "agents/a.yaml", agent, ".secrets.json", `{"search tavily": {"value": "KEY15"}, "search linkup": {"value": "KEY16"}}`, "unknown.txt", "kept")
	for _, name := range []string{
		".access-key", ".gateway.json", ".models/m.gguf", ".llama/x", ".browser/x", ".knowledge/models/x", ".run/x", ".cache/x", ".capabilities/x",
		".osagent.db.v1-x.bak", ".osagent.db.damaged-x", ".undo/claims/x", ".before-restore-1/config.json", ".tmp-.secrets.json123",
	} {
		old.write(name, "KEY17")
	}
	old.link("skills/sly", old.dir.Secrets())
	made := old.backUp(`INSERT INTO automations VALUES ('a', 'builds', 'webhook', '{}', 0, NULL, ''); INSERT INTO webhook_secrets VALUES ('a', 'KEY18');
		INSERT INTO api_keys VALUES (1, 'notes', 'KEY19', 'KEY20', '', '', 0, 0, 0, 0);
		INSERT INTO revisions VALUES (1, 'agents/a.yaml', '` + agent + `', 'user', NULL, 0)`)
	for name, content := range unzip(t, made.Path) {
		for _, key := range append(testenv.Matches(content, `(KEY\d+)`), testenv.Matches(content, `(918273645)`)...) {
			t.Errorf("%s holds %s", name, key)
		}
	}
	if info, _ := os.Stat(made.Path); info.Mode() != 0o600 || testenv.Read(t, old.dir.Config()) != configWithKeys {
		t.Errorf("its mode is %v, or the settings were changed", info.Mode())
	}

	fresh := newMachine(t)
	fresh.write(".secrets.json", `{"search linkup": {"value": "own"}}`)
	steps := strings.Join(fresh.restore(made.Path).Steps, "\n")
	wantAll(t, steps, "model.apiKey in config.json", "mcpServers.two.oauth.clientSecret", "search key for tavily", "API key for notes", "webhook builds", "agents/a.yaml", "m.gguf")
	wantAll(t, testenv.Read(t, fresh.dir.Config()), "// my laptop", `"X-Title": "mine"`, "Ctrl+K", "--verbose", "${TOKEN}", "${secret:one-abcdefgh}", `"get_token": "allow"`, `"clientId": "me"`)
	if _, err := config.Load(fresh.dir); err != nil || strings.Contains(steps, "linkup") || !exists(fresh.path("unknown.txt")) {
		t.Errorf("%v; the steps are %s", err, steps)
	}
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %s", part, text)
		}
	}
}

func TestFilesComeBackAsTheyWereAndOnlyTheUsersLinksAreFollowed(t *testing.T) {
	old := newMachine(t)
	old.write("../dotfiles/config.json", `{"hotkey": "Ctrl+J"}`, "../dotfiles/skill/SKILL.md", "mine", "../private/diary", "PRIVATE",
		"sessions/a/workspace/caf\xe9 \\ \n:.txt", "odd", "sessions/a/workspace/locked/run.sh", "true")
	old.link(configName, "../dotfiles/config.json")
	old.link("skills/mine", old.path("../dotfiles/skill"))
	old.link("skills/loop", ".")
	old.link("sessions/a/tmp", old.path("../private"))
	old.link("sessions/a/workspace/peek", old.path("../private"))
	scratch := old.path("sessions/a/workspace")
	testenv.Must(t, errors.Join(os.Mkdir(scratch+"/empty", 0o750), os.Chmod(scratch+"/locked/run.sh", 0o555), os.Chmod(scratch+"/locked", 0o500), syscall.Mkfifo(old.path("sessions/a/pipe"), 0o600)))
	made := old.backUp("")
	if strings.Contains(testenv.Joined(unzip(t, made.Path)), "PRIVATE") || len(made.Skipped) != 1 {
		t.Errorf("a link was followed; it skipped %q", made.Skipped)
	}
	fresh := newMachine(t)
	fresh.restore(made.Path)
	defer func() { _, _ = datadir.RemoveAll(old.home), datadir.RemoveAll(fresh.home) }()
	before, after := testenv.Photograph(t, scratch), testenv.Photograph(t, fresh.path("sessions/a/workspace"))
	for path, was := range before {
		now := after[strings.Replace(path, old.home, fresh.home, 1)]
		if now != was && !strings.HasSuffix(now, "-> "+fresh.home+"/private") {
			t.Errorf("%q was %s, and is %s", path, was, now)
		}
	}
	wantAll(t, testenv.Read(t, fresh.dir.Config())+testenv.Read(t, fresh.path("skills/mine/SKILL.md")), "Ctrl+J", "mine")
}

func TestABackupThatIsStoppedLeavesNothing(t *testing.T) {
	m := newMachine(t)
	m.open()
	ctx, stop := context.WithCancel(t.Context())
	_, err := write(ctx, m.dir, protocol.BackupRequest{Path: m.home}, func(int64, int64) { stop() })
	if left, _ := filepath.Glob(m.home + "/osagent*"); !errors.Is(err, context.Canceled) || len(left) > 0 || exists(m.dir.Runtime("backup")) {
		t.Errorf("%v, leaving %q", err, left)
	}
	m.link("../in", string(m.dir))
	if _, err := write(t.Context(), m.dir, protocol.BackupRequest{Path: m.home + "/in/a.zip"}, unheard); err == nil {
		t.Error("it wrote inside the data folder")
	}
	if err := (&unpacker{}).passOver("a", syscall.ENOSPC); !errors.Is(err, datadir.ErrFull) {
		t.Errorf("a full disk was passed over: %v", err)
	}
}
