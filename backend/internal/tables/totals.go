package tables

import (
	"fmt"
	"math"
	"slices"

	"osagent/backend/internal/reader"
	"osagent/backend/internal/reader/grid"
)

// A row is left out as a total only if its figures bear that out, and something else does too: a formula,
// a word together with its place, or other rows like it. With less, it is kept and named in a note.

// reach is over how many subtotals a total of them is looked for.
const reach = 64

// tally adds up rows, for each column of numbers.
type tally struct {
	rows    int
	columns []figures
}

type figures struct{ sum, count, least, most float64 }

// add takes NaN for a cell that has no number.
func (t *tally) add(amounts []float64) {
	t.rows++
	for i, amount := range amounts {
		if f := &t.columns[i]; math.IsNaN(amount) {
			continue
		} else if f.count == 0 {
			*f = figures{amount, 1, amount, amount}
		} else {
			*f = figures{f.sum + amount, f.count + 1, min(f.least, amount), max(f.most, amount)}
		}
	}
}

func (t tally) clone() tally { return tally{t.rows, slices.Clone(t.columns)} }

// suspect is a row that may sum up others.
type suspect struct {
	// place counts the rows with amounts, from 1, and labels its other cells.
	number, place, labels int
	claim                 claim
	// sparse means that it lacks a label, gapped that it lacks a number that all rows above have, and counter that it follows 1 and 2 with 3.
	formula, sparse, gapped, counter bool
	amounts                          []float64
	// covers is how many rows it sums up. If it is inclusive, earlier suspects are among them, which speaks for their being data.
	covers    int
	inclusive bool
	// before and after tally the data up to it.
	before, after tally
}

// fits reports whether the row has the figures that agree accepts. Under a label, one column is enough.
func (s *suspect) fits(agree func(column int, amount float64) bool) bool {
	matches, misses := 0, 0
	for i, amount := range s.amounts {
		switch {
		case math.IsNaN(amount) || amount == 0:
		case agree(i, amount):
			matches++
		default:
			misses++
		}
	}
	if s.counter && misses > 0 {
		matches--
	}
	return matches > 0 && (misses == 0 || s.claim != noClaim || s.formula || s.sparse && s.labels == 0 && matches >= misses)
}

// sums reports whether the row adds up those between two tallies, and notes how many they are.
func (s *suspect) sums(from, to tally) bool {
	rows := to.rows - from.rows
	found := rows > 0 && s.fits(func(i int, amount float64) bool {
		sum := to.columns[i].sum - from.columns[i].sum
		// Whole numbers may each have been rounded.
		return near(amount, sum) || s.claim >= total && math.Abs(amount-sum) <= min(float64(rows)/2, math.Abs(sum)/100)
	})
	if found {
		s.covers = rows
	}
	return found
}

// describes is sums for an average, a count or an extreme.
func (s *suspect) describes(rows tally) bool {
	found := rows.rows > 1 && s.fits(func(i int, amount float64) bool {
		f := rows.columns[i]
		if mean := f.sum / f.count; s.claim == average {
			return near(amount, mean) || slices.ContainsFunc([]float64{1, 10, 100}, func(scale float64) bool { return amount == math.Round(mean*scale)/scale })
		}
		return amount == f.least || amount == f.most || amount == f.count
	})
	if found {
		s.covers = rows.rows
	}
	return found
}

// near allows for the rounding of what was added.
func near(a, b float64) bool {
	return math.Abs(a-b) <= max(math.Abs(b)*1e-6, min(0.011, math.Abs(b)/1000))
}

// audit follows a table's figures from top to bottom.
type audit struct {
	// every has all rows, data lacks those that sum up the ones above, unclaimed also lacks all with a claim, and group is the latest run of data.
	none, every, data, unclaimed, group tally
	suspects                            []*suspect
}

func (a *audit) take(s suspect) {
	s.place = a.every.rows + 1
	worded := s.claim != noClaim || s.formula
	since := func(count int) bool {
		for _, earlier := range slices.Backward(a.suspects[max(len(a.suspects)-count, 0):]) {
			if s.sums(earlier.after, a.data) {
				return true
			}
		}
		return false
	}
	switch {
	case !s.formula && (s.claim == statistic || s.claim == average):
		_ = s.describes(a.unclaimed) || s.describes(a.data) || s.describes(a.group)
	case worded:
		s.inclusive = !s.sums(a.none, a.data) && !since(reach) && !s.sums(a.none, a.unclaimed) && s.sums(a.none, a.every)
	case (s.sums(a.none, a.data) || since(1)) && s.covers == 1 && (!s.sparse || s.labels > 0 && len(a.suspects) == 0):
		s.covers = 0 // two like amounts in a row
	}
	if a.every.add(s.amounts); worded || s.covers > 0 {
		s.amounts, s.before = slices.Clone(s.amounts), a.data.clone()
	}
	if s.covers == 0 || !worded && !s.sparse {
		if last := len(a.suspects) - 1; last >= 0 && a.suspects[last].place == s.place-1 && a.suspects[last].covers > 0 {
			a.group = a.none.clone()
		}
		a.data.add(s.amounts)
		if a.group.add(s.amounts); !worded {
			a.unclaimed.add(s.amounts)
		}
	}
	if worded || s.covers > 0 {
		s.after = a.data.clone()
		a.suspects = append(a.suspects, new(s))
	}
}

