package cli

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"osagent/app/stdio"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/tilde"
)

func init() {
	register[knowledgeCommand](learntGroup, "knowledge", "Index folders of documents, and search them.")
	completers["knowledge"] = withEngine(func(e *engine.Engine) (found []candidate) {
		overview, _ := e.Knowledge().Overview()
		for _, folder := range overview.Folders {
			found = append(found, candidates(folder.Path)...)
		}
		return found
	})
}

type knowledgeCommand struct {
	List       listKnowledgeCommand    `cmd:"" default:"withargs" help:"List the indexed folders."`
	Add        addKnowledgeCommand     `cmd:"" help:"Index folders, and keep them current."`
	Remove     removeKnowledgeCommand  `cmd:"" help:"Take a folder out of the index. Its files stay as they are."`
	Search     searchKnowledgeCommand  `cmd:"" help:"Find passages, with their file and page."`
	Open       openKnowledgeCommand    `cmd:"" help:"Open a cited file in its usual app."`
	Files      knowledgeFilesCommand   `cmd:"" help:"List the indexed files, and why any could not be read."`
	Update     updateKnowledgeCommand  `cmd:"" help:"Take in all that has changed, now."`
	Rebuild    rebuildKnowledgeCommand `cmd:"" help:"Read every file again. Search works meanwhile."`
	Embeddings embeddingsCommand       `cmd:"" help:"Show or choose the model that searches by meaning."`
}

