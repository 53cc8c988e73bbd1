package skills

import (
	"archive/zip"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osagent/backend/internal/notefile"
	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

const sample = "---\nname: Sum_Up\ndescription: Sums up\n---\nRun scripts/a.sh\n"

func zipOf(t *testing.T, namesAndContents ...string) string {
	file, err := os.Create(filepath.Join(t.TempDir(), "My Skills.zip"))
	testenv.Must(t, err)
	archive := zip.NewWriter(file)
	for pair := range slices.Chunk(namesAndContents, 2) {
		entry, _ := archive.Create(pair[0])
		_, _ = entry.Write([]byte(pair[1]))
	}
	testenv.Must(t, errors.Join(archive.Close(), file.Close()))
	return file.Name()
}

func TestEachSourceGivesADraftWithoutLinks(t *testing.T) {
	folder := t.TempDir()
	testenv.Write(t, folder+"/skills/x/SKILL.md", sample)
	testenv.Write(t, folder+"/skills/x/scripts/a.sh", "echo")
	testenv.Must(t, errors.Join(os.Symlink("/etc/passwd", folder+"/skills/x/link"), os.Chmod(folder+"/skills/x/scripts/a.sh", 0o755)))
	git := exec.Command("sh", "-c", "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm t")
	git.Dir, git.Path = folder, testenv.Program(t, "sh")
	testenv.Must(t, git.Run())
	for _, source := range []string{folder, folder + "/skills/x/SKILL.md", "file://" + folder, zipOf(t, `x\SKILL.md`, sample, `x\scripts\a.sh`, "echo", "__MACOSX/x/SKILL.md", "")} {
		shelf := newShelf(t)
		drafts, err := shelf.Import(t.Context(), source)
		if err != nil || len(drafts) != 1 || drafts[0].Name != "sum-up" || !slices.Equal(drafts[0].Files, []string{"scripts/a.sh"}) {
			t.Fatalf("%s: %+v, %v", source, drafts, err)
		}
		if _, err := shelf.Find("sum-up"); err == nil {
			t.Error("it is in use before it is accepted")
		}
		testenv.Must(t, shelf.Accept("sum-up", protocol.TextEdit{Text: sample + "More\n"}))
		if text, _ := shelf.Text("sum-up"); !strings.HasSuffix(text.Text, "More\n") || len(shelf.Drafts()) > 0 || !testenv.Exists(shelf.root()+"/sum-up/scripts/a.sh") {
			t.Errorf("%s was accepted as %q", source, text)
		}
	}
}

func TestABadImportLeavesNothing(t *testing.T) {
	for says, source := range map[string]string{
		"leads out":       zipOf(t, "a/SKILL.md", sample, "a/../../escaped", "x"),
		"out of its":      zipOf(t, "SKILL.md", sample, `..\escaped`, "x"),
		"too large":       zipOf(t, "a/SKILL.md", sample, "b/SKILL.md", sample, "b/bomb", strings.Repeat("0", mostImportedBytes+1)),
		"has no SKILL.md": zipOf(t, "readme", ""),
		"not a ZIP":       testenv.Program(t, "sh"),
		"git says":        "file://" + t.TempDir(),
		"not allowed":     "ext::sh -c touch% ran ://",
		"full path":       "--upload-pack=x",
	} {
		shelf := newShelf(t)
		_, err := shelf.Import(t.Context(), source)
		if left, _ := os.ReadDir(shelf.draftsRoot()); err == nil || !strings.Contains(err.Error(), says) || len(left) > 0 {
			t.Errorf("%s: %v, leaving %v", says, err, left)
		}
	}
}

func TestAPageAddressNamesItsRepository(t *testing.T) {
	if repository, branch, folder := splitPage("https://host.example/o/r/blob/main/skills/pdf/SKILL.md"); repository+" "+branch+" "+folder != "https://host.example/o/r main skills/pdf" {
		t.Errorf("got %s %s %s", repository, branch, folder)
	}
}

func TestAcceptingLosesNothingOfTheSkillThatItReplaces(t *testing.T) {
	shelf := newShelf(t)
	path := shelf.root() + "/sum-up/SKILL.md"
	testenv.Write(t, path, sample)
	testenv.Write(t, shelf.root()+"/sum-up/mine.txt", "mine")
	testenv.Must(t, shelf.Propose(Proposal{Name: "Sum up", Description: "Better", Steps: "1. Go"}))
	seen := shelf.Drafts()[0]
	testenv.Write(t, path, sample+"By hand\n")
	if err := shelf.Accept(seen.ID, protocol.TextEdit{Base: seen.Base, Text: seen.Text}); !errors.Is(err, notefile.ErrChanged) {
		t.Fatalf("over a hand edit: %v", err)
	}
	seen = shelf.Drafts()[0]
	testenv.Must(t, shelf.Accept(seen.ID, protocol.TextEdit{Base: seen.Base, Text: seen.Text}))
	history, _ := shelf.History("sum-up", 9)
	if testenv.Must(t, shelf.Revert(history[0].ID)); testenv.Read(t, path) != sample+"By hand\n" {
		t.Errorf("reverted to %q", testenv.Read(t, path))
	}

	imported, err := shelf.Import(t.Context(), zipOf(t, "SKILL.md", sample))
	testenv.Must(t, err)
	testenv.Must(t, shelf.Accept(imported[0].ID, protocol.TextEdit{Base: imported[0].Base, Text: sample}))
	if kept := shelf.Drafts(); len(kept) != 1 || !slices.Equal(kept[0].Files, []string{"mine.txt"}) || testenv.Read(t, path) != sample {
		t.Errorf("kept %+v", kept)
	}
}