// lookDown finds the totals that stand above their rows.
func (a *audit) lookDown() {
	heads := a.none.clone() // those found so far, which are in the tallies of the data
	without := func(t tally) tally {
		t = t.clone()
		for i, f := range heads.columns {
			t.columns[i].sum -= f.sum
		}
		return tally{t.rows - heads.rows, t.columns}
	}
	for i, s := range slices.Backward(a.suspects) {
		if s.covers > 0 || s.claim < total {
			continue
		}
		if s.sums(s.after, without(a.data)) || i+1 < len(a.suspects) && s.sums(s.after, a.suspects[i+1].before) {
			heads.add(s.amounts)
		}
	}
}

// verdicts returns the numbers of the rows to leave out, and of those to keep with a note.
func (a *audit) verdicts() (left, kept []int) {
	var totals, averages, bare, full int
	solid, closed := false, false
	for _, s := range a.suspects {
		switch {
		case s.covers == 0 || s.inclusive:
			continue
		case s.claim >= total || s.formula:
			totals++
		case s.claim == average:
			averages++
		case s.claim == noClaim && s.sparse:
			bare++
		case s.claim == noClaim:
			full++
			continue
		}
		solid, closed = solid || s.covers > 1, s.place == a.every.rows
	}
	for i, s := range a.suspects {
		beside := func(step int) bool {
			at := i + step
			return at >= 0 && at < len(a.suspects) && a.suspects[at].place == s.place+step && a.suspects[at].covers > 0 && !a.suspects[at].inclusive
		}
		// Only suspects stand between it and the table's end, or its start.
		atEnd, atStart := a.every.rows-s.place == len(a.suspects)-1-i, s.place == i+1
		fits, neighboured := s.covers > 0, beside(-1) || beside(1)
		var sure, doubtful bool
		switch {
		case s.formula:
			sure, doubtful = fits || atEnd || s.sparse, true
		case s.claim >= total:
			sure, doubtful = fits && (s.claim == surelyTotal || totals > 1 && solid || (atEnd || atStart) && (s.covers > 1 || s.sparse)), true
		case s.claim != noClaim:
			sure = fits && (atEnd && neighboured || s.claim == average && (neighboured || s.labels == 1 && (atEnd || averages > 1)))
			doubtful = fits || neighboured || (atEnd || atStart) && s.labels == 1
		case s.sparse:
			sure, doubtful = closed && solid && bare+totals > 1 || atEnd && (s.labels == 0 || s.labels == 1 && s.gapped) && s.covers > 2, s.covers > 1 || bare > 1
		default:
			doubtful = full > 1 || atEnd && s.covers > 2
		}
		if sure {
			left = append(left, s.number)
		} else if doubtful {
			kept = append(kept, s.number)
		}
	}
	return left, kept
}

// findTotals reads the rows by columns that were settled without the rows that claim to be totals.
func (t *table) findTotals(columns []*column) {
	numbers := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c.kind != numberType })
	none := tally{columns: make([]figures, len(numbers))}
	a := audit{none: none, every: none.clone(), data: none.clone(), unclaimed: none.clone(), group: none.clone()}
	amounts, mostLabels := make([]float64, len(numbers)), 0
	var unchecked []int
	for row := range t.source.Rows() {
		s := suspect{number: row.Number, claim: claimOf(row), formula: row.Sums, amounts: amounts, labels: row.Filled()}
		for i, c := range numbers {
			amounts[i] = math.NaN()
			if number, _ := numberIn(row.At(c.at)); number.any() {
				amounts[i], s.labels = pick(number, max(c.way, 0)), s.labels-1
				s.counter = s.counter || amounts[i] == 3 && a.every.columns[i] == figures{3, 2, 1, 2}
			} else if a.every.rows > 0 && int(a.every.columns[i].count) == a.every.rows {
				s.gapped = true
			}
		}
		if s.sparse = s.labels < mostLabels || s.gapped && s.labels <= 1; s.labels < row.Filled() {
			a.take(s)
			mostLabels = max(mostLabels, s.labels)
		} else if s.formula || s.claim >= total && s.labels <= 1 {
			unchecked = append(unchecked, row.Number)
		}
	}
	a.lookDown()
	left, kept := a.verdicts()
	t.totals = map[int]bool{}
	for _, number := range left {
		t.totals[number] = true
	}
	if t.rows -= len(left); len(left) > 0 {
		t.notes = append(t.notes, fmt.Sprintf("Left out as totals of other rows: %s.", reader.Ranges(t.unit, left)))
	}
	if kept = slices.Sorted(slices.Values(append(kept, unchecked...))); len(kept) > 0 {
		t.notes = append(t.notes, fmt.Sprintf("Counted as data, but may be totals: %s.", reader.Ranges(t.unit, kept)))
	}
}

func claimsTotal(row grid.Row) bool { return row.Sums || claimOf(row) != noClaim }
