package skills

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"osagent/backend/internal/fulltext"
	"osagent/backend/protocol"
)

// search returns the skills that share a word with query, best first by BM25. A name counts double.
func search(all []protocol.Skill, query string) []protocol.Skill {
	const saturation, lengthWeight = 1.2, 0.75
	documents, total := make([][]string, len(all)), 0
	for i, skill := range all {
		documents[i] = fulltext.Words(strings.Join(append([]string{skill.Name, skill.Name, skill.Description}, skill.Tags...), " "))
		total += len(documents[i])
	}
	scores := map[string]float64{}
	asked := fulltext.Telling(query)
	if len(asked) == 0 {
		asked = fulltext.Words(query)
	}
	for _, wanted := range asked {
		counts := map[int]float64{}
		for i, document := range documents {
			for _, term := range document {
				if fulltext.Alike(wanted, term) {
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
