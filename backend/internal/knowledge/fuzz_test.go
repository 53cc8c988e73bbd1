package knowledge

import (
	"strings"
	"testing"

	"osagent/backend/internal/reader"
)

func FuzzTablesOfPasswordsAreDroppedInPlace(f *testing.F) {
	f.Add("Notes\n| site | password |\n|---|---|\n| a | b |\nmore")
	f.Fuzz(func(t *testing.T, text string) {
		namesCredentials(text)
		document := reader.Document{Kind: reader.DOCX, Sections: []reader.Section{{Text: text}}}
		dropped := dropPasswordTables(&document)
		if left := document.Sections[0].Text; strings.Count(left, "\n") != strings.Count(text, "\n") || !dropped && left != text {
			t.Errorf("%q is left", left)
		}
	})
}
