package backup

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gorm.io/gorm"

	"osagent/backend/internal/config"
	"osagent/backend/internal/database"
	"osagent/backend/internal/mcp"
	"osagent/backend/internal/redact"
	"osagent/backend/internal/secrets"
	"osagent/backend/internal/store"
	"osagent/backend/internal/textfile"
	"osagent/internal/datadir"
)

// leftKey names a key that a backup lacks.
type leftKey struct {
	Title string `json:"title"`
	// Saved is its name in the store of secrets, if it was there.
	Saved string `json:"saved,omitempty"`
}

// keyRemover takes keys out of the copies that go into a backup, and lists them.
type keyRemover struct {
	dir      datadir.Dir
	redactor redact.Redactor
	left     []leftKey
}

func newKeyRemover(dir datadir.Dir) *keyRemover {
	return &keyRemover{dir: dir, redactor: redact.For(dir)}
}

func (k *keyRemover) note(key leftKey) {
	if !slices.Contains(k.left, key) {
		k.left = append(k.left, key)
	}
}

func (k *keyRemover) copyConfig(to string) error {
	servers, _ := config.LoadMCP(k.dir) // a key's name gives most away all the same
	written := map[string][]string{}
	for _, server := range servers {
		written[server.Name] = mcp.WrittenSecrets(server.MCPLaunch)
	}
	data, err := config.Rewriter{Comments: k.redactor.Text, Value: func(names []string, text string) (string, bool) {
		changed := text
		switch ofServer := len(names) > 2 && strings.EqualFold(names[0], config.MCPKey); {
		case ofServer && (text == "true" || text == "false" || filepath.IsAbs(text) && exists(text)): // whatever their names suggest
		case ofServer && (slices.Contains(written[names[1]], text) || isKey(names, text)):
			changed = mcp.MissingSecret
		case isKey(names, text):
			changed = ""
		case !strings.Contains(text, "${secret:") && !strings.EqualFold(names[0], "privacy"): // the filter must go on hiding its words
			changed = k.redactor.Text(text)
		}
		if changed != text {
			k.note(leftKey{Title: strings.Join(names, ".") + " in config.json"})
		}
		return changed, true
	}}.Apply(k.dir)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o600)
}

// isKey goes by a setting's name, so it finds those of other versions too.
func isKey(names []string, text string) bool {
	last := names[len(names)-1]
	if strings.EqualFold(last, "hotkey") || text == config.DefaultAPIKey || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, "toolPolicy") }) {
		return false
	}
	inHeaders := len(names) > 1 && strings.EqualFold(names[len(names)-2], "headers")
	return (inHeaders || mcp.NamesSecret(last)) && mcp.IsSecret(last, text)
}

func isAgent(name string) bool {
	return path.Dir(name) == "agents" && slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
}

// fromAgent is for a key that was written into a persona or a comment, since an agent has no setting for one.
func (k *keyRemover) fromAgent(name string, data []byte) []byte {
	text, format := textfile.DecodeAny(data)
	redacted := k.redactor.Text(text)
	if redacted == text {
		return data
	}
	k.note(leftKey{Title: "[secret] in " + name})
	data, _ = format.Encode(redacted) // it was read from that encoding
	return data
}

// copyChats copies the database twice: into scratch, to delete the keys, and from there, to lose the pages that held them.
func (k *keyRemover) copyChats(ctx context.Context, scratch datadir.Dir, to string) error {
	if err := database.Copy(ctx, k.dir.Database(), scratch.Database()); err != nil {
		return err
	}
	copied, err := store.Open(scratch)
	if err != nil {
		return err
	}
	if err := errors.Join(copied.DB().Transaction(k.fromChats), copied.Close()); err != nil {
		return err
	}
	return errors.Join(database.Copy(ctx, scratch.Database(), to), os.Remove(scratch.Database()))
}

func (k *keyRemover) fromChats(tx *gorm.DB) error {
	var titles []string
	var channels []struct{ ID, Name string }
	err := errors.Join(
		tx.Raw(`SELECT 'the API key for ' || name FROM api_keys UNION ALL
			SELECT 'the secret of the webhook ' || name FROM automations JOIN webhook_secrets ON automation_id = id`).Scan(&titles).Error,
		tx.Raw("SELECT id, name FROM channels").Scan(&channels).Error,
		tx.Exec("DELETE FROM api_keys; DELETE FROM webhook_secrets; UPDATE channels SET code_hash = ''").Error,
		database.Rewrite(tx, "revisions", "text", "subject LIKE 'agents/%.y%ml'", k.redactor.Text),
	)
	for _, name := range (secrets.Store{Dir: k.dir}).Names() {
		title := savedTitle(name)
		for _, channel := range channels {
			if name == "channel:"+channel.ID {
				title = "the token of the channel " + channel.Name
			}
		}
		k.note(leftKey{title, name})
	}
	for _, title := range titles {
		k.note(leftKey{Title: title})
	}
	return err
}

// savedTitle words a name in the store of secrets.
func savedTitle(name string) string {
	switch kind, rest, _ := strings.Cut(name, " "); {
	case kind == "provider":
		return "the key of the provider " + rest
	case kind == "search":
		return "the search key for " + rest
	case kind == "mcp" && strings.HasPrefix(rest, "sign-in "):
		return "the sign-ins to MCP servers"
	case kind == "mcp":
		return "${secret:" + rest + "} of an MCP server"
	}
	return name
}
