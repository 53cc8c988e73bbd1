// Package engine wires the parts together, and owns chats and their runs. Every
// front door uses it: the terminal directly, and windows through the gateway.
package engine

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"osagent/backend/internal/automation"
	"osagent/backend/internal/backup"
	"osagent/backend/internal/config"
	"osagent/backend/internal/fault"
	"osagent/backend/internal/grants"
	"osagent/backend/internal/hooks"
	"osagent/backend/internal/llama"
	"osagent/backend/internal/mcp"
	"osagent/backend/internal/models"
	"osagent/backend/internal/netguard"
	"osagent/backend/internal/news"
	"osagent/backend/internal/provider"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/store"
	"osagent/backend/internal/undo"
	"osagent/backend/internal/workspace"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// Errors that a front door may want to word for itself.
var (
	ErrNoChat     = store.ErrNoChat
	ErrNoModel    = llama.ErrNoModel
	ErrNothing    = undo.ErrNothing
	ErrNoGrant    = grants.ErrNoGrant
	ErrBusy       = fault.New(fault.Conflict, "this chat is already working; stop it or wait")
	errElsewhere  = fault.New(fault.Conflict, "this chat is working in another OSagent process; stop it there or wait")
	ErrNotWaiting = fault.New(fault.Conflict, "that question is no longer open")
	errTooBroad   = errors.New("the home folder, and those above it, are too broad to be a workspace")
)

// Options configures an Engine.
type Options struct {
	// Origin is recorded with each run.
	Origin string
	// ShowsArtifacts is for a front door that has cards for shared files. New chats are then told of them.
	ShowsArtifacts bool
	// OneShot is for a process that ends with its run.
	OneShot bool
	// Folder, if set, is the real path of the one that a new chat is about to start in.
	Folder string
	// Network is the way to web pages. The zero value is the system's.
	Network netguard.Network
	// Clock is the automations'. Without one, it is the system's.
	Clock automation.Clock
	// Settle is how long a watched file must stay as it is. Without one, it is two seconds.
	Settle time.Duration
	// Ephemeral keeps chats in memory only.
	Ephemeral bool
	// Trial, for an ephemeral engine, is a temporary folder that holds its undo history. Its
	// chats get none of the user's grants, folders or sandbox settings, and read only their own.
	Trial     string
	Overrides Overrides
}

// Engine is safe for concurrent use, also beside other processes' engines.
type Engine struct {
	dir     datadir.Dir
	home    string
	options Options
	// overrides starts as those of options.
	overrides atomic.Pointer[Overrides]
	store     *store.Store
	// saved is the store on disk, which is not store for an ephemeral engine.
	saved     *store.Store
	backups   *BackupDesk
	browsers  *Browsers
	grants    grants.Book
	history   *undo.History
	keeper    *llama.Client
	servers   provider.Memory
	models    *models.Library
	news      *news.Hub
	knowledge *KnowledgeBase
	mcp       *MCPServers
	observers hooks.Observers
	// reserved is builtInNames, worked out once.
	reserved func() []string
	// ctx is the parent of every run, and of first checkpoints.
	ctx  context.Context
	quit context.CancelFunc
	runs sync.WaitGroup
	// advancing counts the runs at work. warming is held by a warm-up.
	advancing atomic.Int32
	warming   sync.Mutex
	// gitAhead is nil without Options.Folder.
	gitAhead *workspace.GitStatus

	mutex sync.Mutex
	chats map[string]*chat
}

// Open opens the database. Shells and the model start when a run needs them.
func Open(dir datadir.Dir, options Options) (*Engine, error) {
	if options.Clock == nil {
		options.Clock = automation.SystemClock{}
	}
	e := &Engine{options: options, keeper: llama.NewClient(dir), chats: map[string]*chat{}}
	e.reserved = sync.OnceValue(func() []string { return builtInNames(dir) })
	e.overrides.Store(&options.Overrides)
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, errors.New("cannot tell which credentials to hide, because " + err.Error())
	}
	e.home, e.dir = sandbox.RealPath(home), datadir.Dir(sandbox.RealPath(string(dir)))
	if err := backup.Finish(e.dir); err != nil {
		return nil, err
	}
	e.backups = &BackupDesk{Dir: e.dir, Home: e.home}
	if options.Folder != "" && !sandbox.TooBroad(options.Folder, e.home) {
		e.gitAhead = workspace.AskGit(options.Folder)
	}
	if options.OneShot {
		go func() { _, _ = config.Load(dir) }() // the first reading is much the slowest
	}
	if e.saved, err = store.Open(dir); err != nil {
		return nil, err
	}
	if e.store = e.saved; options.Ephemeral {
		if e.store, err = store.InMemory(); err != nil {
			return nil, errors.Join(err, e.saved.Close())
		}
	}
	e.grants = grants.Book{Chats: e.store.DB(), Lasting: e.saved.DB()}
	limits := func() undo.Limits { return undo.LimitsOf(e.lasting().Undo) }
	e.history = undo.Open(e.dir.Undo(), limits)
	if options.Trial != "" {
		e.grants.Lasting, e.history = e.store.DB(), undo.Open(options.Trial, limits)
	}
	e.news = news.New(e.dir, options.Origin)
	e.knowledge = e.openKnowledge()
	e.mcp = mcp.Open(mcp.Options{Dir: e.dir, Browse: mcp.Browse, Revoke: e.Grants().RevokeTools, Changed: e.teller(protocol.MCPChanged)})
	e.browsers = &Browsers{Dir: e.dir, Changed: e.teller(protocol.BrowserChanged)}
	e.models = models.Open(e.dir, e.settings, e.ChooseModel)
	e.ctx, e.quit = context.WithCancel(context.Background())
	if options.OneShot {
		e.runs.Go(e.makeSchemas)
	}
	return e, nil
}

// Close interrupts the runs in progress and ends their processes. Waiting runs stay waiting.
func (e *Engine) Close() error {
	e.mutex.Lock()
	e.quit()
	e.mutex.Unlock()
	e.backups.Cancel()
	e.models.Close()
	e.runs.Wait()
	e.mutex.Lock()
	chats := e.chats
	e.chats = nil
	e.mutex.Unlock()
	for _, c := range chats {
		e.unload(c)
	}
	e.mcp.Close()
	e.observers.Close()
	_ = e.knowledge.Close() // it holds nothing that cannot be made again
	e.news.Close()
	e.history.ReleasePins()
	e.keeper.Close()
	return errors.Join(e.history.Close(), e.store.Close(), e.saved.Close())
}

// trialCalls is three times what the longest everyday task needs.
const trialCalls = 30

// userFolders returns Downloads and the like, which a trial is not told of.
func (e *Engine) userFolders() []workspace.Folder {
	if e.options.Trial != "" {
		return nil
	}
	return workspace.UserFolders(e.home)
}

// settings reads config.json anew, so that an edit applies from the next message.
func (e *Engine) settings() (config.Config, error) { return e.settingsFor(e.Overrides().Agent) }

// fence is the sandbox of no chat. It knows what is hidden from all of them.
func (e *Engine) fence() sandbox.Policy { return sandbox.Policy{Home: e.home, Data: e.dir} }

// Dir returns the data folder.
func (e *Engine) Dir() datadir.Dir { return e.dir }

// KeeperCommand is the argument on which a program that uses an Engine must call Keep.
const KeeperCommand = llama.KeeperCommand

// Keep owns llama-server on behalf of all engines, until none needs it.
func Keep(ctx context.Context, dir datadir.Dir) error { return llama.Keep(ctx, dir) }
