package skills

import (
	"strings"
	"testing"
)

func FuzzTheAddressOfARepository(f *testing.F) {
	f.Add("https://u:p@git.example/a/b/-/blob/main/x/SKILL.md")
	f.Fuzz(func(t *testing.T, source string) {
		isGitURL(withoutPassword(source))
		if repository, branch, _ := splitPage(source); !strings.HasPrefix(source, repository) || strings.Contains(branch, "/") {
			t.Errorf("%q, %q", repository, branch)
		}
	})
}
