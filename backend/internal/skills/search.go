package skills

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"osagent/backend/protocol"
)

// Search returns the skills that share a word with query, best first by BM25. A name counts double.
func Search(all []protocol.Skill, query string) []protocol.Skill {
	const saturation, lengthWeight = 1.2, 0.75
	documents, total := make([][]string, len(all)), 0
	for i, skill := range all {
		documents[i] = terms(strings.Join(append([]string{skill.Name, skill.Name, skill.Description}, skill.Tags...), " "))
		total += len(documents[i])
	}
	scores := map[string]float64{}
	for _, wanted := range terms(query) {
		counts := map[int]float64{}
		for i, document := range documents {
			for _, term := range document {
				if sameWord(wanted, term) {
					counts[i]++
				}
			}
		}
		rarity := math.Log(1 + (float64(len(all)-len(counts))+0.5)/(float64(len(counts))+0.5))
		for i, count := range counts {
			length := float64(len(documents[i])*len(all)) / float64(total)
			scores[all[i].Path] += rarity * count * (saturation + 1) / (count + saturation*(1-lengthWeight+lengthWeight*length))
		}
	}
	found := slices.DeleteFunc(slices.Clone(all), func(skill protocol.Skill) bool { return scores[skill.Path] == 0 })
	slices.SortStableFunc(found, func(a, b protocol.Skill) int { return cmp.Compare(scores[b.Path], scores[a.Path]) })
	return found
}

// sameWord lets "photo" find "photos", and the reverse, in any language that inflects at the end.
func sameWord(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || len(a) >= 4 && len(b)-len(a) <= 4 && strings.HasPrefix(b, a)
}

// terms splits text into words. In scripts without spaces, each character is one.
func terms(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}
