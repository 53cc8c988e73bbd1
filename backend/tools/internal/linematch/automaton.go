package linematch

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// automaton is a DFA built as the text calls for its states. Package regexp
// steps through an NFA instead, which is many times too slow for a whole tree.
type automaton struct {
	program *syntax.Prog
	states  map[string]*state
	// start begins each line, and matched is reached once the line is known to match.
	start, matched *state
	// size counts what is cached, in states and in transitions on other runes than ASCII.
	size int
}

type state struct {
	ascii [utf8.RuneSelf]*state
	other map[rune]*state
	// threads wait to see the next rune, which \b and $ depend on.
	threads []uint32
	// previous stands for the last rune: edge, a letter or a space.
	previous rune
}

const (
	// edge is the rune that package syntax puts before and after a text.
	edge      = -1
	maxCached = 4000
)

func newAutomaton(program *syntax.Prog) *automaton {
	a := &automaton{program: program, matched: &state{}}
	a.forget()
	return a
}

func (a *automaton) forget() {
	a.states, a.size = map[string]*state{}, 0
	a.start = a.intern(nil, edge)
}

// find returns an offset in the first matching line, or at its end, or else -1.
func (a *automaton) find(text []byte) int {
	current, matched := a.start, a.matched
	for i := 0; i < len(text); {
		var next *state
		r, size := rune(text[i]), 1
		if r < utf8.RuneSelf {
			next = current.ascii[r]
		} else {
			r, size = utf8.DecodeRune(text[i:])
			next = current.other[r]
		}
		if next == nil {
			next = a.learn(current, r)
		}
		if next == matched {
			return i
		}
		current, i = next, i+size
	}
	if len(text) > 0 && text[len(text)-1] != '\n' && a.learn(current, '\n') == matched {
		return len(text)
	}
	return -1
}

func (a *automaton) learn(from *state, r rune) *state {
	if r < utf8.RuneSelf && from.ascii[r] != nil {
		return from.ascii[r]
	}
	if a.size > maxCached {
		a.forget()
	}
	next := a.step(from, r)
	switch {
	case r < utf8.RuneSelf:
		from.ascii[r] = next
	case from.other == nil:
		from.other = map[rune]*state{r: next}
	default:
		from.other[r] = next
		a.size++
	}
	return next
}

func (a *automaton) step(from *state, r rune) *state {
	if r == '\n' {
		r = edge
	}
	context := syntax.EmptyOpContext(from.previous, r)
	seen := make([]bool, len(a.program.Inst))
	var threads []uint32
	for pending := append(slices.Clone(from.threads), uint32(a.program.Start)); len(pending) > 0; {
		at := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[at] {
			continue
		}
		seen[at] = true
		switch instruction := &a.program.Inst[at]; instruction.Op {
		case syntax.InstMatch:
			return a.matched
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, instruction.Out, instruction.Arg)
		case syntax.InstNop, syntax.InstCapture:
			pending = append(pending, instruction.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(instruction.Arg)&^context == 0 {
				pending = append(pending, instruction.Out)
			}
		default:
			if r != edge && instruction.MatchRune(r) {
				threads = append(threads, instruction.Out)
			}
		}
	}
	switch {
	case r == edge:
		return a.start
	case syntax.IsWordChar(r):
		return a.intern(threads, 'a')
	}
	return a.intern(threads, ' ')
}

func (a *automaton) intern(threads []uint32, previous rune) *state {
	slices.Sort(threads)
	threads = slices.Compact(threads)
	key := []byte{byte(previous)}
	for _, thread := range threads {
		key = binary.AppendUvarint(key, uint64(thread))
	}
	known := a.states[string(key)]
	if known == nil {
		known = &state{threads: threads, previous: previous}
		a.states[string(key)] = known
		a.size++
	}
	return known
}
