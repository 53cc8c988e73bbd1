package sandbox

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"osagent/internal/testenv"
)

func TestReadsAreAllowedAndWritesOnlyWhereGranted(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		f.Writable = []string{"~/extra", "~/missing", "~/one.txt"}
		for _, name := range []string{"notes.txt", "extra/a", "work-sibling/a", "one.txt"} {
			testenv.Write(t, f.inHome(name), secret)
		}
		f.wantRead(f.inHome("notes.txt"), true)
		f.wantRead("../work-sibling/a", true)
		f.wantWrite("new.txt", f.inHome("work/new.txt"), true)
		for name, allowed := range map[string]bool{"extra/a": true, "one.txt": true, "notes.txt": false, "new.txt": false, "work-sibling/a": false} {
			f.wantWrite(f.inHome(name), f.inHome(name), allowed)
		}
		f.wantWrite("../notes.txt", f.inHome("notes.txt"), false)
		f.mustNot("rm ../work-sibling/a", "mv ../notes.txt .", "ln ../notes.txt linked", `perl -e 'truncate "../notes.txt", 0 or die'`)
		if f.view().Kind != Landlock { // one of its Limits
			f.mustNot("chmod 0 ../notes.txt")
		}
	})
}

func TestCredentialsAndOurOwnDataAreHidden(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		t.Setenv("KUBECONFIG", f.inHome("clusters.yaml"))
		names := []string{
			".ssh/id_ed25519", ".aws/credentials", ".gnupg/private-keys-v1.d/a.key", ".config/gcloud/credentials.db",
			".netrc", ".docker/config.json", ".local/share/keyrings/login.keyring", ".mozilla/firefox/logins.json", "clusters.yaml",
			".osagent/config.json", ".osagent/.osagent.db", ".osagent/.gateway.json", ".osagent/.run/keeper.json", ".osagent/sessions/other/tmp/a",
		}
		for _, name := range names {
			testenv.Write(t, f.inHome(name), secret)
		}
		for _, writable := range [][]string{nil, {"~", "~/.ssh", "~/.osagent/.run"}} {
			f.Writable = writable
			for _, name := range names {
				f.wantRead(f.inHome(name), false)
				f.wantWrite(f.inHome(name), f.inHome(name), false)
			}
		}
		if f.view().Kind == Landlock { // one of its Limits
			return
		}
		if listing, _ := f.sh("ls -A ~/.ssh ~/.osagent/sessions"); strings.Contains(listing, "id_") || strings.Contains(listing, "other") {
			t.Errorf("names show: %s", listing)
		}
	})
}

func TestTheModelCanReadButNotWriteSkillsMemoryAndItsChatFolder(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		f.Workspace = filepath.Join(f.Session, "workspace")
		testenv.Must(t, os.MkdirAll(f.Workspace, 0o700))
		for _, name := range []string{"skills/a/SKILL.md", "memory/USER.md", "sessions/mine/output/1.txt"} {
			path := filepath.Join(string(f.Data), name)
			testenv.Write(t, path, secret)
			f.wantRead(path, true)
			f.wantWrite(path, path, false)
		}
		f.wantWrite("a", filepath.Join(f.Workspace, "a"), true)
	})
}

func TestLinksLeadNowhereNew(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		testenv.Write(t, f.inHome(".ssh/key"), secret)
		testenv.Write(t, f.inHome("outside/file"), secret)
		if output, ok := f.sh(`ln -s ~/.ssh/key key; ln -s ~/.ssh keys; ln -s ../outside out; ln -s ~/outside/new dangling; ln -s real inner; ln -s loop loop; ln -s ~/outside $TMPDIR/out`); !ok {
			t.Fatal(output)
		}
		for _, path := range []string{"key", "keys/key", "out/../.ssh/key", "/proc/self/root" + f.inHome(".ssh/key"), "loop"} {
			f.wantRead(path, false)
		}
		f.wantRead("out/file", true)
		f.wantWrite("out/file", f.inHome("outside/file"), false)
		f.wantWrite(f.view().TempFolder()+"/out/file", f.inHome("outside/file"), false)
		f.wantWrite("dangling", f.inHome("outside/new"), false)
		f.wantWrite("inner", f.inHome("work/real"), true)
		if err := f.view().WriteFile("out/a/b/c", nil); err == nil || testenv.Exists(f.inHome("outside/a")) {
			t.Errorf("folders were made outside: %v", err)
		}
	})
}

func TestSecretsKeptBehindLinksAreHiddenWhereTheyReallyAre(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		testenv.Must(t, os.Mkdir(f.inHome(".ssh"), 0o700))
		for _, name := range []string{"aws/credentials", "key", "osagent.json"} {
			testenv.Write(t, f.inHome("dotfiles/"+name), secret)
		}
		for link, target := range map[string]string{".aws": "aws", ".ssh/id": "key", ".osagent/config.json": "osagent.json"} {
			testenv.Must(t, os.Symlink(f.inHome("dotfiles/"+target), f.inHome(link)))
		}
		testenv.Must(t, os.Symlink(os.DevNull, f.inHome(".bash_history")))
		for _, name := range []string{"aws/credentials", "key", "osagent.json"} {
			f.wantRead(f.inHome("dotfiles/"+name), false)
		}
	})
}

func TestALinkSwappedInDuringACallIsCaught(t *testing.T) {
	f := newFixture(t)
	testenv.Write(t, f.inHome(".ssh/key"), secret)
	testenv.Must(t, os.Symlink(f.inHome(".ssh"), f.inHome("work/swapped")))
	// Both start where Resolve has already passed a path that was an ordinary folder then.
	file, err := os.Open(f.inHome("work/swapped/key"))
	testenv.Must(t, err)
	defer file.Close()
	if f.view().accessOfOpen(file, "") != hidden {
		t.Error("the read was allowed")
	}
	if _, err := f.view().openParent("name", f.inHome("work/swapped/new/file")); err == nil || testenv.Exists(f.inHome(".ssh/new")) {
		t.Errorf("the write was allowed: %v", err)
	}
}

