package repl

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register(command{
		name: "knowledge", usage: "[ACTION]", help: "List, add or search indexed folders; open a source",
		arguments: fixed("add", "remove", "search", "open", "problems", "rebuild"), run: (*session).knowledge,
	})
}

func (s *session) knowledge(argument string) (err error) {
	base := s.engine.Knowledge()
	switch verb, rest := cutWord(argument); {
	case verb == "":
		err = s.console.Wait("Looking for changes", func(ctx context.Context, _ func(string)) error {
			base.CatchUp(ctx)
			return nil
		})
	case verb == "add" && rest != "":
		if rest, err = base.Add(folderNamed(rest)); err == nil {
			s.tell("Indexing " + words.Tilde(rest) + " in the background. /knowledge shows how far it is.")
		}
		return err
	case verb == "remove" && rest != "":
		err = s.console.Wait("Forgetting it", func(context.Context, func(string)) error { return base.Remove(folderNamed(rest)) })
	case verb == "rebuild":
		err = base.Rebuild()
	case verb == "search" && rest != "":
		return s.searchKnowledge(rest)
	case verb == "open":
		return s.openSource(rest)
	case verb == "problems":
		list, err := base.Files(engine.KnowledgeFiles{Troubled: true, Limit: 50})
		if s.say(words.KnowledgeFiles(list)...); err == nil && list.Total == 0 {
			s.tell("No file has had a problem.")
		}
		return err
	default:
		err = errors.New("it takes add FOLDER, remove FOLDER, search WORDS, open N, problems or rebuild")
	}
	if err != nil {
		return err
	}
	overview, err := base.Overview()
	if len(overview.Folders) > 0 {
		s.say(words.Knowledge(overview)...)
	} else if err == nil {
		s.tell("No folder is indexed yet. /knowledge add FOLDER adds one.")
	}
	return err
}

func folderNamed(typed string) string {
	path := words.Path(typed)
	if full, err := filepath.Abs(path); err == nil && !strings.HasPrefix(path, "~") {
		return full
	}
	return path
}

func (s *session) searchKnowledge(query string) error {
	var found protocol.Found
	err := s.console.Wait("Searching", func(ctx context.Context, _ func(string)) (err error) {
		found, err = s.engine.Knowledge().Search(ctx, engine.KnowledgeQuestion{Text: query, Limit: 8})
		return err
	})
	if err != nil {
		return err
	}
	s.say(s.view.folder.Found(found)...)
	s.view.sources = nil
	for _, passage := range found.Passages {
		s.view.sources = append(s.view.sources, passage.Source)
	}
	last := "/knowledge open N opens one."
	if len(found.Passages) == 0 {
		last = "Nothing was found."
	}
	s.say(styled.Faint.Lines(strings.Join(append(found.Notes, last), "\n"))...)
	return nil
}

// openSource opens one of those last listed, by a search or under an answer.
func (s *session) openSource(which string) error {
	sources := s.view.sources
	if len(sources) == 0 && !s.console.Live() && s.chat.ID != "" { // the answer did not pass through the view
		snapshot, _ := s.snapshot()
		for _, entry := range snapshot.Entries {
			if receipt, is := entry.Body.Value.(protocol.Receipt); is && len(receipt.Citations) > 0 {
				sources = sourcesOf(receipt)
			}
		}
	}
	number, err := strconv.Atoi(which)
	switch {
	case len(sources) == 0:
		return errors.New("no source has been listed yet; ask about your documents, or use /knowledge search")
	case which == "":
		number = 1
	case err != nil || number < 1 || number > len(sources):
		return fmt.Errorf("give a source's number, from 1 to %d", len(sources))
	}
	if err = engine.ShowSource(s.ctx, sources[number-1]); err == nil {
		s.tell("Opened " + s.view.folder.Source(sources[number-1]) + ".")
	}
	return err
}

func sourcesOf(receipt protocol.Receipt) (sources []protocol.Source) {
	for _, citation := range receipt.Citations {
		sources = append(sources, citation.Source)
	}
	return sources
}

// noteSources follows a receipt that lists some.
func (t *transcript) noteSources(receipt protocol.Receipt) {
	if len(receipt.Citations) > 0 {
		if t.sources = sourcesOf(receipt); !t.recalling {
			t.console.Print(styled.Faint.Line("To open one: /knowledge open N"))
		}
	}
}
