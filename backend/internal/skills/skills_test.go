package skills

import (
	"path/filepath"
	"strings"
	"testing"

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

func TestReading(t *testing.T) {
	for content, problem := range files {
		shelf := Shelf(t.TempDir())
		testenv.Write(t, filepath.Join(string(shelf), "My_skill", fileName), content)
		skill := shelf.All()[0]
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
		for _, skill := range Search(all, query) {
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
		if head, body, err := parse(text); err == nil && (head.Description == "" || !strings.Contains(text, body)) {
			t.Errorf("%+v, %q", head, body)
		}
	})
}