func (in invocation) withKnowledge(work func(*engine.KnowledgeBase) error) error {
	err := in.withEngine(false, func(e *engine.Engine) error { return work(e.Knowledge()) })
	if err != nil && in.ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

// fullPath leaves ~ to the engine, and needs nothing to be there.
func fullPath(typed string) string {
	if full, err := filepath.Abs(typed); err == nil && typed != "" && !tilde.Leads(typed) {
		return full
	}
	return typed
}

// showProgress runs work, with the index's progress on standard error.
func showProgress(base *engine.KnowledgeBase, work func() error) error {
	interval, show := 10*time.Second, stdio.Note
	if stdio.Capable(os.Stderr) {
		interval, show = 250*time.Millisecond, stdio.Progress
		defer show("")
	}
	done := make(chan error, 1)
	go func() { done <- work() }()
	for {
		select {
		case err := <-done:
			return err
		case <-time.After(interval):
			if overview, _ := base.Overview(); words.Indexing(overview) != "" {
				show(words.Indexing(overview))
			}
		}
	}
}

// finishIndexing waits for the words and then for their vectors, and lists the folders.
func finishIndexing(in invocation, base *engine.KnowledgeBase) error {
	err := showProgress(base, func() error {
		if err := base.Update(in.ctx); err != nil {
			return err
		}
		if err := base.Embed(in.ctx); err != nil {
			return fmt.Errorf("the words are indexed, but not their meaning: %w", err)
		}
		return nil
	})
	if err != nil && in.ctx.Err() != nil {
		stdio.Note("Stopped. What has been read is kept, and `osagent knowledge update` goes on from there.")
	}
	if err != nil {
		return err
	}
	return listKnowledge(base)
}

func listKnowledge(base *engine.KnowledgeBase) error {
	overview, err := base.Overview()
	if err != nil {
		return err
	} else if len(overview.Folders) == 0 {
		stdio.Say("No folder is indexed yet. `osagent knowledge add FOLDER` adds one.")
		return nil
	}
	stdio.Show(words.Knowledge(overview)...)
	for _, folder := range overview.Folders {
		if folder.Unreadable > 0 {
			stdio.Say("`osagent knowledge files --problems` says why a file could not be read.")
			break
		}
	}
	return nil
}

type listKnowledgeCommand struct{ listing }

func (c listKnowledgeCommand) Run(in invocation) error {
	return in.withKnowledge(func(base *engine.KnowledgeBase) error {
		if base.CatchUp(in.ctx); !c.JSON {
			return listKnowledge(base)
		}
		overview, err := base.Overview()
		if err != nil {
			return err
		}
		return stdio.JSON(overview)
	})
}

type addKnowledgeCommand struct {
	Folders []string `arg:"" help:"Folders of documents."`
}

func (c addKnowledgeCommand) Run(in invocation) error {
	return in.withKnowledge(func(base *engine.KnowledgeBase) error {
		for _, folder := range c.Folders {
			if _, err := base.Add(fullPath(folder)); err != nil {
				return err
			}
		}
		return finishIndexing(in, base)
	})
}

type removeKnowledgeCommand struct {
	Folder string `arg:"" complete:"knowledge" help:"An indexed folder."`
}

func (c removeKnowledgeCommand) Run(in invocation) error {
	return in.withKnowledge(func(base *engine.KnowledgeBase) error {
		err := base.Remove(fullPath(c.Folder))
		if err == nil {
			stdio.Say("Forgot " + words.Tilde(fullPath(c.Folder)) + ". Its files are untouched.")
		}
		return err
	})
}

type searchKnowledgeCommand struct {
	Query  []string `arg:"" help:"Words, or a question."`
	Folder string   `placeholder:"FOLDER" complete:"knowledge" help:"Look only in this folder."`
	Limit  int      `placeholder:"N" default:"10" help:"How many passages to list."`
	listing
}

func (c searchKnowledgeCommand) Run(in invocation) error {
	if c.Limit < 1 || c.Limit > engine.MostResults {
		return usageError{fmt.Errorf("--limit must be from 1 to %d", engine.MostResults)}
	}
	return in.withKnowledge(func(base *engine.KnowledgeBase) error {
		found, err := base.Search(in.ctx, engine.KnowledgeQuestion{Text: strings.Join(c.Query, " "), Folder: fullPath(c.Folder), Limit: c.Limit})
		if err != nil {
			return err
		} else if c.JSON {
			return stdio.JSON(found)
		}
		if stdio.Show(here().Found(found)...); len(found.Passages) == 0 {
			stdio.Note("Nothing was found.")
		}
		for _, note := range found.Notes {
			stdio.Note(note)
		}
		return nil
	})
}

type openKnowledgeCommand struct {
	File string `arg:"" help:"The file, as it was cited."`
	Page uint16 `placeholder:"N" help:"Go to this page of a PDF, if its app can be told one."`
}

func (c openKnowledgeCommand) Run(in invocation) error {
	return engine.ShowSource(in.ctx, protocol.Source{Path: fullPath(words.Path(c.File)), Page: int(c.Page)})
}

type knowledgeFilesCommand struct {
	Name     []string `arg:"" optional:"" help:"Only files with these words in their path."`
	Problems bool     `help:"Only files that could not be read, or not in full."`
	listing
}

func (c knowledgeFilesCommand) Run(in invocation) error {
	return in.withKnowledge(func(base *engine.KnowledgeBase) error {
		base.CatchUp(in.ctx)
		list, err := base.Files(engine.KnowledgeFiles{Name: strings.Join(c.Name, " "), Troubled: c.Problems, Limit: math.MaxInt})
		if err != nil {
			return err
		} else if c.JSON {
			return stdio.JSON(append([]protocol.KnowledgeFile{}, list.Files...))
		}
		if stdio.Show(words.KnowledgeFiles(list)...); list.Total == 0 {
			stdio.Note("The index has no such files.")
		}
		return nil
	})
}

type updateKnowledgeCommand struct{}

func (updateKnowledgeCommand) Run(in invocation) error {
	return in.withKnowledge(func(base *engine.KnowledgeBase) error { return finishIndexing(in, base) })
}

type rebuildKnowledgeCommand struct{}

func (rebuildKnowledgeCommand) Run(in invocation) error {
	return in.withKnowledge(func(base *engine.KnowledgeBase) error {
		if err := base.Rebuild(); err != nil {
			return err
		}
		return finishIndexing(in, base)
	})
}

type embeddingsCommand struct {
	Name     string `arg:"" optional:"" help:"A GGUF file; with --download, a model on Hugging Face; with --provider, one of its models."`
	Download bool   `xor:"source" help:"Download the model or, without a name, the suggested one."`
	Off      bool   `xor:"source" help:"Search by words alone."`
	SendTo   string `xor:"source" placeholder:"HOST" help:"With --provider, agree to send it your documents and searches, by naming its host."`
}

func (c embeddingsCommand) choice(provider, suggested string) (choice protocol.EmbeddingChoice, err error) {
	switch {
	case provider != "" && (c.Download || c.Off), c.Off && c.Name != "", provider == "" && c.SendTo != "":
		err = usageError{errors.New("give a file, --download, --off, or --provider with a model and --send-to")}
	case provider != "":
		choice = protocol.EmbeddingChoice{Provider: provider, Model: c.Name, SendTo: c.SendTo}
	case c.Download && c.Name == "":
		choice.Download = suggested
	case c.Download:
		choice.Download = c.Name
	default:
		choice.File = fullPath(c.Name)
	}
	return choice, err
}

func (c embeddingsCommand) Run(in invocation) error {
	provider := in.flags.Provider
	in.flags.Provider = "" // it names no chat model here
	return in.withKnowledge(func(base *engine.KnowledgeBase) error {
		overview, err := base.Overview()
		if err != nil {
			return err
		}
		choice, err := c.choice(provider, overview.Embeddings.Suggested)
		if err != nil {
			return err
		} else if choice == (protocol.EmbeddingChoice{}) && !c.Off {
			explainEmbeddings(overview.Embeddings)
			return nil
		}
		choose := func() error { return base.ChooseEmbeddings(in.ctx, choice) }
		err = showProgress(base, choose)
		if needs, lacking := errors.AsType[engine.NeedsConsent](err); lacking {
			if c.SendTo != "" || !stdio.Agrees(in.ctx, "Send the text of every indexed file, and every search, to "+needs.Host+"?") {
				return fmt.Errorf("nothing was sent. To let every indexed file and every search go to %s, add --send-to %[1]s", needs.Host)
			}
			choice.SendTo = needs.Host
			err = choose()
		}
		if err != nil {
			return err
		}
		return finishIndexing(in, base)
	})
}

func explainEmbeddings(embeddings protocol.Embeddings) {
	if embeddings.Model != "" {
		stdio.Say(words.Embeddings(embeddings))
		return
	}
	stdio.Say("Search is by words. To search by meaning too, give this command one of:",
		"  --download             for "+embeddings.Suggested+", from "+embeddings.Hub,
		"  FILE.gguf              an embedding model that you have",
		"  --provider NAME MODEL  a saved provider, which is then sent your documents")
}
