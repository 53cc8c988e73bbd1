package tests

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func TestAKeyGoesToTheRealKeyringAndNowhereElse(t *testing.T) {
	const key = "sk-0123456789-secret"
	w := newWorld(t, modeltest.Fail(401, "no key"), modeltest.Say("OK"), modeltest.Bash("env; cat ~/.osagent/.secrets.json"), modeltest.Say("Done"))
	testenv.Write(t, w.data.Config(), "{}")
	without := w.env
	w.startKeyring()

	add := w.osagent("providers", "add", w.model.URL, "--name", "mine")
	add.converse("API key (not shown): ", key)
	add.awaitStderr("Now using scripted")
	add.want(0, "", "Its key is in the system's keyring")
	w.osagent("ask", "look around").want(0, "Done\n", "")
	if request := w.model.LastRequest(); request.Header.Get("Authorization") != "Bearer "+key || strings.Contains(request.Raw+add.stderr.String(), key) {
		t.Errorf("sent %+v; the terminal showed %s", request, &add.stderr)
	}
	testenv.Must(t, filepath.WalkDir(w.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(testenv.Read(t, path), key) {
			t.Errorf("the key is in %s", path)
		}
		return err
	}))
	w.prints("mine (in use)  scripted  "+w.model.URL+"  keyring", "providers")
	w.prints("scripted\n", "providers", "models", "mine")

	elsewhere := w.osagent("ask", "hi")
	elsewhere.Env = without
	elsewhere.want(1, "", "unlock the keyring, enter the key again, or set OSAGENT_API_KEY")
	w.prints("Removed mine", "providers", "remove", "mine")
	w.osagent("--provider", "mine", "ask", "hi").want(1, "", "there is no such provider")
	w.wantKeyringItems(0)
}

func TestDeletingTheDataEmptiesTheKeyringOrDeletesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	without := w.env
	w.startKeyring()
	w.publish("linux", "built", w.work)
	testenv.Must(t, w.command("sh", "install.sh", "--core", ".").Run())
	add := w.osagent("providers", "add", w.model.URL, "--name", "mine", "--model", "m", "--key", "--no-test")
	add.Stdin = strings.NewReader("sk-0123456789-secret\n")
	testenv.Must(t, add.Run())
	w.wantKeyringItems(1)

	uninstall := []string{filepath.Join(w.home, ".local/bin/osagent"), "uninstall", "--yes", "--delete-data"}
	locked := w.command(uninstall...)
	locked.Env = without
	locked.want(1, "", "unlock it and try again")
	w.prints("keyring", "providers")

	w.command(uninstall...).want(0, "Deleted your data in "+string(w.data)+".\nRemoved OSagent.\n", "")
	w.wantKeyringItems(0)
}

func (w *world) startKeyring() {
	w.startBus()
	keyring := w.command(testenv.Program(w.t, "gnome-keyring-daemon"), "--foreground", "--unlock", "--components=secrets")
	keyring.Stdin = strings.NewReader("password")
	keyring.start()
	testenv.Eventually(w.t, "the keyring is up", func() bool { return w.keyringProperty("Locked").Run() == nil })
}

func (w *world) keyringProperty(name string) *process {
	return w.command("dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets/collection/login",
		"org.freedesktop.DBus.Properties.Get", "string:org.freedesktop.Secret.Collection", "string:"+name)
}

func (w *world) wantKeyringItems(count int) {
	w.t.Helper()
	if items := w.keyringProperty("Items").output(); strings.Count(items, "object path") != count {
		w.t.Errorf("the keyring holds %s, want %d items", items, count)
	}
}

func TestBothProtocolsOnARealServer(t *testing.T) {
	w := newWorld(t)
	testenv.Write(t, w.data.Config(), "{}")
	w.prints("Chats get a context of 4,096 tokens.\nIt cannot see images.", "providers", "add", w.startLlama(), "--name", "real")
	for _, api := range []string{"chat", "responses"} {
		w.prints("Saved real", "providers", "edit", "real", "--api", api, "--no-test")
		w.prints(api+".txt", "--no-thinking", "ask", "--json", "Run the command: touch "+api+".txt")
		if !testenv.Exists(filepath.Join(w.work, api+".txt")) {
			t.Errorf("with %s, the command did not run", api)
		}
	}
}
