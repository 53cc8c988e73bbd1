package mcp

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"osagent/backend/internal/config"
	"osagent/backend/internal/textfile"
	"osagent/backend/protocol"
)

// LargestBlock bounds what can be pasted, which may be another app's whole settings.
const LargestBlock = 4 << 20

const example = `{"mcpServers": {"NAME": {"command": "…", "args": ["…"]}}}`

// parseBlock finds the servers in a settings file, in its mcpServers, or in a few lines cut from that.
func parseBlock(block string) ([]config.MCPServer, error) {
	if len(block) > LargestBlock {
		return nil, fmt.Errorf("it is larger than %d MB; paste only the mcpServers part", LargestBlock>>20)
	}
	text, _, _ := textfile.Decode([]byte(block)) // what is not text is not JSON either
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "```") {
		_, text, _ = strings.Cut(strings.TrimSuffix(text, "```"), "\n")
	}
	if strings.Count(text, "{")+strings.Count(text, "[") > 100_000 {
		return nil, errors.New("it holds too much else; paste only the mcpServers part")
	}
	data, err := standardise(text)
	if err != nil { // a web page may indent with no-break spaces
		data, err = standardise(strings.ReplaceAll(text, "\u00a0", " "))
	}
	var entries map[string]json.RawMessage
	if err != nil {
		place, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":") // the rest could quote a key
		if strings.ContainsAny(text, "“”") {
			return nil, fmt.Errorf(`that is not valid JSON, at %s. It has curly quotation marks, where JSON needs "`, place)
		}
		return nil, fmt.Errorf("that is not valid JSON, at %s. It should look like %s", place, example)
	}
	_ = json.Unmarshal(data, &entries) // anything but an object has no entries
	for _, key := range []string{"mcp", config.MCPKey, "servers", "context_servers"} {
		var inner map[string]json.RawMessage
		if json.Unmarshal(entries[key], &inner) == nil && !isEntry(inner) {
			entries = inner
		}
	}
	if isEntry(entries) {
		return nil, errors.New("the server needs a name, as in " + example)
	} else if len(entries) == 0 {
		return nil, errors.New("there is no server in that. It should look like " + example)
	}
	servers := config.ParseMCP(entries)
	for _, server := range servers {
		if server.Problem != nil {
			return nil, fmt.Errorf("%s: %w. Nothing was added", server.Name, server.Problem)
		}
	}
	return servers, nil
}

// standardise takes JSON with comments, with or without its outer braces.
func standardise(text string) ([]byte, error) {
	data, err := hujson.Standardize([]byte(strings.TrimSuffix(text, ",") + "\n"))
	if braced, failed := hujson.Standardize([]byte("{" + text + "\n}")); err != nil && failed == nil {
		return braced, nil
	}
	return data, err
}

func isEntry(object map[string]json.RawMessage) bool {
	return slices.ContainsFunc([]string{"command", "url", "serverUrl", "httpUrl"}, func(key string) bool { return strings.HasPrefix(string(object[key]), `"`) })
}

// Add saves servers, with their secrets moved to the keyring. It starts none.
func (p *Pool) Add(ctx context.Context, addition protocol.MCPAddition) (added protocol.MCPAdded, err error) {
	servers, err := parseBlock(addition.Block)
	if err != nil {
		return added, err
	}
	before, err := p.entries()
	if err != nil {
		return added, err
	}
	var changes []config.Change
	var touched []config.MCPLaunch
	var newcomers []string
	defer func() { p.forgetUnused(ctx, touched...) }()
	count := len(before)
	for _, server := range servers {
		var old entry
		if at := slices.IndexFunc(before, func(e entry) bool { return strings.EqualFold(e.Name, server.Name) }); at >= 0 && !addition.Replace {
			return added, fmt.Errorf("there is a server named %s already; replace it, or choose another name", before[at].Name)
		} else if at >= 0 {
			old, server.Name = before[at], before[at].Name
		} else if count++; count > config.MostMCPServers {
			return added, fmt.Errorf("there can be %d servers; remove some", config.MostMCPServers)
		}
		same := old.server != nil && old.target() == entry{MCPServer: server}.target()
		if !same {
			newcomers = append(newcomers, server.Name)
		}
		// A block can take tools away. Only the user lets one run unasked, and only on the server that they meant.
		maps.DeleteFunc(server.ToolPolicy, func(_ string, policy protocol.MCPPolicy) bool { return policy == protocol.MCPAllow })
		for pattern, policy := range old.ToolPolicy {
			if policy == protocol.MCPAllow && !same {
				policy = protocol.MCPAsk
			}
			if _, set := server.ToolPolicy[pattern]; !set && config.CheckMCPPolicy(pattern, policy) == nil {
				server.ToolPolicy[pattern] = policy
			}
		}
		server.MCPLaunch, err = p.stow(ctx, server, old.MCPLaunch, &added)
		if touched = append(touched, server.MCPLaunch, old.MCPLaunch); err != nil {
			return added, err
		}
		changes = append(changes, config.Change{Key: config.MCPKey, Within: []string{server.Name}, Value: indented(server, "    ")})
		added.Names = append(added.Names, server.Name)
	}
	if err := p.revoke(newcomers...); err != nil {
		return added, err
	}
	return added, p.save(changes...)
}

// stow moves a server's secrets to the store. One that List showed as hidden is taken from the old settings.
func (p *Pool) stow(ctx context.Context, server config.MCPServer, old config.MCPLaunch, added *protocol.MCPAdded) (launch config.MCPLaunch, failure error) {
	earlier := map[string]string{}
	rewrite(old, func(f field) string {
		if f.secret() {
			earlier[f.place] = f.text
		}
		return ""
	})
	launch = rewrite(server.MCPLaunch, func(f field) string {
		if f.text == hidden {
			if f.text, f.sensitive = earlier[f.place], true; f.text == "" {
				failure = fmt.Errorf("%s: put the value of %s in place of %s", server.Name, f.place, hidden)
			}
		}
		if !f.secret() || failure != nil {
			return f.text
		}
		id := plainName(server.Name) + "-" + strings.ToLower(rand.Text()[:8])
		place, err := p.secrets.Set(ctx, secretPrefix+id, f.text)
		failure, added.Secrets, added.SecretsIn = err, added.Secrets+1, string(place)
		return "${" + secretMark + id + "}"
	})
	return launch, failure
}

// forgetUnused deletes those secrets of some settings that no server has now.
func (p *Pool) forgetUnused(ctx context.Context, launches ...config.MCPLaunch) {
	entries, err := p.entries()
	for _, launch := range launches {
		for _, name := range secretsOf(launch) {
			if err == nil && !slices.ContainsFunc(entries, func(e entry) bool { return slices.Contains(secretsOf(e.MCPLaunch), name) }) {
				_, _ = p.secrets.Set(context.WithoutCancel(ctx), name, "") // one that stays does no harm
			}
		}
	}
}

func indented[Value any](value Value, prefix string) json.RawMessage {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, "  ")
	_ = encoder.Encode(value) // settings always encode
	return json.RawMessage(strings.TrimSpace(text.String()))
}
