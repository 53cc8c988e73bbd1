package terms

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAQueryIsPhrasesOfFoldedTerms(t *testing.T) {
	for typed, want := range map[string]string{
		"When does the Straße close?": `"strasse" OR "close"`,
		"to be":                       `"to" OR "be"`,
		"INV-17":                      `"inv" OR "17" OR "inv 17"`,
		"東京都 猫":                       `"東 京" OR "京 都" OR "東 京 都" OR "猫"`,
		"ｶﾞｽ":                         `"ガ ス"`,
		`title:x" NEAR(y*)`:           `"title" OR "x" OR "title x" OR "near" OR "y" OR "near y"`,
	} {
		if got := Parse(typed).Match(); got != want {
			t.Errorf("%s gave %s", typed, got)
		}
	}
}

func TestAnExcerptStartsAtTheBestSentence(t *testing.T) {
	if got := Parse("depot fee").Excerpt("The fee is due. The dépôt has  a fee. Bye."); got != "The dépôt has a fee. Bye." {
		t.Error(got)
	}
}

func FuzzAQueryStaysInItsQuotes(f *testing.F) {
	f.Add("a\"b ＂c\x00 契約\xff", "One. 2.5 契約。")
	f.Fuzz(func(t *testing.T, typed, text string) {
		query := Parse(typed)
		for _, phrase := range query {
			if phrase == "" || strings.ContainsAny(phrase, "\"\x00") || !utf8.ValidString(phrase) {
				t.Errorf("%q", phrase)
			}
		}
		if excerpt := query.Excerpt(text); utf8.RuneCountInString(excerpt) > excerptRunes+1 {
			t.Errorf("%q", excerpt)
		}
	})
}
