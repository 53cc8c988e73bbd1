//go:build unix

package install

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"

	"osagent/internal/release"
	"osagent/internal/testenv"
)

// unpacked makes a release whose core is a script. With none, it prints its version.
func unpacked(t *testing.T, version, script string, files ...string) release.Copy {
	c := release.Copy{Root: t.TempDir(), Manifest: release.Manifest{Edition: release.Core, Version: version, System: "linux", Files: append(files, "osagent", release.ManifestName)}}
	for _, file := range files {
		testenv.Write(t, c.Path(file), version+"\n"+menuCommand)
	}
	manifest, _ := json.Marshal(c.Manifest)
	testenv.Write(t, c.Path(release.ManifestName), string(manifest))
	testenv.Must(t, os.WriteFile(c.Path("osagent"), []byte("#!/bin/sh\n"+script+"\necho osagent "+version+"+abc\n"), 0o755))
	return c
}

func tree(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	testenv.Must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(path, root)] = testenv.Read(t, path)
		}
		return err
	}))
	return files
}

func placed(t *testing.T, source release.Copy, root string) release.Copy {
	installed, err := place(t.Context(), source, root)
	testenv.Must(t, err)
	return installed
}

// With a file of the user's in the folder, the swap goes file by file, as it always does on Windows.
func TestASwapIsWholeOrNothingAndLeavesTheUsersFiles(t *testing.T) {
	for _, own := range []map[string]string{{}, {"/share/mine": "mine"}} {
		root := filepath.Join(t.TempDir(), "osagent")
		placed(t, unpacked(t, "1.0.0", "", "gone/a", "share/b"), root)
		for name, text := range own {
			testenv.Write(t, root+name, text)
		}
		before := tree(t, root)
		folder, _ := os.Stat(root)
		for script, want := range map[string]string{
			"echo wrong libc; exit 1": "wrong libc", "echo osagent 3.0.0": "osagent 3.0.0", `case $0 in */new/*) ;; *) echo not here; exit 1; esac`: "not here",
		} {
			if _, err := place(t.Context(), unpacked(t, "2.0.0", script, "share/b", "new/c"), root); err == nil || !strings.Contains(err.Error(), want) || !maps.Equal(tree(t, root), before) {
				t.Fatalf("%s: %v, leaving %v", script, err, tree(t, root))
			}
		}
		next := unpacked(t, "2.0.0", "echo a warning >&2", "share/b", "new/c")
		installed, want := placed(t, next, root), tree(t, next.Root)
		if maps.Copy(want, own); !maps.Equal(tree(t, root), want) || testenv.Exists(root+"/gone") {
			t.Errorf("it holds %v", tree(t, root))
		}
		if now, _ := os.Stat(root); os.SameFile(folder, now) != (len(own) > 0) {
			t.Error("the folder is exchanged in one step when, and only when, all in it is ours")
		}
		if kept := testenv.Read(t, filepath.Join(sideFolder(root), previousName, "osagent")); kept != before["/osagent"] {
			t.Errorf("a running process of the old version would find %q", kept)
		}
		testenv.Must(t, Remove(installed))
		if left := tree(t, filepath.Dir(root)); len(left) != len(own) || testenv.Exists(root) != (len(own) > 0) {
			t.Errorf("removing it left %v", left)
		}
	}
}

func TestTwoInstallsDoNotRunAtOnce(t *testing.T) {
	installed := placed(t, unpacked(t, "1.0.0", ""), filepath.Join(t.TempDir(), "osagent"))
	lock := flock.New(filepath.Join(sideFolder(installed.Root), "lock"))
	testenv.Must(t, lock.Lock())
	defer lock.Close()
	if _, err := place(t.Context(), unpacked(t, "2.0.0", ""), installed.Root); err == nil || !strings.Contains(err.Error(), "under way") {
		t.Error(err)
	}
}

func userWith(t *testing.T, shell string) User {
	return User{Home: filepath.Join(t.TempDir(), "a $b"), Getenv: func(name string) string { return map[string]string{"SHELL": "/bin/" + shell}[name] }}
}

func TestRegisteringIsTakenBackAndSparesWhatIsTheUsers(t *testing.T) {
	user := userWith(t, "sh")
	source := unpacked(t, "1.0.0", "", menuEntry, "share/icons/a", "share/saved")
	installed, saved := placed(t, source, user.rootFor(source)), filepath.Join(user.Home, ".local/share/saved")
	testenv.Write(t, saved, "mine")
	testenv.Must(t, user.Register(installed))
	if entry := testenv.Read(t, filepath.Join(user.Home, ".local", menuEntry)); !strings.HasSuffix(entry, `/a \\$b/.local/lib/osagent/osagent-desktop"`+"\n") {
		t.Error(entry)
	}
	if !user.IsRegistered(installed) || user.IsRegistered(source) || !testenv.Exists(user.Home+"/.local/share/icons/a") {
		t.Error("the links do not lead to the installed copy")
	}
	testenv.Must(t, user.Unregister(installed))
	testenv.Must(t, Remove(installed))
	if left := tree(t, user.Home); !maps.Equal(left, map[string]string{"/.local/share/saved": "mine"}) {
		t.Error(left)
	}
	testenv.Write(t, user.bin()+"/osagent", "mine")
	if err := user.Register(source); err == nil || testenv.Read(t, user.bin()+"/osagent") != "mine" {
		t.Error("a program of the user's was replaced:", err)
	}
}

func TestEachShellFindsTheCommandInANewTerminal(t *testing.T) {
	for _, start := range []string{"bash -ic", "bash -lc", "zsh -ic", "fish -c", "sh -lc"} {
		shell, flags, _ := strings.Cut(start, " ")
		user, before := userWith(t, shell), map[string]string{"/.bashrc": "a=1\n", "/.bash_profile": "b=1\n", "/dotfiles/zsh": "c=1\n", "/.zshrc": "c=1\n"}
		for _, name := range []string{"/.bashrc", "/.bash_profile", "/dotfiles/zsh"} {
			testenv.Write(t, user.Home+name, strings.TrimSpace(before[name]))
		}
		testenv.Must(t, os.Symlink("dotfiles/zsh", user.Home+"/.zshrc"))
		for range 2 {
			_, err := user.AddToPath(release.Copy{})
			testenv.Must(t, err)
		}
		command := exec.Command(testenv.Program(t, shell), flags, "/usr/bin/printenv PATH")
		command.Env, command.SysProcAttr = []string{"HOME=" + user.Home, "PATH=/usr/bin:/bin"}, &syscall.SysProcAttr{Setsid: true}
		if path, err := command.Output(); strings.Count(string(path), user.bin()+":") != 1 {
			t.Errorf("%s has %s (%v)", start, path, err)
		}
		testenv.Must(t, user.RemoveFromPath(release.Copy{}))
		after := tree(t, user.Home)
		for name := range after {
			if strings.Contains(after[name], "added by OSagent") || before[name] != "" && strings.TrimSpace(after[name]) != strings.TrimSpace(before[name]) {
				t.Errorf("%s is left as %q", name, after[name])
			}
		}
		if _, err := os.Readlink(user.Home + "/.zshrc"); err != nil || testenv.Exists(user.Home+"/.profile") {
			t.Error("a link was replaced, or an empty file left:", err)
		}
	}
}
