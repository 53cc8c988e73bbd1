package slash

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
		arguments: fixed("add", "remove", "search", "open", "problems", "rebuild"), run: knowledge,
	})
}

// Sources are those last listed, by a search or under an answer, for /knowledge open.
type Sources []protocol.Source

// Cite replaces them with a receipt's, if it has any, and reports that.
func (s *Sources) Cite(receipt protocol.Receipt) bool {
	if len(receipt.Citations) == 0 {
		return false
	}
	*s = nil
	for _, citation := range receipt.Citations {
		*s = append(*s, citation.Source)
	}
	return true
}

func knowledge(env Env, argument string) (err error) {
	base := env.Engine.Knowledge()
	switch verb, rest := cutWord(argument); {
	case verb == "":
		err = env.Console.Wait("Looking for changes", func(ctx context.Context, _ func(string)) error {
			base.CatchUp(ctx)
			return nil
		})
	case verb == "add" && rest != "":
		if rest, err = base.Add(folderNamed(rest)); err == nil {
			env.tell("Indexing " + words.Tilde(rest) + " in the background. /knowledge shows how far it is.")
		}
		return err
	case verb == "remove" && rest != "":
		err = env.Console.Wait("Forgetting it", func(context.Context, func(string)) error { return base.Remove(folderNamed(rest)) })
	case verb == "rebuild":
		err = base.Rebuild()
	case verb == "search" && rest != "":
		return searchKnowledge(env, rest)
	case verb == "open":
		return openSource(env, rest)
	case verb == "problems":
		list, err := base.Files(engine.KnowledgeFiles{Troubled: true, Limit: 50})
		if env.say(words.KnowledgeFiles(list)...); err == nil && list.Total == 0 {
			env.tell("No file has had a problem.")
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
		env.say(words.Knowledge(overview)...)
	} else if err == nil {
		env.tell("No folder is indexed yet. /knowledge add FOLDER adds one.")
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

func searchKnowledge(env Env, query string) error {
	var found protocol.Found
	err := env.Console.Wait("Searching", func(ctx context.Context, _ func(string)) (err error) {
		found, err = env.Engine.Knowledge().Search(ctx, engine.KnowledgeQuestion{Text: query, Limit: 8})
		return err
	})
	if err != nil {
		return err
	}
	env.say(env.Folder.Found(found)...)
	*env.Sources = nil
	for _, passage := range found.Passages {
		*env.Sources = append(*env.Sources, passage.Source)
	}
	last := "/knowledge open N opens one."
	if len(found.Passages) == 0 {
		last = "Nothing was found."
	}
	env.say(styled.Faint.Lines(strings.Join(append(found.Notes, last), "\n"))...)
	return nil
}

func openSource(env Env, which string) error {
	sources := *env.Sources
	if len(sources) == 0 && !env.Console.Live() && env.Chat.ID != "" { // the answer did not pass through the view
		snapshot, _ := env.snapshot()
		for _, entry := range snapshot.Entries {
			if receipt, is := entry.Body.Value.(protocol.Receipt); is {
				sources.Cite(receipt)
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
	if err = engine.ShowSource(env.Console.Context(), sources[number-1]); err == nil {
		env.tell("Opened " + env.Folder.Source(sources[number-1]) + ".")
	}
	return err
}
