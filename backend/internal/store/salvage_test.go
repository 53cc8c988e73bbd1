package store

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"osagent/backend/internal/database"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/testenv"
)

// filled returns a closed database with three chats of 20 long messages, and their logs.
func filled(t *testing.T) (datadir.Dir, map[string][]protocol.Entry) {
	dir, logs := testenv.DataDir(t), map[string][]protocol.Entry{}
	store := opened(t, dir)
	for _, id := range []string{"a", "b", "c"} {
		var records []protocol.Record
		for i := range 20 {
			records = append(records, protocol.UserMessage{Text: "walrus", Notes: fmt.Sprintf("<%s%d>", id, i) + strings.Repeat("x", 3000)})
		}
		logs[id] = withChat(t, store, id, "", append(records, protocol.RunEnded{})...)
	}
	testenv.Must(t, store.DB().Exec("INSERT INTO privacy_salt VALUES (x'')").Error)
	testenv.Must(t, store.Close())
	return dir, logs
}

func TestDamageThatShowsLaterIsSalvagedOnceNobodyHasTheFileOpen(t *testing.T) {
	dir, logs := filled(t)
	testenv.Garble(t, dir.Database(), `\u003cb10\u003e`)
	first := opened(t, dir)
	var salt, saltAfter []string
	testenv.Must(t, first.DB().Raw("SELECT hex(salt) FROM privacy_salt").Scan(&salt).Error)
	if _, err := first.Entries("b", 0); err == nil || !strings.Contains(err.Error(), dir.Database()+" is damaged. Quit OSagent") {
		t.Fatalf("error = %v", err)
	}
	second := opened(t, dir)
	late := withChat(t, second, "late", "", protocol.UserMessage{Text: "still saved"})
	if aside := database.SetAside(dir.Database()); aside != nil {
		t.Fatalf("it was set aside as %s while it was open", aside)
	}
	testenv.Must(t, first.Close())
	testenv.Must(t, second.Close())
	damaged := testenv.Read(t, dir.Database())

	mended := opened(t, dir)
	logs["b"], logs["late"] = logs["b"][:10], late
	for id, want := range logs {
		if got, err := mended.Entries(id, 0); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s has %d entries, not %d: %v", id, len(got), len(want), err)
		}
	}
	aside, notice := database.SetAside(dir.Database()), database.Notice(dir.Database())
	if len(aside) != 1 || testenv.Read(t, aside[0]) != damaged || !strings.Contains(notice, aside[0]) || !strings.Contains(notice, "3 whole, 1 cut short, 0 lost") {
		t.Errorf("set aside as %q, with the notice %q", aside, notice)
	}
	testenv.Must(t, mended.DB().Raw("SELECT hex(salt) FROM privacy_salt").Scan(&saltAfter).Error)
	if found, err := mended.SearchChats("walrus", 10, 0); err != nil || len(found) != 3 || !reflect.DeepEqual(salt, saltAfter) {
		t.Errorf("the search found %d, %v; the salt was %q and is %q", len(found), err, salt, saltAfter)
	}
	if next, err := mended.Append("b", "run", protocol.RunEnded{}); err != nil || next[0].Seq != 11 || mended.DB().Exec("DELETE FROM entries").Error == nil {
		t.Errorf("the log does not go on as an append-only one: %+v, %v", next, err)
	}
}

func TestWhereverTheDamageIsTheNextOpenGivesASoundDatabase(t *testing.T) {
	dir, logs := filled(t)
	whole, random := testenv.Read(t, dir.Database()), rand.New(rand.NewPCG(1, 1))
	pages := len(whole) / 4096
	damages := map[string]string{"no database": strings.Repeat("junk", 500), "cut short": whole[:(pages-10)*4096]}
	for _, page := range append(random.Perm(pages)[:3], 0, 1) {
		damages[fmt.Sprint("page ", page)] = whole[:page*4096] + strings.Repeat("rubbish ", 512) + whole[(page+1)*4096:]
	}
	for name, damaged := range damages {
		dir := testenv.DataDir(t)
		testenv.Write(t, dir.Database(), damaged)
		if sound, err := database.Check(t.Context(), dir.Database()); sound || err != nil {
			continue // a free page
		}
		store := opened(t, dir)
		aside := database.SetAside(dir.Database())
		if sound, err := database.Check(t.Context(), dir.Database()); !sound || len(aside) != 1 || testenv.Read(t, aside[0]) != damaged {
			t.Errorf("%s: sound: %v, %v; set aside as %q", name, sound, err, aside)
		}
		for id, log := range logs {
			if got, err := store.Entries(id, 0); err != nil || !reflect.DeepEqual(got, log[:len(got)]) {
				t.Errorf("%s: %s is not the start of what it was: %v", name, id, err)
			}
		}
		if want := map[string]string{"cut short": "carried over", "page 1": "3 whole"}[name]; !strings.Contains(database.Notice(dir.Database()), want) {
			t.Errorf("%s: %s", name, database.Notice(dir.Database()))
		}
	}
}

func TestASoundDatabaseIsNeverSetAside(t *testing.T) {
	dir, logs := filled(t)
	suspicion := dir.Database() + ".suspect"
	testenv.Write(t, suspicion, "")
	writer := opened(t, dir)
	if testenv.Exists(suspicion) {
		t.Error("it would be checked at every start")
	}
	locked := writer.DB().Begin()
	defer locked.Rollback()
	testenv.Must(t, os.WriteFile(suspicion, nil, 0o600))
	reader := opened(t, dir)
	testenv.Must(t, reader.DB().Exec("PRAGMA busy_timeout = 0").Error)
	if _, err := reader.Append("a", "run", protocol.RunEnded{}); err == nil || !strings.Contains(err.Error(), "is locked by another program") {
		t.Errorf("error = %v", err)
	}
	if got, err := reader.Entries("a", 0); err != nil || len(got) != len(logs["a"]) || database.SetAside(dir.Database()) != nil {
		t.Errorf("%d entries, %v", len(got), err)
	}
}

func TestAFileThatIsNoDatabaseAnyMoreStaysWhileItIsOpen(t *testing.T) {
	dir, _ := filled(t)
	opened(t, dir)
	testenv.Garble(t, dir.Database(), "SQLite format 3")
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "is damaged. Quit OSagent") || database.SetAside(dir.Database()) != nil {
		t.Errorf("error = %v, set aside as %q", err, database.SetAside(dir.Database()))
	}
}
