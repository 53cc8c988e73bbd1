package knowledge

import (
	"slices"
	"strings"

	"osagent/backend/internal/hub"
	"osagent/backend/internal/knowledge/terms"
	"osagent/backend/protocol"
)

// Overview describes the folders as the index has them now.
func (b *Base) Overview() (overview protocol.Knowledge, err error) {
	settings, added, err := b.settings()
	if err != nil {
		return overview, err
	}
	meaning := &overview.Embeddings
	meaning.Model, meaning.Provider, meaning.Download = settings.Embeddings.Model, settings.Embeddings.Provider, b.download.Load().describe()
	meaning.Suggested, meaning.Hub = suggestedModel, hub.FromEnvironment().Host()
	for _, path := range added {
		overview.Folders = append(overview.Folders, protocol.KnowledgeFolder{Path: path})
	}
	model, on, unusable := b.model(settings.Embeddings)
	if len(added) > 0 {
		_, _, failure := b.indexing.state()
		if err := b.count(&overview, on, model.Identity); err != nil {
			failure = err
		}
		if failure != nil {
			overview.Problem = failure.Error()
		}
	}
	if meaning.Host = model.Host; unusable != nil {
		meaning.Problem = unusable.Error()
	}
	return overview, nil
}

func (b *Base) count(overview *protocol.Knowledge, vectors bool, identity string) error {
	db, err := b.database()
	if err != nil {
		return err
	}
	known, err := knownFolders(db)
	if err != nil {
		return err
	}
	for i := range overview.Folders {
		f := &overview.Folders[i]
		if at := slices.IndexFunc(known, func(row folder) bool { return row.path == f.Path }); at >= 0 {
			f.Scanned, f.Problem = true, known[at].problem
		}
		from, to := below(f.Path)
		if err := db.QueryRow("SELECT count(*), count(*) FILTER (WHERE waiting), count(*) FILTER (WHERE problem != '' AND NOT waiting) FROM files WHERE path > ? AND path < ?",
			from, to).Scan(&f.Files, &f.Waiting, &f.Unreadable); err != nil {
			return err
		}
	}
	if meaning := &overview.Embeddings; vectors {
		return db.QueryRow(`SELECT (SELECT count(*) FROM passages), iif(identity = ?1, (SELECT count(*) FROM passages WHERE digest IN (SELECT digest FROM vectors)), 0),
			iif(identity = ?1, problem, '') FROM embedder`, identity).Scan(&meaning.Passages, &meaning.Done, &meaning.Problem)
	}
	return nil
}

// Selection chooses among the files. The zero value takes all, and returns only their count.
type Selection struct {
	// Folder is one to look in, and Name words that the path must hold.
	Folder, Name string
	// Troubled takes only the files with a problem or a note.
	Troubled      bool
	Offset, Limit int
	// May says whether the asker may read a file. With nil, it may read all.
	May func(path string) bool
}

// reach returns the test for the files that an asker may know of.
func (b *Base) reach(added folders, within string, may func(string) bool) func(path string) bool {
	verdicts, only := map[string]bool{}, added
	if within != "" {
		only = folders{b.realPath(within)}
	}
	return func(path string) bool {
		verdict, judged := verdicts[path]
		if !judged {
			verdict = added.hold(path) && only.hold(path) && (may == nil || may(path))
			verdicts[path] = verdict
		}
		return verdict
	}
}

// Files lists those in the index, in the order of their paths.
func (b *Base) Files(selection Selection) (list protocol.KnowledgeFiles, err error) {
	_, added, err := b.settings()
	if err != nil || len(added) == 0 {
		return list, err
	}
	db, err := b.database()
	if err != nil {
		return list, err
	}
	files, err := all(db, func(f *protocol.KnowledgeFile) []any {
		return []any{&f.Path, &f.Kind, &f.Pages, &f.Passages, &f.Waiting, &f.Problem, &f.Note}
	}, "SELECT path, kind, pages, passages, waiting, problem, note FROM files WHERE NOT ? OR problem != '' OR note != '' ORDER BY path", selection.Troubled)
	reaches, name := b.reach(added, selection.Folder, selection.May), terms.Of(selection.Name)
	for _, f := range files {
		if !hasWords(strings.TrimPrefix(f.Path, b.options.Home), name) || !reaches(f.Path) {
			continue
		}
		if list.Total++; list.Total > selection.Offset && len(list.Files) < selection.Limit {
			list.Files = append(list.Files, f)
		}
	}
	return list, err
}

func hasWords(text string, words []string) bool {
	if len(words) > 0 {
		text = terms.Indexed(text)
	}
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
