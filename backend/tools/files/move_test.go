package files_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/internal/tooltest"
	"osagent/internal/testenv"
)

// moves writes "a>b c>d" as arguments.
func moves(pairs string) string {
	var steps []string
	for pair := range strings.FieldsSeq(pairs) {
		from, to, _ := strings.Cut(pair, ">")
		steps = append(steps, fmt.Sprintf(`{"from":%q,"to":%q}`, from, to))
	}
	return `{"moves":[` + strings.Join(steps, ",") + `]}`
}

// layout lists the files, each with the name that it started with if that differs.
func layout(w *tooltest.World) string {
	var names []string
	testenv.Must(w, fs.WalkDir(os.DirFS(w.Workspace), ".", func(name string, entry fs.DirEntry, err error) error {
		if entry.Type().IsRegular() {
			names = append(names, strings.TrimSuffix(name+"="+w.Read(name), "="+name))
		}
		return err
	}))
	return strings.Join(names, " ")
}

func TestMoves(t *testing.T) {
	for _, c := range []struct{ before, moves, after, says string }{
		{"a", "a>b", "b=a", "a → b"},
		{"a", "a>A", "A=a", "moved 1 item"},
		{"a d/x", "a>d", "d/a=a d/x", ""},
		{"a b", "a>new/deep/ b>new/deep", "new/deep/a=a new/deep/b=b", ""},
		{"d/x", "d/>e", "e/x=d/x", ""},
		{"a b", "a>t b>a t>b", "a=b b=a", ""},
		{".hidden Docs/old a.JPG b.png c.pdf d e/f", "*.{jpg,png}>Pics/ *.pdf>Docs *.zip>Zips/ *>Other/",
			".hidden Docs/c.pdf=c.pdf Docs/old Other/d=d Other/e/f=e/f Pics/a.JPG=a.JPG Pics/b.png=b.png", "Nothing matches *.zip"},
		{".git/c.jpg P/d.jpg a.jpg x/y/b.jpg", "**/*.jpg>P/", ".git/c.jpg P/a.jpg=a.jpg P/b.jpg=x/y/b.jpg P/d.jpg", "already in its place"},
		{"[x]/a[1].txt [x]/a1.txt", "[x]/a[1].txt>b [x]/*>c/", "b=[x]/a[1].txt c/a1.txt=[x]/a1.txt", ""},
		{"D/a a b", "a>D/a2 *>D/", "D/a D/a2=a D/b=b", ""},
		{"scan1.pdf", "scan*>tax.pdf", "tax.pdf=scan1.pdf", ""},
		{"a b c", "c>d a>b", "", "are taken"},
		{"A a", "a>A", "", "are taken"},
		{"x/a y/a", "*/a>z/", "", "are taken"},
		{"a", "a>b absent>c", "", "absent does not exist"},
		{"a", "a>b a>c", "", "an earlier move takes it"},
		{"d/x", "d>d/e/", "", "into itself"},
		{"a d/x", "d>e a>e/", "", "another call"},
		{"a b", "a>b/", "", "not a folder"},
		{"a.txt b.txt", "*.txt>c.txt", "", "must be a folder"},
		{"a.txt", "*.txt>*.md", "", "wildcard"},
		{"a", "*.zip>b/", "", "Nothing matches"},
		{"a", "a>", "", "empty"},
		{"a b", "a>c b>../out", "", "outside the folders"},
		{"a", "a>~/.ssh/authorized_keys", "", "hidden"},
		{"a", "a>.git/hooks/pre-commit", "", "protected"},
		{"d/hooks/pre-commit", "d>.git", "", "protected"},
		{"a", ".>/tmp/all", "", "own folders"},
	} {
		w := newWorld(t)
		w.Touch(strings.Fields(c.before)...)
		if call := w.Call("move_files", moves(c.moves)); c.after == "" {
			c.after = c.before
			call.Fails(c.says)
		} else {
			call.Says(c.says)
		}
		if got := layout(w); got != c.after {
			t.Errorf("%s with %s: %s", c.before, c.moves, got)
		}
	}
}

