// Package rank finds the tools that a few plain words ask for.
package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Tool is the text by which one is found.
type Tool struct{ Name, Description, Keywords string }

// What a word counts for, beside the same word in a description of the usual length.
const (
	inName = 1.6
	// alike is for a synonym, or a word that it starts, as "repo" does "repository".
	alike = 0.7
	// wholeName is the gain of a tool whose name has no word that the query lacks.
	wholeName = 0.4
	// weakest is the share of the best score that a result must pass.
	weakest = 1.0 / 3
)

// document has the weight of each of a tool's stems.
type document struct {
	weights map[string]float64
	// own is its name, without that of its server.
	own []string
}

func read(tool Tool) document {
	const usualLength = 15
	d := document{weights: map[string]float64{}, own: stems(tool.Name)}
	if _, own, has := strings.Cut(tool.Name, "__"); has {
		d.own = stems(own)
	}
	for i, stem := range stems(tool.Description) { // a long one goes on to speak of other things
		d.weights[stem] = max(d.weights[stem], min(1, math.Sqrt(usualLength/float64(i+1))))
	}
	for _, stem := range stems(tool.Name + " " + tool.Keywords) {
		d.weights[stem] = 1
	}
	for _, stem := range d.own {
		d.weights[stem] = inName
	}
	return d
}

// Best returns the indexes of the best matches, in order. A word counts for more when few tools have it.
func Best(tools []Tool, query string, most int) (best []int) {
	documents, scores, named := make([]document, len(tools)), make([]float64, len(tools)), make([]float64, len(tools))
	for i, tool := range tools {
		documents[i] = read(tool)
	}
	for _, term := range termsOf(query) {
		weights, spread := make([]float64, len(tools)), 0.0
		for i, d := range documents {
			closest := 0.0
			for stem, weight := range d.weights {
				likeness := term.likeness(stem)
				weights[i], closest = max(weights[i], weight*likeness), max(closest, likeness)
			}
			spread += closest * closest
			if slices.ContainsFunc(d.own, func(stem string) bool { return term.likeness(stem) > 0 }) {
				named[i] += 1 / float64(len(d.own))
			}
		}
		for i, weight := range weights {
			scores[i] += weight * math.Log(1+float64(len(tools))/max(spread, 1))
		}
	}
	asked := strings.FieldsFunc(query, func(r rune) bool { return strings.ContainsRune(" ,\n\"'`", r) })
	for i, tool := range tools {
		scores[i] *= 1 + wholeName*min(named[i], 1)
		if slices.Contains(asked, tool.Name) && (len(asked) == 1 || strings.Contains(tool.Name, "_")) {
			scores[i] = 2*scores[i] + 1
		}
		if scores[i] > 0 {
			best = append(best, i)
		}
	}
	slices.SortStableFunc(best, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for i := range best {
		if i == most || scores[best[i]] <= weakest*scores[best[0]] {
			return best[:i]
		}
	}
	return best
}