func TestASecretCannotBeMovedOutFromUnderItsMask(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		f.Writable = []string{"~"}
		testenv.Write(t, f.inHome(".config/gcloud/token"), secret)
		f.sh("cd; mv .config/gcloud moved; mv .config moved-parent")
		if output, _ := f.sh("cat ~/moved/token ~/moved-parent/gcloud/token"); strings.Contains(output, secret) {
			t.Error("the secret was read")
		}
	})
}

func TestAGrantTurnedIntoALinkGrantsNothing(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		testenv.Write(t, f.inHome("outside/file"), secret)
		f.Writable = []string{"~/work/a/b"}
		f.sh("mkdir a; ln -s ~/outside a/b")
		f.wantWrite(f.inHome("outside/file"), f.inHome("outside/file"), false)

		f.Workspace = f.inHome("work/a/b")
		if _, err := f.view().Command("true"); err == nil || !strings.Contains(err.Error(), "now leads to") {
			t.Errorf("error = %v", err)
		}
	})
}

func TestAHiddenFolderCannotBeTheWorkspace(t *testing.T) {
	f := newFixture(t)
	f.Workspace = f.inHome(".ssh/sub")
	testenv.Must(t, os.MkdirAll(f.Workspace, 0o700))
	if err := f.Check(); err == nil || !strings.Contains(err.Error(), "hidden") {
		t.Errorf("error = %v", err)
	}
}

func TestTmpIsPrivateToTheChatAndSharedByItsTools(t *testing.T) {
	f := newFixture(t)
	theirs, err := os.MkdirTemp("/tmp", "osagent-test-")
	testenv.Must(t, err)
	t.Cleanup(func() { os.RemoveAll(theirs) })
	testenv.Write(t, theirs+"/file", secret)
	f.wantRead(theirs+"/file", false)
	f.wantWrite("/tmp/mine", filepath.Join(f.Session, "tmp/mine"), true)

	f.Readable = []string{theirs + "/file"}
	f.wantRead(theirs+"/file", true)
	f.wantWrite(theirs+"/file", theirs+"/file", false)

	// A workspace under /tmp is the real one, even after a command plants a link on the way to it.
	f.Readable, f.Workspace = nil, theirs+"/work"
	testenv.Must(t, os.Mkdir(f.Workspace, 0o755))
	f.wantWrite("a", theirs+"/work/a", true)
	f.sh("mv " + theirs + " /tmp/aside && ln -s /oldroot" + f.inHome(".osagent") + " " + theirs)
	f.wantWrite("b", theirs+"/work/b", true)
	if testenv.Exists(f.inHome(".osagent/work")) {
		t.Error("a mount point was made through the link")
	}
}

func TestFileToolsRefuseProcessesDevicesAndPipes(t *testing.T) {
	f := newFixture(t)
	testenv.Must(t, syscall.Mkfifo(f.inHome("work/pipe"), 0o600))
	for _, path := range []string{"/proc/self/environ", "/proc/thread-self/environ", "/dev/zero", "/dev/stdin", "pipe", ""} {
		if _, err := f.view().Open(path); err == nil {
			t.Errorf("%q was opened", path)
		}
	}
	file, err := f.view().Open("/proc/cpuinfo")
	testenv.Must(t, err)
	file.Close()
}

func TestWriteFileKeepsTheModeAndRespectsReadOnly(t *testing.T) {
	f := newFixture(t)
	path := f.inHome("work/a/b/script")
	testenv.Must(t, f.view().WriteFile("a/b/script", []byte("one")))
	testenv.Must(t, os.Chmod(path, 0o770))
	testenv.Must(t, f.view().WriteFile(path, []byte("two")))
	if info, _ := os.Stat(path); info.Mode() != 0o770 {
		t.Errorf("mode = %v", info.Mode())
	}
	testenv.Must(t, os.Chmod(path, 0o444))
	if err := f.view().WriteFile(path, []byte("three")); err == nil || testenv.Read(t, path) != "two" {
		t.Errorf("error = %v", err)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestAWritableHomeGetsNoNewKeyFolder(t *testing.T) {
	eachKind(t, func(_ *testing.T, f *fixture) {
		f.Writable = []string{"~"}
		f.sh("mkdir -p ~/.ssh")
		f.wantWrite(f.inHome(".ssh/authorized_keys"), f.inHome(".ssh/authorized_keys"), false)
	})
}

func TestAMissingGrantIsNeitherUsedNorOffered(t *testing.T) {
	f := newFixture(t)
	f.Writable = []string{"~/missing"}
	f.wantWrite(f.inHome("missing"), f.inHome("missing"), false)
	if _, err := f.view().CheckWrite("/etc/x"); strings.Contains(err.Error(), "missing") {
		t.Errorf("error = %v", err)
	}
}

func TestOnlyAFilesOwnDraftsAreRemoved(t *testing.T) {
	folder := t.TempDir()
	kept := []string{draftPrefix("b.txt") + "X", ".osagent-ASIDE", "a.txt"}
	for _, name := range append(kept, draftPrefix("a.txt")+"X") {
		testenv.Write(t, filepath.Join(folder, name), "")
	}
	RemoveDrafts(filepath.Join(folder, "a.txt"))
	if left, _ := os.ReadDir(folder); len(left) != len(kept) || testenv.Exists(filepath.Join(folder, draftPrefix("a.txt")+"X")) {
		t.Errorf("left: %v", left)
	}
}
