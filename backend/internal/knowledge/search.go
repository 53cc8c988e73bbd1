package knowledge

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"osagent/backend/internal/knowledge/terms"
	"osagent/backend/protocol"
)

// Limits on a search.
const (
	MostResults = 100
	maxQuery    = 2000
	// fusedDepth is how far down each ranking is read, and fusionOffset the k of reciprocal rank fusion.
	fusedDepth, fusionOffset = 40, 60
)

// Question is a search.
type Question struct {
	Text string
	// Folder, if set, is the one to look in.
	Folder string
	Limit  int
	// May says whether the asker may read a file. With nil, it may read all.
	May func(path string) bool
}

// hit is a passage with its id.
type hit struct {
	id int64
	protocol.Passage
}

const hitColumns = "passages.id, files.path, place, page, heading, text"

func (h *hit) fields() []any {
	return []any{&h.id, &h.Source.Path, &h.Source.Place, &h.Source.Page, &h.Source.Heading, &h.Text}
}

// Search finds passages by their words and, if embeddings are on, by their meaning.
func (b *Base) Search(ctx context.Context, question Question) (found protocol.Found, err error) {
	if utf8.RuneCountInString(question.Text) > maxQuery {
		return found, fmt.Errorf("a search can have %d characters; give its main words", maxQuery)
	}
	query, limit := terms.Parse(question.Text), min(max(question.Limit, 1), MostResults)
	settings, added, err := b.settings()
	switch {
	case err != nil:
		return found, err
	case len(added) == 0:
		return found, errNoFolders
	case len(query) == 0:
		return found, errors.New("give a word or a number to search for")
	}
	b.CatchUp(ctx)
	defer b.Freshen()
	db, err := b.database()
	if err != nil {
		return found, err
	}
	reaches, depth := b.reach(added, question.Folder, question.May), limit
	var alike []hit
	if settings.Embeddings.Model != "" {
		depth = max(limit, fusedDepth)
		model, _, err := b.model(settings.Embeddings)
		if found.AskedOf = model.Host; err == nil {
			alike, found.Notes, err = b.byMeaning(ctx, db, model, question.Text, depth, reaches)
		}
		if ctx.Err() != nil {
			return found, ctx.Err()
		} else if err != nil {
			found.Notes = []string{"Only words were searched, since " + err.Error() + "."}
		}
	}
	hits, err := byWords(db, query.Match(), depth, reaches)
	if loosely := query.Loosely(); err == nil && len(hits) == 0 && loosely != "" {
		if hits, err = byWords(db, loosely, depth, reaches); len(hits) > 0 && len(alike) == 0 {
			found.Notes = append(found.Notes, "No passage has those very words; these have words that start alike.")
		}
	}
	if err != nil {
		return found, err
	}
	hits = fuse(hits, alike)
	for _, h := range hits[:min(len(hits), limit)] {
		h.Excerpt = query.Excerpt(h.Text)
		found.Passages = append(found.Passages, h.Passage)
	}
	gaps, err := b.gaps(db, reaches)
	found.Notes = append(found.Notes, gaps...)
	return found, err
}

// byWords ranks by BM25, in which a word in a heading or the file's name counts double.
func byWords(db *sql.DB, match string, count int, reaches func(string) bool) (hits []hit, err error) {
	const ranked = "SELECT " + hitColumns + ` FROM (SELECT rowid, bm25(words, 2, 1) AS score FROM words WHERE words MATCH ? ORDER BY score LIMIT ?) AS best
		CROSS JOIN passages ON passages.id = best.rowid CROSS JOIN files ON files.id = file_id ORDER BY score`
	// The second round is for an asker who may not read all of the best.
	for _, depth := range []int{count, -1} {
		seen := 0
		hits = nil
		err = each(db, (*hit).fields, func(h hit) bool {
			if seen++; reaches(h.Source.Path) {
				hits = append(hits, h)
			}
			return len(hits) < count
		}, ranked, match, depth)
		if err != nil || len(hits) == seen {
			break
		}
	}
	return hits, err
}

// hitsOf returns the first of ids that are within reach, in their order.
func hitsOf(db *sql.DB, ids []int64, count int, reaches func(string) bool) (hits []hit, err error) {
	const atOnce = 500
	for some := range slices.Chunk(ids, atOnce) {
		err = each(db, (*hit).fields, func(h hit) bool {
			if reaches(h.Source.Path) {
				hits = append(hits, h)
			}
			return len(hits) < count
		}, "SELECT "+hitColumns+" FROM json_each(?) AS list CROSS JOIN passages ON passages.id = list.value CROSS JOIN files ON files.id = file_id ORDER BY list.key", list(some))
		if err != nil || len(hits) == count {
			break
		}
	}
	return hits, err
}

// fuse merges two rankings by reciprocal rank. Of equals, the one found by words is first.
func fuse(words, meaning []hit) []hit {
	if len(meaning) == 0 {
		return words
	}
	scores := map[int64]float64{}
	var merged []hit
	for _, ranking := range [][]hit{words, meaning} {
		for rank, h := range ranking {
			if scores[h.id] == 0 {
				merged = append(merged, h)
			}
			scores[h.id] += 1 / float64(fusionOffset+rank+1)
		}
	}
	slices.SortStableFunc(merged, func(a, b hit) int { return cmp.Compare(scores[b.id], scores[a.id]) })
	return merged
}

// gaps words the ways in which the index lags behind the folders.
func (b *Base) gaps(db *sql.DB, reaches func(string) bool) (notes []string, err error) {
	type gap struct{ path, problem string }
	problems, waiting := map[string]string{}, false
	err = each(db, func(g *gap) []any { return []any{&g.path, &g.problem} }, func(g gap) bool {
		if g.problem == "" {
			waiting = reaches(g.path)
		} else if reaches(g.path) {
			problems[g.path] = g.problem
		}
		return !waiting
	}, "SELECT path, problem FROM folders WHERE problem != '' UNION ALL SELECT path, '' FROM files WHERE waiting")
	for _, path := range slices.Sorted(maps.Keys(problems)) {
		notes = append(notes, path+": "+problems[path]+".")
	}
	if running, _, failure := b.indexing.state(); failure != nil {
		notes = append(notes, "The index is not up to date: "+failure.Error()+".")
	} else if waiting || running && b.scanned.Load() == 0 {
		notes = append(notes, "Some files are still being indexed, so results may be missing or out of date.")
	}
	return notes, err
}
