package digest

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"osagent/backend/internal/reader"
)

// index ranks one document's chunks with BM25. It is used once or twice, so it keeps no postings.
type index struct{ chunks []reader.Section }

func newIndex(document reader.Document, room int) index {
	return index{chunksWithin(document, min(350, max(room/3, 30)))}
}

// terms returns words in a form in which their cases and most of their endings match. A
// script that has no spaces gives pairs of characters.
func terms(text string) (found []string) {
	const stem = 6
	var word []rune
	flush := func() {
		if len(word) > 3 && word[len(word)-1] == 's' {
			word = word[:len(word)-1]
		}
		if len(word) > stem && !slices.ContainsFunc(word, unicode.IsDigit) {
			word = word[:stem]
		}
		if len(word) > 0 {
			found, word = append(found, string(word)), word[:0]
		}
	}
	var previous rune
	for _, r := range norm.NFKD.String(strings.ToLower(text)) {
		switch {
		case r >= 0x300 && r < 0x370: // an accent
			continue
		case r > 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer):
			if flush(); previous != 0 {
				found = append(found, string([]rune{previous, r}))
			}
			previous = r
			continue
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			word = append(word, r)
		default:
			flush()
		}
		previous = 0
	}
	flush()
	return found
}

// search returns the chunks that match, the best first. It is convincing if the best has
// most of what is particular in the question, and so is unlikely to match by chance.
func (x index) search(question string) (hits []int, convincing bool) {
	const k1, b, mostTerms = 1.2, 0.75, 200
	wanted := map[string]int{}
	for _, term := range terms(question) {
		if _, known := wanted[term]; !known && len(wanted) < mostTerms {
			wanted[term] = len(wanted)
		}
	}
	counts, lengths, chunksWith, total := make([]map[int]float64, len(x.chunks)), make([]float64, len(x.chunks)), make([]float64, len(wanted)), 0.0
	for i, chunk := range x.chunks {
		text := strings.Join(chunk.Headings, " ") + " " + chunk.Text
		if chunk.Place.Unit != "line" {
			text += " " + chunk.Place.String()
		}
		counts[i] = map[int]float64{}
		for _, term := range terms(text) {
			lengths[i]++
			if at, matches := wanted[term]; matches {
				if counts[i][at]++; counts[i][at] == 1 {
					chunksWith[at]++
				}
			}
		}
		total += lengths[i]
	}
	size := float64(len(x.chunks))
	rarity := func(at int) float64 {
		return math.Log(1 + (size-max(chunksWith[at], 1)+0.5)/(max(chunksWith[at], 1)+0.5))
	}
	scores := make([]float64, len(x.chunks))
	for i := range x.chunks {
		for _, at := range slices.Sorted(maps.Keys(counts[i])) {
			scores[i] += rarity(at) * counts[i][at] * (k1 + 1) / (counts[i][at] + k1*(1-b+b*lengths[i]*size/total))
		}
		if scores[i] > 0 {
			hits = append(hits, i)
		}
	}
	if len(hits) == 0 {
		return nil, false
	}
	slices.SortStableFunc(hits, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	matched, asked := 0.0, 0.0
	for at := range chunksWith {
		if asked += rarity(at); counts[hits[0]][at] > 0 {
			matched += rarity(at)
		}
	}
	best := scores[hits[0]]
	return slices.DeleteFunc(hits, func(i int) bool { return scores[i] < best/4 }), matched >= asked*0.6
}

// fitting returns as many of the hits as fit, in the document's order. What follows the
// best ones comes too, since an answer often stands after the words that lead to it.
func (x index) fitting(hits []int, tokens int) (chosen []reader.Section) {
	const followed = 2
	order := slices.Clone(hits[:min(len(hits), followed)])
	for _, hit := range hits[:len(order)] {
		order = append(order, min(hit+1, len(x.chunks)-1))
	}
	taken := map[int]bool{}
	for _, at := range append(order, hits...) {
		if cost := guessTokens(joinApart(x.chunks[at : at+1])); !taken[at] && (cost <= tokens || len(taken) == 0) {
			taken[at], tokens = true, tokens-cost
		}
	}
	for _, at := range slices.Sorted(maps.Keys(taken)) {
		chosen = append(chosen, x.chunks[at])
	}
	return chosen
}
