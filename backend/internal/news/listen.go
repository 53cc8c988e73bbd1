package news

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"osagent/backend/internal/bell"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// watchesFolders is false where watching a folder opens every file in it. Closing the
// database's file again would drop this process's SQLite locks.
const watchesFolders = runtime.GOOS == "linux" || runtime.GOOS == "windows"

// settleTime lets an editor finish a save that takes several steps.
const settleTime = 50 * time.Millisecond

var topics = []protocol.Topic{
	protocol.ChatsChanged, protocol.SettingsChanged, protocol.StatusChanged, protocol.FilesChanged, protocol.LearntChanged, protocol.KnowledgeChanged, protocol.KeysChanged, protocol.AgentsChanged, protocol.MCPChanged,
	protocol.AutomationsChanged, protocol.ChannelsChanged, protocol.InboxChanged,
}

// bells holds a file named TOPIC.ORIGIN for each kind of news. The first listener makes it.
func bells(dir datadir.Dir) string { return dir.Runtime("news") }

// Ring tells the hubs of every other origin that a topic has changed.
func Ring(dir datadir.Dir, origin string, topic protocol.Topic) {
	_ = bell.Ring(filepath.Join(bells(dir), string(topic)+"."+origin)) // without the folder, nobody listens
}

// listener hears the bells, and edits of the settings.
type listener struct {
	dir       datadir.Dir
	origin    string
	inFolders bool
	heard     func(protocol.Topic)
	watcher   *fsnotify.Watcher
	// settings is where the settings really are, which differs if config.json is a link.
	settings string
	done     chan struct{}
}

func listen(dir datadir.Dir, origin string, inFolders bool, heard func(protocol.Topic)) (*listener, error) {
	if err := os.MkdirAll(bells(dir), 0o700); err != nil {
		return nil, err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	if err := watcher.Add(bells(dir)); err != nil {
		return nil, errors.Join(err, watcher.Close())
	}
	l := &listener{dir: dir, origin: origin, inFolders: inFolders, heard: heard, watcher: watcher, done: make(chan struct{})}
	l.findSettings()
	go l.run()
	return l, nil
}

// findSettings watches the settings where they are now. After a failure, the next change tries again.
func (l *listener) findSettings() {
	path := l.dir.Config()
	if target, err := filepath.EvalSymlinks(path); err == nil {
		l.settings = target
	}
	if l.inFolders {
		_ = l.watcher.Add(string(l.dir))
		if l.settings != "" {
			_ = l.watcher.Add(filepath.Dir(l.settings))
		}
		return
	}
	// Only a file that exists can be watched, and an empty one means the same as none.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = file.Close()
	}
	_ = l.watcher.Remove(path)
	_ = l.watcher.Add(path)
}

func (l *listener) run() {
	defer close(l.done)
	var settled <-chan time.Time
	for {
		select {
		case event, open := <-l.watcher.Events:
			if !open {
				return
			}
			topic, origin, _ := strings.Cut(filepath.Base(event.Name), ".")
			switch {
			case event.Name == l.dir.Config() || event.Name == l.settings:
				settled = time.After(settleTime)
			case filepath.Dir(event.Name) == bells(l.dir) && origin != l.origin && slices.Contains(topics, protocol.Topic(topic)):
				l.heard(protocol.Topic(topic))
			}
		case _, open := <-l.watcher.Errors: // events were lost
			if !open {
				return
			}
			for _, topic := range topics {
				l.heard(topic)
			}
		case <-settled:
			l.findSettings()
			l.heard(protocol.SettingsChanged)
		}
	}
}

func (l *listener) close() {
	_ = l.watcher.Close()
	<-l.done
}
