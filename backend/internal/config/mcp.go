package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// MCPKey holds the servers. It is read apart from Config, so that a fault in it stops nothing else.
const MCPKey = "mcpServers"

// MostMCPServers bounds them.
const MostMCPServers = 200

// The values of MCPLaunch.Type.
const (
	MCPStdio = "stdio"
	MCPHTTP  = "http"
	MCPSSE   = "sse"
)

// MCPServer is one entry.
type MCPServer struct {
	Name string `json:"-"`
	// Problem says why the entry cannot be used.
	Problem error `json:"-"`
	MCPLaunch
	Disabled       bool `json:"disabled,omitempty"`
	TimeoutSeconds int  `json:"timeoutSeconds,omitempty"`
	// ToolPolicy is by a tool's own name, or by a pattern with *.
	ToolPolicy map[string]protocol.MCPPolicy `json:"toolPolicy,omitempty"`
}

// MCPLaunch is how a server is started or reached.
type MCPLaunch struct {
	// Type may be "" with a URL, to try both protocols.
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	Cwd     string            `json:"cwd,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	OAuth   MCPOAuth          `json:"oauth,omitzero"`
}

// MCPOAuth is for a server whose clients are registered by hand.
type MCPOAuth struct {
	ClientID     string   `json:"clientId,omitempty"`
	ClientSecret string   `json:"clientSecret,omitempty"`
	Scopes       []string `json:"scopes,omitempty"`
	CallbackPort int      `json:"callbackPort,omitempty"`
}

// LoadMCP returns the servers by name, the broken ones too.
func LoadMCP(dir datadir.Dir) ([]MCPServer, error) {
	text, _, err := read(dir.Config())
	if err != nil {
		return nil, unreadable(dir, err)
	}
	tree, err := parseTree(text)
	if err != nil {
		return nil, unreadable(dir, err)
	}
	tree.Standardize()
	var file struct {
		Servers map[string]json.RawMessage `json:"mcpServers"`
	}
	if json.Unmarshal(tree.Pack(), &file) != nil {
		return nil, fmt.Errorf("%s in %s must be an object in { }, with an entry for each server", MCPKey, dir.Config())
	}
	return ParseMCP(file.Servers), nil
}

// ParseMCP reads entries, and sorts them by name.
func ParseMCP(entries map[string]json.RawMessage) (servers []MCPServer) {
	for i, name := range slices.Sorted(maps.Keys(entries)) {
		server, err := parseMCPServer(entries[name])
		server.Name = name
		if server.Problem = cmp.Or(err, server.check()); i >= MostMCPServers {
			server.Problem = fmt.Errorf("there can be %d servers; remove some", MostMCPServers)
		} else if twin := slices.IndexFunc(servers, func(other MCPServer) bool { return strings.EqualFold(other.Name, name) }); twin >= 0 {
			server.Problem = fmt.Errorf("its name differs from %q only in case; rename one of them", servers[twin].Name)
		}
		servers = append(servers, server)
	}
	return servers
}

// loose is text that may have been written as a number or a boolean.
type loose string

func (l *loose) UnmarshalJSON(data []byte) error {
	if *l = loose(data); strings.ContainsRune(`"{[n`, rune(data[0])) {
		*l = ""
		return json.Unmarshal(data, (*string)(l))
	}
	return nil
}

