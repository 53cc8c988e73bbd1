package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

func TestRefusalsSayWhyAndWhere(t *testing.T) {
	f := newFixture(t)
	f.ConfineReads = true
	for name, want := range map[string]error{
		"work/a": nil, "notes": ErrOutside, ".bashrc": ErrProtected, "work/deep/.git/hooks/pre-push": ErrProtected, "work/.git": ErrProtected, ".ssh/a": ErrHidden,
	} {
		path, err := f.view().CheckWrite("~/" + name)
		for _, sentinel := range []error{ErrOutside, ErrProtected, ErrUnreadable, ErrHidden} {
			if errors.Is(err, sentinel) != errors.Is(want, sentinel) {
				t.Errorf("%s: %v", name, err)
			}
		}
		if errors.Is(err, fs.ErrPermission) != (want != nil) || (path == f.inHome(name)) == errors.Is(want, ErrHidden) {
			t.Errorf("%s: %q, %v", name, path, err)
		}
	}
	if path, err := f.view().Resolve("../notes"); path != f.inHome("notes") || !errors.Is(err, ErrUnreadable) {
		t.Errorf("%q, %v", path, err)
	}
}

func TestAnApprovalOpensExactlyWhatItNames(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		testenv.Write(t, f.inHome("other/.git/config"), "")
		for _, name := range []string{"new.txt", "a/b/c", ".bashrc", "work/.git/hooks/pre-push", "other", ".ssh/key"} {
			f.Approved = append(f.Approved, f.inHome(name))
		}
		for name, allowed := range map[string]bool{
			"new.txt": true, "a/b/c": true, ".bashrc": true, "work/.git/hooks/pre-push": true, "other/a": true,
			"beside.txt": false, "a/b/d": false, "work/.git/hooks/pre-commit": false, "other/.git/config": false, ".ssh/key": false,
		} {
			if err := f.view().WriteFile(f.inHome(name), []byte("x")); (err == nil) != allowed {
				t.Errorf("%s: %v", name, err)
			}
		}
		f.wantWrite(f.inHome(".bashrc"), f.inHome(".bashrc"), true)
		f.wantWrite(f.inHome("beside.txt"), f.inHome("beside.txt"), false)
		if view := f.view(); view.Protected(f.inHome(".bashrc")) || !view.Protected(f.inHome(".zshrc")) {
			t.Error("Protected does not follow the approvals")
		}
	})
}

func TestAnApprovalInThePrivateTmpStaysThere(t *testing.T) {
	f := newFixture(t)
	name := filepath.Base(f.Home) + "/.git/config"
	f.Approved = []string{"/tmp/" + name}
	testenv.Must(t, f.view().WriteFile("/tmp/"+name, nil))
	if !testenv.Exists(filepath.Join(f.tmp(), name)) {
		t.Error("it went to the real /tmp")
	}
}

func TestTheViewListsItsPlaces(t *testing.T) {
	f := newFixture(t)
	shown := t.TempDir()
	testenv.Write(t, f.inHome("work/inner/a"), "")
	testenv.Write(t, f.inHome(".ssh/key"), "")
	testenv.Must(t, os.Symlink("work/inner", f.inHome("link")))
	f.Writable, f.Approved = []string{"~/work", "~/work/inner", "~/link", "~/.ssh", shown}, []string{f.inHome("missing")}
	view := f.view()
	if got := view.Grants(); !slices.Equal(got, []string{f.Workspace, shown}) {
		t.Errorf("grants = %v", got)
	}
	if !slices.Contains(f.Hidden(), f.inHome(".ssh")) || slices.Contains(f.Hidden(), f.Workspace) {
		t.Errorf("hidden = %v", f.Hidden())
	}
	if !view.IsTemp(view.TempFolder()+"/a") || view.IsTemp(shown+"/a") || view.IsTemp(f.Workspace) {
		t.Error("IsTemp is wrong")
	}
}

const makeRepository = `git init -q && git config user.name me && git config user.email me@example.com && echo 1 >a && git add a && git commit -qm one`

