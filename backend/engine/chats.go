package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"osagent/backend/internal/agents"
	"osagent/backend/internal/ids"
	"osagent/backend/internal/jobs"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/shell"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
	"osagent/internal/tilde"
)

// unloadAfter is how long a chat that nobody uses keeps its shell and its log in memory.
const unloadAfter = 30 * time.Minute

// CreateChat starts a chat in a folder or, given none, in a scratch folder of its own.
// A folder's first checkpoint begins at once, in the background.
func (e *Engine) CreateChat(request protocol.NewChat) (chat protocol.Chat, err error) {
	if request.Workspace, err = e.realWorkspace(request.Workspace); err != nil {
		return chat, err
	}
	profile, err := e.Agents().Profile(request.Agent)
	if err != nil {
		return chat, err
	}
	request.Agent, request.MemoryOf = agents.Fold(request.Agent), cmp.Or(request.MemoryOf, agents.MemoryOf(request.Agent, profile))
	if chat, err = e.store.CreateChat(cmp.Or(request.ID, ids.New()), cmp.Or(request.Origin, e.options.Origin), request); err == nil && chat.Workspace != "" {
		e.prepareUndo(chat.Workspace)
	}
	return chat, err
}

// LatestChat returns the chat last used in a workspace or, if that is archived, ErrNoChat. Of scratch
// chats, which share no folder, only those begun from this engine's origin count.
func (e *Engine) LatestChat(workspace string) (protocol.Chat, error) {
	workspace, err := e.realWorkspace(workspace)
	if err != nil {
		return protocol.Chat{}, err
	}
	if workspace == "" {
		return e.store.LatestScratchChat(e.options.Origin)
	}
	return e.store.LatestChat(workspace)
}

// Workspace returns the one that a chat in this folder would have. It is "" where that is too broad.
func (e *Engine) Workspace(folder string) (string, error) {
	workspace, err := e.realWorkspace(folder)
	if errors.Is(err, errTooBroad) {
		return "", nil
	}
	return workspace, err
}

func (e *Engine) realWorkspace(folder string) (string, error) {
	if folder == "" {
		return "", nil
	}
	folder = tilde.Expand(folder, e.home)
	resolved := sandbox.RealPath(filepath.Clean(folder))
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() || !filepath.IsAbs(folder) {
		return "", fmt.Errorf("the workspace must be the full path of a folder, and %s is not", folder)
	}
	if sandbox.TooBroad(resolved, e.home) {
		return "", errTooBroad
	}
	return resolved, sandbox.Policy{Workspace: resolved, Home: e.home, Data: e.dir}.Check()
}

// Folder returns where a chat works.
func (e *Engine) Folder(chat protocol.Chat) string {
	if chat.Workspace == "" {
		return filepath.Join(e.dir.Session(chat.ID), "workspace")
	}
	return chat.Workspace
}

// with calls use with the chat loaded and its mutex held.
func (e *Engine) with(id string, use func(*chat) error) error {
	c, err := e.load(id)
	if err != nil {
		return err
	}
	defer e.release(c)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.deleted {
		return ErrNoChat
	}
	return use(c)
}

// withStopped is with, once any run that should stop has been stopped and has ended.
func (e *Engine) withStopped(id string, should func(*run) bool, use func(*chat) error) error {
	for {
		var ended chan struct{}
		err := e.with(id, func(c *chat) error {
			if c.active == nil || !should(c.active) {
				return use(c)
			}
			c.active.stop(errStopped)
			ended = c.active.ended
			return nil
		})
		if ended == nil {
			return err
		}
		<-ended
	}
}

// load returns a chat, which stays in memory until it is released.
func (e *Engine) load(id string) (*chat, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if err := e.ctx.Err(); err != nil {
		return nil, fmt.Errorf("OSagent is quitting: %w", err)
	}
	c := e.chats[id]
	if c == nil {
		stored, err := e.store.Chat(id)
		if err != nil {
			return nil, err
		}
		c = &chat{id: id, folder: e.Folder(stored), session: e.dir.Session(id), store: e.store, history: e.history, news: e.news, trace: e.trace}
		c.agent, c.memoryOf, c.skills = stored.Agent, stored.MemoryOf, func() Shelf { return e.skillsOf(stored.Agent) }
		c.automation, c.fromOutside = stored.Automation, stored.FromOutside()
		c.usersOwn = c.automation == "" && !c.fromOutside && stored.Origin != protocol.APIOrigin
		c.fence = sandbox.Policy{Workspace: c.folder, Session: c.session, Home: e.home, Data: e.dir, ConfineReads: stored.ConfineReads}
		c.fence.NoMemory = c.fromOutside && c.memoryOf == protocol.NoMemory
		c.shell, c.hooks = shell.New(filepath.Join(c.session, ".folder")), e.hookSession(c)
		c.jobs = jobs.New(c.shell, c.outputDir(), func(running []protocol.Job) { c.feed.Publish(protocol.Jobs{Running: running}) })
		c.unused = time.AfterFunc(unloadAfter, func() { e.unloadIfUnused(c) })
		e.chats[id] = c
	}
	c.users++
	return c, nil
}

func (e *Engine) release(c *chat) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if c.users--; e.chats[c.id] == c { // the timer would keep a deleted chat in memory
		c.unused.Reset(c.patience())
	}
}

// patience is how long the chat stays loaded while nobody uses it. It needs the engine's mutex.
func (c *chat) patience() time.Duration {
	if c.unattended {
		return 0
	}
	return unloadAfter
}

// Unload ends the shell and the jobs of a chat whose run has ended and that nobody watches.
func (e *Engine) Unload(id string) {
	e.mutex.Lock()
	c := e.chats[id]
	delete(e.chats, id)
	e.mutex.Unlock()
	if c != nil {
		e.unload(c)
	}
}

func (e *Engine) unloadIfUnused(c *chat) {
	e.mutex.Lock()
	unused := c.users == 0 && e.chats[c.id] == c
	if unused && !c.unattended && len(c.jobs.Running()) > 0 {
		unused = false
		c.unused.Reset(unloadAfter)
	} else if unused {
		delete(e.chats, c.id)
	}
	e.mutex.Unlock()
	if unused {
		e.unload(c)
	}
}

// unload is for a chat that is no longer in the engine's map.
func (e *Engine) unload(c *chat) {
	c.unused.Stop()
	c.jobs.Close()
	c.shell.Close()
	c.hooks.End()
	c.browser.Close()
	if e.options.Ephemeral {
		c.removeFiles()
	}
}

func (e *Engine) logOf(chatID string) (log transcript.Log, err error) {
	err = e.with(chatID, func(c *chat) error {
		err := c.catchUp()
		log = c.log
		return err
	})
	return log, err
}