// parseMCPServer also takes other apps' words for the same things, except those that would let a tool run unasked.
func parseMCPServer(entry json.RawMessage) (MCPServer, error) {
	var written struct {
		MCPServer
		Args                                      []loose          `json:"args"`
		Env                                       map[string]loose `json:"env"`
		Headers                                   map[string]loose `json:"headers"`
		ServerURL, HTTPURL                        string
		Enabled                                   *bool
		DisabledTools, ExcludeTools, IncludeTools []string
	}
	err := json.Unmarshal(entry, &written)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := strings.NewReplacer("MCPServer.", "", "MCPLaunch.", "").Replace(mismatch.Field)
		err = fmt.Errorf("%s must be %s", cmp.Or(field, "the entry"), describe(mismatch.Type))
	}
	server := written.MCPServer
	for _, argument := range written.Args {
		server.Args = append(server.Args, string(argument))
	}
	server.Env, server.Headers = asText(written.Env), asText(written.Headers)
	server.URL = strings.TrimSpace(cmp.Or(server.URL, written.ServerURL, written.HTTPURL))
	server.Disabled = server.Disabled || written.Enabled != nil && !*written.Enabled
	if server.Type = strings.ToLower(server.Type); strings.HasPrefix(server.Type, "streamable") {
		server.Type = MCPHTTP
	}
	policies := map[string]protocol.MCPPolicy{}
	for _, name := range written.IncludeTools {
		policies["*"], policies[name] = protocol.MCPOff, protocol.MCPAsk
	}
	for _, name := range slices.Concat(written.DisabledTools, written.ExcludeTools) {
		policies[name] = protocol.MCPOff
	}
	maps.Copy(policies, server.ToolPolicy)
	server.ToolPolicy = policies
	return server, err
}

func asText(values map[string]loose) map[string]string {
	text := map[string]string{}
	for name, value := range values {
		text[name] = string(value)
	}
	return text
}

func (s MCPServer) check() error {
	const longestName, day = 100, 24 * 3600
	switch {
	case strings.Trim(s.Name, " .") == "" || len([]rune(s.Name)) > longestName || strings.ContainsFunc(s.Name, unicode.IsControl):
		return fmt.Errorf("a server's name is one line of 1 to %d characters", longestName)
	case !slices.Contains([]string{"", MCPStdio, MCPHTTP, MCPSSE}, s.Type):
		return fmt.Errorf("type must be stdio, http or sse, not %q", s.Type)
	case (s.Command == "") == (s.URL == ""):
		return errors.New("it needs either a command or a url")
	case s.Type != "" && (s.Type == MCPStdio) != (s.Command != ""):
		return errors.New("type stdio goes with a command, and http and sse with a url")
	case s.URL != "" && !slices.ContainsFunc([]string{"http://", "https://", "${"}, func(start string) bool { return strings.HasPrefix(s.URL, start) }):
		return errors.New("url must start with https:// or http://")
	case s.TimeoutSeconds < 0 || s.TimeoutSeconds > day:
		return fmt.Errorf("timeoutSeconds must be from 1 to %d", day)
	case s.OAuth.CallbackPort < 0 || s.OAuth.CallbackPort > 65535:
		return errors.New("oauth.callbackPort must be from 1 to 65535")
	}
	for _, pattern := range slices.Sorted(maps.Keys(s.ToolPolicy)) {
		if err := CheckMCPPolicy(pattern, s.ToolPolicy[pattern]); err != nil {
			return fmt.Errorf("toolPolicy: %w", err)
		}
	}
	return nil
}

var mcpPolicies = []protocol.MCPPolicy{protocol.MCPAllow, protocol.MCPAsk, protocol.MCPOff} // from loosest to strictest

// CheckMCPPolicy reports whether they can be an entry of toolPolicy.
func CheckMCPPolicy(pattern string, policy protocol.MCPPolicy) error {
	if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
		return fmt.Errorf("%q is neither a tool's name nor a pattern with *", pattern)
	} else if !slices.Contains(mcpPolicies, policy) {
		return fmt.Errorf("%q is not a policy; use ask, allow or off", policy)
	}
	return nil
}

// PolicyOf goes by the tool's own entry, else by the longest pattern that fits, and between equals by the stricter.
func (s MCPServer) PolicyOf(tool string) protocol.MCPPolicy {
	if policy, set := s.ToolPolicy[tool]; set {
		return policy
	}
	chosen, longest := protocol.MCPAsk, 0
	flat := strings.NewReplacer("/", "\x00") // so that * spans a slash too
	for pattern, policy := range s.ToolPolicy {
		better := cmp.Or(len(pattern)-longest, slices.Index(mcpPolicies, policy)-slices.Index(mcpPolicies, chosen)) > 0
		if better && Matches([]string{flat.Replace(pattern)}, flat.Replace(tool)) {
			chosen, longest = policy, len(pattern)
		}
	}
	return chosen
}
