package skills

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osagent/backend/internal/revised"
	"osagent/backend/internal/skills/skillfile"
	"osagent/backend/internal/store"
	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

var files = map[string]string{
	"---\ndescription: Does it\n---\nBody":                                         "",
	"\uFEFF\r\n--- \r\nname: x\r\ndescription: >\r\n  Does\r\n  it\r\n---\r\nBody": "",
	"---\ndescription: Does it\ntags: a, b\nmetadata: {v: 1}\n---\n\nBody\n":       "",
	"Body":                          "must start with",
	"---\ndescription: Does it\n":   "must start with",
	"---\nname: x\n---\nBody":       "no description",
	"---\nname: x\ntags: [\n---\nB": "not valid YAML",
	strings.Repeat("x", 300<<10):    "larger than 256 KB",
}

func newShelf(t *testing.T) Shelf {
	saved, err := store.InMemory()
	testenv.Must(t, err)
	t.Cleanup(func() { _ = saved.Close() })
	return Shelf{Files: revised.Files{Dir: testenv.DataDir(t), DB: saved.DB()}, Changed: func() {}}
}

func TestADescriptionIsTakenAsItIsWritten(t *testing.T) {
	for _, description := range []string{"Use when: asked", "Fixes issue #12", "[draft] It's odd", "123"} {
		for _, text := range []string{"---\ndescription: " + description + "\n---\n", skillfile.Compose("a", description, "b")} {
			if head, _, err := skillfile.Parse(text); head.Description != description {
				t.Errorf("%q gave %q, %v", text, head.Description, err)
			}
		}
	}
}

func TestBundledSkillsComeOnceAndYieldToTheUser(t *testing.T) {
	shelf := newShelf(t)
	bundled, _ := os.ReadDir("../../../assets/skills")
	if all := usable(shelf.all()); len(all) != len(bundled) {
		t.Fatalf("bundled: %+v", all)
	}
	testenv.Must(t, shelf.Remove("system-info"))
	edited, old := filepath.Join(shelf.root(), "tidy-folder", skillfile.Name), filepath.Join(shelf.root(), "write-skill", skillfile.Name)
	testenv.Write(t, edited, "mine")
	testenv.Write(t, old, "an earlier version")
	testenv.Write(t, filepath.Join(shelf.root(), ".bundled.json"), `{"system-info":"1","tidy-folder":"1","write-skill":"`+digest([]byte("an earlier version"))+`"}`)
	if all := shelf.all(); len(all) != len(bundled)-1 || testenv.Read(t, edited) != "mine" || !strings.Contains(testenv.Read(t, old), "skill_draft") {
		t.Errorf("after an update: %+v", all)
	}
}

func TestReading(t *testing.T) {
	for content, problem := range files {
		shelf := newShelf(t)
		testenv.Write(t, filepath.Join(shelf.root(), "My_skill", skillfile.Name), content)
		skill := shelf.List("")[0]
		invoked, err := shelf.Invoked("/my-skill\nnow")
		if problem == "" && (err != nil || skill.Description != "Does it" || !strings.HasSuffix(invoked.Text, "]\nBody\n[End of skill]")) ||
			problem != "" && (err == nil || !strings.Contains(skill.Problem, problem)) {
			t.Errorf("%.60q: %+v, %+v, %v", content, skill, invoked, err)
		}
	}
}

func TestSearchWeighsRareWordsAndNames(t *testing.T) {
	var all []protocol.Skill
	for _, pair := range [][2]string{{"backup", "Copies files and photos"}, {"photos", "Sorts files by date"}, {"zip", "Packs files"}, {"seiri", "写真を整理する"}} {
		all = append(all, protocol.Skill{Name: pair[0], Path: pair[0], Description: pair[1]})
	}
	for query, want := range map[string]string{"photo": "photos backup", "pack my files": "zip photos backup", "写真": "seiri", "absent": ""} {
		var names []string
		for _, skill := range search(all, query) {
			names = append(names, skill.Name)
		}
		if got := strings.Join(names, " "); !strings.HasPrefix(got, strings.Split(want, " ")[0]) || len(got) != len(want) {
			t.Errorf("%s: %s, want %s", query, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for content := range files {
		f.Add(content[:min(len(content), 200)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if head, body, err := skillfile.Parse(text); err == nil && (head.Description == "" || strings.Contains(body, "\r")) {
			t.Errorf("%+v, %q", head, body)
		}
	})
}