func TestARepositoryWorksButItsHooksAndSettingsStay(t *testing.T) {
	testenv.Program(t, "git")
	f := newFixture(t)
	f.must(makeRepository + ` && git worktree add -q tree && git init -q --bare .git/modules/lib/sub`)
	f.must(`git checkout -qb other && echo 2 >a && git stash -q && git stash pop -q && git commit -qam two && git checkout -q - && git gc -q`)
	for _, name := range []string{"config", "hooks/pre-commit", "worktrees/tree/commondir", "modules/lib/sub/config", "modules/lib/sub/hooks/update"} {
		path := f.inHome("work/.git/" + name)
		if f.wantWrite(path, path, false); !f.view().Enforces(path) {
			t.Errorf("%s is not said to be enforced", name)
		}
	}
	f.mustNot("git config core.pager x", "mv .git aside", "mv .git/hooks aside", "mv .git/modules aside", "ln .git/config linked")
	for _, name := range []string{".git/commondir", "nested/.git/config"} {
		if f.view().Enforces(f.inHome("work/" + name)) {
			t.Errorf("%s is said to be enforced", name)
		}
	}
	f.Approved = []string{f.inHome("work/.git/config")}
	f.must("git config core.pager x")
	f.mustNot("touch .git/hooks/pre-commit")
	f.Approved = []string{f.inHome("work/.git")}
	f.must("rm -r .git")
}

func TestGitWorksFromTheStart(t *testing.T) {
	testenv.Program(t, "git")
	eachKind(t, func(_ *testing.T, f *fixture) {
		f.must(makeRepository)
		f.must(`git checkout -qb other && echo 2 >a && git stash -q && git stash pop -q && git commit -qam two && git clone -q . copy`)
	})
}

func TestARepositoryInsideAWiderGrantIsPinnedButNotWalledOff(t *testing.T) {
	f := newFixture(t)
	f.Workspace, f.Writable = f.inHome("work/project"), []string{"~/work"}
	testenv.Write(t, f.inHome("work/project/.git/config"), "")
	for _, f.ConfineReads = range []bool{false, true} {
		f.mustNot("echo x >.git/config", "mv .git aside", "mv ../project ../aside")
		if !f.moves("work/project/a", "work/a") {
			t.Error("a move copied")
		}
	}
}

func TestProfilesAreProtectedInAGrantAndBehindLinks(t *testing.T) {
	f := newFixture(t)
	testenv.Write(t, f.inHome("work/zshrc"), "")
	testenv.Must(t, os.Symlink("work/zshrc", f.inHome(".zshrc")))
	f.wantWrite("zshrc", f.inHome("work/zshrc"), false)
	f.Writable = []string{"~"}
	testenv.Write(t, f.inHome(".bashrc"), "")
	testenv.Write(t, f.inHome(".config/autostart/a"), "")
	for name, allowed := range map[string]bool{".bashrc": false, ".config/autostart/b": false, ".config/other": true} {
		f.wantWrite(f.inHome(name), f.inHome(name), allowed)
	}
}

func TestAReplacedConfigNeedsANewSandbox(t *testing.T) {
	f := newFixture(t)
	config := f.inHome("work/.git/config")
	testenv.Write(t, config, "")
	before := f.view()
	if testenv.Write(t, f.inHome("work/.git/index"), ""); !before.Same(f.view()) {
		t.Error("an ordinary file counted")
	}
	testenv.Write(t, config+".lock", "")
	testenv.Must(t, os.Rename(config+".lock", config))
	if before.Same(f.view()) {
		t.Error("the new config would be writable")
	}
}

func TestHintsNameWhatToAskFor(t *testing.T) {
	testenv.Program(t, "git")
	eachKind(t, func(t *testing.T, f *fixture) {
		f.must(makeRepository)
		testenv.Write(t, f.inHome("My Files/a"), "")
		for script, need := range map[string]string{
			`touch ~/"My Files/b"`:        f.inHome("My Files"),
			`echo x >~/"My Files/a"`:      f.inHome("My Files"),
			`mkdir -p "../My Files/b/c"`:  f.inHome("My Files"),
			`touch ~/new`:                 "host",
			`git config core.pager x`:     f.inHome("work/.git/config"),
			`echo x >.git/hooks/pre-push`: f.inHome("work/.git/hooks/pre-push"),
			`cat missing/file`:            "",
		} {
			if f.view().Kind == Landlock && strings.Contains(need, ".git") { // it lets these through
				continue
			}
			output, _ := f.run("bash", "-c", script)
			if hint := f.view().Hint(output); need == "" && hint != "" || need != "" && !strings.Contains(hint, `needs: ["`+need+`"]`) {
				t.Errorf("%s gave %q", output, hint)
			}
		}
		for output, need := range map[string]string{"curl: (6) Could not resolve host: example.com": "network", "Error: Can't open display:": "host"} {
			if hint := f.Hint(output); !strings.Contains(hint, `needs: ["`+need+`"]`) {
				t.Errorf("%s gave %q", output, hint)
			}
		}
	})
}

func FuzzNamedPaths(f *testing.F) {
	f.Add("mv: cannot move 'a b' to ‘/c’: /d/e: x/y")
	f.Fuzz(func(t *testing.T, line string) {
		for _, name := range namedPaths(line) {
			if name == "" || !strings.Contains(line, name) {
				t.Errorf("found %q", name)
			}
		}
	})
}
