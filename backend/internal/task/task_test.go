package task

import (
	"slices"
	"strings"
	"testing"
)

func TestVagueSummaries(t *testing.T) {
	for summary, want := range map[string]bool{
		"": true, "Done.": true, "Looks good!": true, "I have completed the task successfully.": true, "All set": true, "完了しました": true, "Fertig!": true,
		"Renamed 12 photos.": false, "Fixed typo.": false, "It is 42.": false, "Fixed the typo in README.": false, "写真を十二枚、日付ごとに整理しました": false, "Zwölf Fotos umbenannt": false,
	} {
		if vague(summary) != want {
			t.Errorf("%q is vague: %v", summary, !want)
		}
	}
}

func TestClaimedFiles(t *testing.T) {
	for text, want := range map[string]string{
		"I saved stats.py.": "stats.py",
		"Created `my notes.md` and **out/b.csv**, as asked":                   "my notes.md|out/b.csv",
		"The totals are written to C:\\Users\\u\\sum.xlsx":                    "C:\\Users\\u\\sum.xlsx",
		"I created these:\n- a.txt\n- b.json\nRun c.sh to check.":             "a.txt|b.json",
		"I could not read a.txt, but I wrote b.txt":                           "b.txt",
		"I couldn't save a.txt. Nothing was written to b.txt.":                "",
		"Deleted a.txt, which I had made.":                                    "",
		"I made a Node.js server; see https://example.com/a.html":             "",
		"Moved all *.jpg and .png files.":                                     "",
		"You could have it saved as a.pdf if you like.":                       "",
		"I created stats.py, run it with `python3 stats.py`.":                 "stats.py",
		"I wrote stats.py, which writes results.csv when you run it.":         "stats.py",
		"Updated app.js to draw with chart.js.":                               "app.js",
		"Created nothing.py without problems.":                                "nothing.py",
		"I made both. The sheet is in a.xlsx, and the report is in `b.docx`.": "a.xlsx|b.docx",
		"The setting is in b.ini.":                                            "",
		"Renamed a.txt to b.txt.":                                             "a.txt|b.txt",
		"The most recently saved file in Downloads is invoice.pdf.":           "",
		"Renamed 40 photos to the pattern YYYY-MM-DD_NN.jpg.":                 "",
		"I wrote this:\n```\nopen('x.txt')\n```":                              "",
	} {
		if got := strings.Join(claimedFiles(text), "|"); got != want {
			t.Errorf("%q claims %q", text, got)
		}
	}
}

func TestChecklistsAsModelsWriteThem(t *testing.T) {
	got := items("# Plan\r\n- [x] one\r\n* [ ] two\n  3. [X] three\n[] four\n- five\nprose\n- [ ]\n")
	if want := []item{{"one", true}, {"two", false}, {"three", true}, {"four", false}, {"five", false}}; !slices.Equal(got, want) {
		t.Errorf("items = %v", got)
	}
}

func FuzzSummaries(f *testing.F) {
	f.Add("- [x] I saved `a b.txt` and *.py:\n- c.js")
	f.Fuzz(func(t *testing.T, text string) {
		for _, item := range items(text) {
			explains(text, item.text)
		}
		for _, name := range claimedFiles(text) {
			if !strings.Contains(codeBlocks().ReplaceAllString(text, ""), name) {
				t.Errorf("%q does not hold %q", text, name)
			}
		}
	})
}
