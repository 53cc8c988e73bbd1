// Package mcp runs the user's Model Context Protocol servers, and makes agent tools of theirs.
package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"osagent/backend/internal/config"
	"osagent/backend/internal/fault"
	"osagent/backend/internal/secrets"
	"osagent/internal/datadir"
	"osagent/internal/spelling"
)

// errNoServer means that mcpServers has no entry of that name.
var errNoServer = fault.New(fault.Missing, "there is no MCP server")

// Options configures a Pool.
type Options struct {
	Dir datadir.Dir
	// Changed is called when List would give something else. It must not block.
	Changed func()
	// Revoke, if set, takes back the user's approvals of the tools that match.
	Revoke func(matches func(tool string) bool) error
	// Browse shows the user a web page.
	Browse func(address string)
}

// Pool holds one process's servers, which all its chats share. It follows config.json,
// and is safe for concurrent use.
type Pool struct {
	options Options
	secrets secrets.Store
	ctx     context.Context
	quit    context.CancelFunc
	// working counts the starts, connections and sign-ins.
	working sync.WaitGroup

	mutex   sync.Mutex
	servers map[string]*server
}

// Open starts nothing, and reads nothing.
func Open(options Options) *Pool {
	p := &Pool{options: options, secrets: secrets.Store{Dir: options.Dir}, servers: map[string]*server{}}
	p.ctx, p.quit = context.WithCancel(context.Background())
	return p
}

// Close ends every server, and waits until they are gone.
func (p *Pool) Close() {
	p.mutex.Lock()
	p.quit()
	p.mutex.Unlock()
	p.working.Wait()
}

// spawn does work that Close waits for, unless that has begun.
func (p *Pool) spawn(work func()) (begun bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if begun = p.ctx.Err() == nil; begun {
		p.working.Go(work)
	}
	return begun
}

// entry is a server with its settings of the moment.
type entry struct {
	config.MCPServer
	*server
}

func (e entry) usable() bool { return !e.Disabled && e.Problem == nil }

// entries reads the settings, and ends the servers that they no longer describe.
func (p *Pool) entries() ([]entry, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	configured, err := config.LoadMCP(p.options.Dir)
	if err != nil {
		return nil, err
	}
	var entries []entry
	kept := map[string]*server{}
	for _, settings := range configured {
		next := entry{MCPServer: settings}
		launch, _ := json.Marshal(settings.MCPLaunch) // text and numbers always encode
		key := digest(settings.Name, string(launch))
		state := fmt.Sprint(key, next.usable())
		if next.server = p.servers[state]; next.server == nil {
			next.server = newServer(p, settings, key)
		}
		kept[state], entries = next.server, append(entries, next)
	}
	for state, old := range p.servers {
		if kept[state] == nil {
			old.retire()
		}
	}
	p.servers = kept
	return entries, nil
}

func (p *Pool) find(name string) (entry, error) {
	entries, err := p.entries()
	if err != nil {
		return entry{}, err
	}
	var names []string
	for _, e := range entries {
		names = append(names, e.Name)
	}
	at := slices.Index(names, name)
	if at < 0 {
		at = slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
	}
	if at < 0 {
		return entry{}, fmt.Errorf("%w named %q%s", errNoServer, name, spelling.Hint(name, names))
	}
	return entries[at], nil
}

// findUsable is find for a server that may be started.
func (p *Pool) findUsable(name string) (entry, error) {
	e, err := p.find(name)
	switch {
	case err != nil:
		return e, err
	case e.Disabled:
		return e, errors.New("it is switched off")
	}
	return e, e.Problem
}

func digest(parts ...string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}
