package doc

import (
	"strings"
	"unicode/utf8"
)

// Replacement changes text that may be spread over runs of different looks.
type Replacement struct{ Old, New string }

// fold hides the differences that word processors bring in as one types.
func fold(r rune) rune {
	switch r {
	case '\u00a0', '\u202f':
		return ' '
	case '‘', '’':
		return '\''
	case '“', '”':
		return '"'
	}
	return r
}

// Apply changes runs in place, and returns how often Old was found. What Old and New have
// in common at their ends keeps its look, and the rest takes that of the text it replaces.
func (r Replacement) Apply(runs []string) (count int) {
	old, replacement := []rune(r.Old), []rune(r.New)
	whole, sought := strings.Map(fold, strings.Join(runs, "")), strings.Map(fold, r.Old)
	if sought == "" || !strings.Contains(whole, sought) {
		return 0
	}
	head, tail := 0, 0
	for head < min(len(old), len(replacement)) && old[head] == replacement[head] {
		head++
	}
	for tail < min(len(old), len(replacement))-head && old[len(old)-1-tail] == replacement[len(replacement)-1-tail] {
		tail++
	}
	var letters []string
	var owners []int
	for i, run := range runs {
		for _, letter := range run {
			letters, owners = append(letters, string(letter)), append(owners, i)
		}
	}
	middle, at := string(replacement[head:len(replacement)-tail]), 0
	pieces := strings.Split(whole, sought)
	for _, before := range pieces[:len(pieces)-1] {
		at += utf8.RuneCountInString(before)
		switch from, to := at+head, at+len(old)-tail; {
		case from < to:
			clear(letters[from:to])
			letters[from] = middle
		case head > 0:
			letters[from-1] += middle
		default:
			letters[from] = middle + letters[from]
		}
		at += len(old)
	}
	changed := make([]strings.Builder, len(runs))
	for i, letter := range letters {
		changed[owners[i]].WriteString(letter)
	}
	for i := range runs {
		runs[i] = changed[i].String()
	}
	return len(pieces) - 1
}
