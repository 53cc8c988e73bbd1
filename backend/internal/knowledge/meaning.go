package knowledge

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"osagent/backend/internal/config"
	"osagent/backend/internal/knowledge/embedder"
)

const (
	dropUnusedVectors = "DELETE FROM vectors WHERE digest NOT IN (SELECT digest FROM passages)"
	// queryPatience includes loading the model.
	queryPatience = 20 * time.Second
)

// embedded is the text that stands for a passage.
func embedded(path, heading, text string) string {
	return filepath.Base(path) + "\n" + heading + "\n" + text
}

// model returns the chosen one. A provider must still be at the address that the user agreed to.
func (b *Base) model(chosen config.Embeddings) (model embedder.Model, on bool, err error) {
	switch {
	case chosen.Model == "":
		return model, false, nil
	case chosen.Provider == "":
		model, err = b.local.Model(b.expand(chosen.Model))
		return model, true, err
	}
	at, err := b.options.Provider(chosen.Provider, chosen.Model)
	if err == nil && at.URL != chosen.AgreedURL {
		err = fmt.Errorf("the provider %s is at %s, to which you have not agreed to send documents; choose it again to agree", chosen.Provider, at.URL)
	}
	if err != nil {
		return model, true, err
	}
	at.Note = b.options.Note
	return embedder.Remote(at, chosen.Model), true, nil
}

// Embed returns when every passage has its vector, or at once if embeddings are off.
func (b *Base) Embed(ctx context.Context) error { return b.embedding.request().wait(ctx) }

// embed reads the settings for each batch, so that nothing is sent once consent is taken back.
func (b *Base) embed(ctx context.Context) error {
	if !b.hasIndex() {
		return nil
	}
	db, err := b.database()
	if err != nil {
		return err
	}
	lock, err := b.elect(ctx, "embed")
	if err != nil {
		return err
	}
	defer lock.Close()
	worked := false
	defer func() {
		if worked {
			b.announce()
		}
	}()
	for after := int64(0); ; {
		settings, err := b.options.Settings()
		if err != nil {
			return err
		}
		model, on, err := b.model(settings.Embeddings)
		if err != nil {
			return err
		}
		if switched, err := adopt(db, model.Identity); err != nil || !on {
			return err
		} else if switched {
			after = 0
		}
		last, err := embedBatch(ctx, db, model, after)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		worked = noteProblem(db, err) || last != 0 || worked
		if err != nil {
			return err
		} else if last == 0 {
			_, err := db.Exec(dropUnusedVectors)
			return err
		}
		after = last
		b.announceProgress()
	}
}

// adopt drops the vectors if another model made them.
func adopt(db *sql.DB, identity string) (switched bool, err error) {
	var current string
	if err := db.QueryRow("SELECT identity FROM embedder").Scan(&current); err != nil || current == identity {
		return false, err
	}
	return true, write(db, func(tx *batch) {
		tx.do("DELETE FROM vectors")
		tx.do("UPDATE embedder SET identity = ?, problem = ''", identity)
	})
}

// noteProblem lets every process show a failure, or its end.
func noteProblem(db *sql.DB, failure error) (changed bool) {
	problem := ""
	if failure != nil {
		problem = failure.Error()
	}
	_ = write(db, func(tx *batch) { // the next search fails the same way, and says so
		rows, _ := tx.do("UPDATE embedder SET problem = ?1 WHERE problem != ?1", problem)
		changed = rows > 0
	})
	return changed
}

// embedBatch returns the id of the last passage that it embedded, or 0 if none after the given one needs it.
func embedBatch(ctx context.Context, db *sql.DB, model embedder.Model, after int64) (last int64, err error) {
	type bare struct {
		hit
		digest int64
	}
	passages, err := all(db, func(p *bare) []any { return append(p.fields(), &p.digest) },
		"SELECT "+hitColumns+", digest FROM passages CROSS JOIN files ON files.id = file_id WHERE passages.id > ? AND digest NOT IN (SELECT digest FROM vectors) ORDER BY passages.id LIMIT ?",
		after, model.Batch)
	if err != nil || len(passages) == 0 {
		return 0, err
	}
	texts := make([]string, len(passages))
	for i, p := range passages {
		texts[i] = embedded(p.Source.Path, p.Source.Heading, p.Text)
	}
	vectors, err := model.Passages(ctx, texts)
	if err != nil {
		return 0, err
	}
	return passages[len(passages)-1].id, write(db, func(tx *batch) {
		for i, p := range passages {
			tx.do("INSERT OR IGNORE INTO vectors VALUES (?, ?)", p.digest, []byte(vectors[i]))
		}
	})
}

// byMeaning compares the query with every vector.
func (b *Base) byMeaning(ctx context.Context, db *sql.DB, model embedder.Model, text string, count int, reaches func(string) bool) (hits []hit, notes []string, err error) {
	asking, cancel := context.WithTimeout(ctx, queryPatience)
	defer cancel()
	query, err := model.Query(asking, text)
	if err != nil && asking.Err() != nil {
		return nil, nil, errors.New("the embedding model took too long")
	} else if err != nil {
		return nil, nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, vectorPatience)
	defer cancel()
	if err := b.Embed(waiting); err != nil {
		notes = []string{"Not every passage can be found by its meaning yet."}
	}
	type candidate struct {
		id       int64
		vector   []byte
		likeness float64
	}
	var candidates []candidate
	err = each(db, func(c *candidate) []any { return []any{&c.id, &c.vector} }, func(c candidate) bool {
		if likeness := query.Likeness(c.vector); likeness > 0 {
			candidates = append(candidates, candidate{id: c.id, likeness: likeness})
		}
		return ctx.Err() == nil
	}, "SELECT id, vector FROM vectors CROSS JOIN passages USING (digest) WHERE (SELECT identity FROM embedder) = ?", model.Identity)
	if err != nil {
		return nil, nil, err
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	ids := make([]int64, len(candidates))
	for i, c := range candidates {
		ids[i] = c.id
	}
	hits, err = hitsOf(db, ids, count, reaches)
	return hits, notes, err
}
