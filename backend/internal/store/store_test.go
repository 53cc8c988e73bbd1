package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/testenv"
)

func opened(t *testing.T, dir datadir.Dir) *Store {
	store, err := Open(dir)
	testenv.Must(t, err)
	t.Cleanup(func() { testenv.Must(t, store.Close()) })
	return store
}

func withChat(t *testing.T, store *Store, id, workspace string, records ...protocol.Record) []protocol.Entry {
	_, err := store.CreateChat(id, "test", protocol.NewChat{Workspace: workspace})
	testenv.Must(t, err)
	entries, err := store.Append(id, "run", records...)
	testenv.Must(t, err)
	return entries
}

func TestEveryKindOfRecordSurvivesAReopen(t *testing.T) {
	name := "odd #%20 é"
	if runtime.GOOS != "windows" {
		name += "?"
	}
	dir, err := datadir.At(filepath.Join(t.TempDir(), name))
	testenv.Must(t, err)
	records := protocol.Records()[:8]
	records = append(records, protocol.Compaction{History: []byte("[]")}, protocol.UserMessage{Text: "'\x00世界"})
	written := withChat(t, opened(t, dir), "a", "", records...)
	read, err := opened(t, dir).Entries("a", 0)
	if err != nil || !reflect.DeepEqual(read, written) || read[3].Seq != 4 || read[3].Parent != 3 {
		t.Errorf("read %+v, %v", read, err)
	}
	if info, err := os.Stat(dir.Database()); err != nil || !testenv.IsPrivate(t, dir.Database()) || info.Size() == 0 {
		t.Errorf("the database file: %v, %v", info, err)
	}
}

func TestTheLogCannotBeRewritten(t *testing.T) {
	store := opened(t, testenv.DataDir(t))
	withChat(t, store, "a", "", protocol.UserMessage{Text: "hi"})
	for _, statement := range []string{"UPDATE entries SET data = '{}'", "DELETE FROM entries"} {
		if err := store.db.Exec(statement).Error; err == nil || !strings.Contains(err.Error(), "append-only") {
			t.Errorf("%s: %v", statement, err)
		}
	}
	testenv.Must(t, store.db.Exec("DELETE FROM chats").Error)
}

func TestChatsFollowTheirLogs(t *testing.T) {
	store := opened(t, testenv.DataDir(t))
	withChat(t, store, "old", "/w", protocol.RunStarted{}, protocol.UserMessage{Text: " first\nmore"}, protocol.Question{})
	withChat(t, store, "new", "/w", protocol.UserMessage{Attachments: []string{"/a/b.txt"}}, protocol.RunEnded{})
	withChat(t, store, "unused", "/w")
	chats, err := store.Chats(10, 0)
	if err != nil || len(chats) != 2 || chats[0].Title != "b.txt" || chats[1].Title != "first" || chats[1].State != protocol.Waiting {
		t.Errorf("chats = %+v, %v", chats, err)
	}
	if latest, err := store.LatestChat("/w"); err != nil || latest.ID != "new" {
		t.Errorf("latest = %+v, %v", latest, err)
	}
	if _, err := store.LatestChat("/other"); !errors.Is(err, ErrNoChat) {
		t.Errorf("error = %v", err)
	}
}

func TestSeveralConnectionsAppendWithoutGaps(t *testing.T) {
	dir := testenv.DataDir(t)
	withChat(t, opened(t, dir), "a", "")
	var group sync.WaitGroup
	for range 3 {
		store := opened(t, dir)
		group.Go(func() {
			for range 20 {
				if _, err := store.Append("a", "run", protocol.Reply{}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	if entries, err := opened(t, dir).Entries("a", 59); err != nil || len(entries) != 1 || entries[0].Seq != 60 {
		t.Errorf("entries = %+v, %v", entries, err)
	}
}

func TestMigrationBacksUpFirstAndIsAllOrNothing(t *testing.T) {
	dir := testenv.DataDir(t)
	withChat(t, opened(t, dir), "a", "", protocol.UserMessage{Text: "kept"})
	if _, err := openFile(dir, append(migrations(), "DROP TABLE entries", "NOT SQL")); err == nil {
		t.Fatal("a broken migration passed")
	}
	if entries, err := opened(t, dir).Entries("a", 0); err != nil || len(entries) != 1 {
		t.Fatalf("after a failed migration: %v, %v", entries, err)
	}
	newer, err := openFile(dir, append(migrations(), "DROP TABLE entries"))
	testenv.Must(t, err)
	testenv.Must(t, newer.Close())
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "newer OSagent") {
		t.Errorf("opening a newer database: %v", err)
	}

	backups, _ := filepath.Glob(fmt.Sprintf("%s.v%d-*.bak", dir.Database(), len(migrations())))
	restored := testenv.DataDir(t)
	testenv.Must(t, os.Rename(backups[len(backups)-1], restored.Database()))
	if entries, err := opened(t, restored).Entries("a", 0); err != nil || len(entries) != 1 {
		t.Errorf("the backup holds %v, %v", entries, err)
	}
}

func TestADeletedChatsTextLeavesTheFiles(t *testing.T) {
	dir := testenv.DataDir(t)
	store := opened(t, dir)
	withChat(t, store, "a", "", protocol.UserMessage{Text: strings.Repeat("open-sesame ", 2000)})
	testenv.Must(t, store.DeleteChat("a"))
	if strings.Contains(testenv.Read(t, dir.Database())+testenv.Read(t, dir.Database()+"-wal"), "open-sesame") {
		t.Error("it is still there")
	}
}
