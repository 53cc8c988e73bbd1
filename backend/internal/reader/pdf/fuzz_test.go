package pdf

import (
	"slices"
	"strings"
	"testing"
)

// Each five bytes place a word on the page.
func FuzzLayoutLosesNoWord(f *testing.F) {
	f.Add([]byte{10, 10, 20, 10, 0, 60, 10, 20, 10, 0, 10, 22, 20, 10, 0, 60, 22, 20, 10, 1, 10, 34, 20, 10, 0, 60, 34, 20, 10, 2, 10, 60, 99, 20, 3})
	f.Fuzz(func(t *testing.T, places []byte) {
		var pieces []piece
		words := 0
		for at := range slices.Chunk(places[:len(places)/5*5], 5) {
			left, top, text := float64(at[0]), float64(at[1]), []string{"word", "word.", "•", "1."}[at[4]%4]
			words += strings.Count(text, "word")
			pieces = append(pieces, piece{box: box{left: left, top: top, right: left + float64(at[2]), bottom: top + float64(at[3])}, text: text, size: float64(at[3])})
		}
		if text := layOut(pieces, 20).String(); strings.Count(text, "word") != words {
			t.Errorf("of %d words: %q", words, text)
		}
	})
}
