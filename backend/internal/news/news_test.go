package news

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

func receive[Value any](t *testing.T, from <-chan Value) (value Value) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(time.Minute):
		t.Fatal("nothing came")
	}
	return value
}

func TestASlowReaderKeepsEveryChatsChangeAndFewPlainOnes(t *testing.T) {
	hub := New(testenv.DataDir(t), "test")
	changes, stop := hub.Watch()
	defer stop()
	const chats = 200
	for range chats {
		hub.Changed(protocol.FilesChanged)
		hub.Publish(protocol.Change{Topic: protocol.ChatsChanged, Chat: &protocol.Chat{}})
	}
	plain := 0
	for got := 0; got < chats; {
		if receive(t, changes).Chat != nil {
			got++
		} else {
			plain++
		}
	}
	if plain < 1 || plain > 2 {
		t.Errorf("%d plain changes", plain)
	}
	for range 3 * maxBacklog {
		hub.Publish(protocol.Change{Topic: protocol.ChatsChanged, Chat: &protocol.Chat{}})
	}
	hub.Changed(protocol.StatusChanged)
	for count := 0; receive(t, changes).Topic != protocol.StatusChanged; count++ {
		if count > maxBacklog {
			t.Fatal("the backlog has no bound")
		}
	}
	hub.Close()
	if _, open := <-changes; open {
		t.Error("the channel is open")
	}
}

func TestEverySortOfEditIsHeard(t *testing.T) {
	for _, inFolders := range []bool{true, false} {
		for _, linked := range []bool{true, false} {
			dir := testenv.DataDir(t)
			path := dir.Config()
			if linked {
				path = filepath.Join(filepath.Dir(string(dir)), "dotfiles", "osagent.json")
				testenv.Write(t, path, "{}")
				testenv.Must(t, os.Symlink(path, dir.Config()))
			}
			heard := make(chan protocol.Topic, 100)
			l, err := listen(dir, "test", inFolders, func(topic protocol.Topic) { heard <- topic })
			testenv.Must(t, err)
			replace := func() {
				testenv.Write(t, path+".new", "{ }")
				testenv.Must(t, os.Rename(path+".new", path))
			}
			inPlace := func() { testenv.Write(t, path, "{}") }
			for _, edit := range []func(){inPlace, replace, replace, inPlace, func() { testenv.Must(t, os.Remove(path)) }} {
				edit()
				if topic := receive(t, heard); topic != protocol.SettingsChanged {
					t.Errorf("heard %q", topic)
				}
			}
			l.close()
		}
	}
}