func TestAMoveDeclaresAllItTouchesAndDoesNoMore(t *testing.T) {
	w := newWorld(t)
	w.Touch("a.jpg")
	before, _ := os.Stat(w.Path("a.jpg"))
	dry := w.Call("move_files", `{"moves":[{"from":"*.jpg","to":"x/y/"}],"dry_run":true}`).Lists("a.jpg → x/y/a.jpg")
	if dry.Effects.Risk != agent.ReadOnly || testenv.Exists(w.Path("x")) {
		t.Errorf("the dry run: %+v", dry.Effects)
	}
	w.CallThrough("move_files", moves("*.jpg>x/y/"), func(ctx context.Context, effects agent.Effects) context.Context {
		wantWrites(w, effects, "a.jpg", "x", "x/y", "x/y/a.jpg")
		if preview := effects.Preview(); preview.Summary != "move 1 item" || !strings.HasPrefix(preview.Text, "a.jpg → x/y/a.jpg") {
			t.Errorf("preview = %+v", preview)
		}
		w.Touch("late.jpg")
		return ctx
	}).Says()
	if after, _ := os.Stat(w.Path("x/y/a.jpg")); !os.SameFile(before, after) || layout(w) != "late.jpg x/y/a.jpg=a.jpg" {
		t.Errorf("got %s", layout(w))
	}
}

func TestAFileThatAppearsMeanwhileIsNotOverwritten(t *testing.T) {
	w := newWorld(t)
	w.Touch("a", "b", "c")
	call := w.CallThrough("move_files", moves("*>d/"), func(ctx context.Context, _ agent.Effects) context.Context {
		w.Touch("d/b")
		return ctx
	}).Fails("Moved the first 1 of 3", "d/b already exists")
	if layout(w) != "b c d/a=a d/b" || call.Display.Summary != "moved 1 of 3" {
		t.Errorf("got %s, %+v", layout(w), call.Display)
	}
}

func TestALinkMovesAndItsTargetStays(t *testing.T) {
	w := newWorld(t)
	w.Touch("../.ssh/key", "real/x")
	w.Link("link", filepath.Join(w.Home, ".ssh/key"))
	w.Link("door", "real")
	wantWrites(w, w.Call("move_files", moves("link>door")).Says().Effects, "link", "real/link")
	if target, _ := os.Readlink(w.Path("real/link")); target != filepath.Join(w.Home, ".ssh/key") || !testenv.Exists(target) {
		t.Errorf("the link leads to %q", target)
	}
}

func TestWhatAFolderCarriesIsJudgedToo(t *testing.T) {
	w := newWorld(t)
	w.Touch("clone/.git/config", "../.docker/config.json", "staged/bin/ls")
	w.Writable = []string{w.Home}
	w.Call("move_files", moves("~/.docker>loot")).Fails("holds credentials")
	w.Call("move_files", moves("clone/.git>kept")).Fails("protected")
	wantWrites(w, w.Call("move_files", moves("clone>kept")).Says().Effects, "clone", "kept")
	w.Writable = nil
	w.CallThrough("move_files", moves("staged>~/.local"), approving(w)).Fails("would create", "protected")
	if testenv.Exists(w.Path("../.local")) || testenv.Exists(w.Path("loot")) {
		t.Error("something moved")
	}
}

func TestAnApprovedMoveLeavesTheWorkspace(t *testing.T) {
	w := newWorld(t)
	w.Touch("a", "../Downloads/b")
	w.CallThrough("move_files", moves("a>~/Documents/new/ ~/Downloads/b>."), approving(w)).Says()
	if layout(w) != "b=../Downloads/b" || w.Read("../Documents/new/a") != "a" {
		t.Errorf("got %s", layout(w))
	}
}

func TestHundredsOfMovesAreSummedUp(t *testing.T) {
	w := newWorld(t)
	for i := range 300 {
		w.Touch(fmt.Sprintf("%03d.jpg", i))
	}
	call := w.Call("move_files", moves("*.jpg>P/")).Lists("300 items to " + w.Path("P"))
	if strings.Count(call.Display.Text, "→") != 300 {
		t.Errorf("the screen got %s", call.Display.Text)
	}
}

func BenchmarkMove500(b *testing.B) {
	w := newWorld(b)
	for i := range 500 {
		w.Touch(fmt.Sprintf("a/%03d.jpg", i))
	}
	for from, to := "a", "b"; b.Loop(); from, to = to, from {
		w.Call("move_files", moves(from+"/*>"+to+"/")).Says("500 items")
	}
}
