package knowledge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osagent/backend/internal/config"
	"osagent/backend/internal/gguf"
	"osagent/backend/internal/hub"
	"osagent/backend/internal/llama"
	"osagent/backend/protocol"
	"osagent/internal/fetch"
)

// suggestedModel knows over a hundred languages, and runs on any laptop.
const suggestedModel = "ggml-org/embeddinggemma-300M-GGUF:Q8_0"

// NeedsConsent means that a choice would send documents to Host, and did not name that in SendTo.
type NeedsConsent struct{ Host string }

func (n NeedsConsent) Error() string {
	return "this would send the text of every indexed file, and every search, to " + n.Host + "; name that host to agree"
}

// ChooseEmbeddings downloads the model if need be, tries it, and saves the choice if it works.
// It ends a download in progress, of which what has arrived is kept.
func (b *Base) ChooseEmbeddings(ctx context.Context, choice protocol.EmbeddingChoice) (err error) {
	if running := b.download.Load(); running != nil {
		running.stop()
	}
	var chosen config.Embeddings
	switch named := slices.DeleteFunc([]string{choice.File, choice.Download, choice.Provider}, func(text string) bool { return text == "" }); {
	case len(named) > 1:
		err = errors.New("choose a file, a download or a provider, not several")
	case (choice.Provider == "") != (strings.TrimSpace(choice.Model) == ""):
		err = errors.New("name a saved provider together with its embedding model, such as text-embedding-3-small")
	case choice.File != "":
		chosen.Model, err = b.modelFile(choice.File)
	case choice.Download != "":
		chosen.Model, err = b.fetchModel(ctx, choice.Download)
	case choice.Provider != "":
		chosen, err = b.agree(choice)
	}
	if err != nil {
		return err
	}
	model, on, err := b.model(chosen)
	if on && err == nil {
		_, err = model.Query(ctx, "a test")
	}
	if err != nil {
		return err
	}
	const key = "knowledge.embeddings."
	if err := config.Save(b.options.Dir, config.Set(key+"model", chosen.Model), config.Set(key+"provider", chosen.Provider), config.Set(key+"agreedUrl", chosen.AgreedURL)); err != nil {
		return err
	}
	b.embedding.request()
	b.announce()
	return nil
}

func (b *Base) agree(choice protocol.EmbeddingChoice) (config.Embeddings, error) {
	model := strings.TrimSpace(choice.Model)
	at, err := b.options.Provider(choice.Provider, model)
	if err == nil && !strings.EqualFold(choice.SendTo, at.Host) {
		err = NeedsConsent{at.Host}
	}
	return config.Embeddings{Model: model, Provider: choice.Provider, AgreedURL: at.URL}, err
}

func (b *Base) modelFile(name string) (string, error) {
	file := b.expand(name)
	if !filepath.IsAbs(file) {
		return "", fmt.Errorf("%.200q must be the full path of a GGUF file", name)
	}
	if inside, err := filepath.Rel(b.options.Dir.Models(), file); err == nil && slices.Contains(llama.ModelFiles(b.options.Dir), filepath.ToSlash(inside)) {
		return "", fmt.Errorf("%s is among the chat models, and could be taken for one; move it to %s first", filepath.Base(file), b.file("models"))
	}
	_, err := gguf.Read(file)
	return file, err
}

// download is a model on its way.
type download struct {
	title string
	files map[string]hub.File
	stop  context.CancelFunc
}

func (d *download) describe() *protocol.Download {
	if d == nil {
		return nil
	}
	described := &protocol.Download{Title: d.title, State: protocol.Downloading}
	for target, file := range d.files {
		described.DoneBytes, described.TotalBytes = described.DoneBytes+min(fetch.Arrived(target), file.Size), described.TotalBytes+file.Size
	}
	return described
}

// fetchModel keeps a model apart from those for chat, and returns its path.
func (b *Base) fetchModel(ctx context.Context, name string) (string, error) {
	if _, err := llama.FindServer(b.options.Dir); err != nil {
		return "", err
	}
	source := hub.FromEnvironment()
	reference, err := source.Parse(name)
	if err != nil {
		return "", err
	}
	model, err := source.Resolve(ctx, reference)
	if err != nil {
		return "", err
	}
	lock, err := b.elect(ctx, "download")
	if err != nil {
		return "", err
	}
	defer lock.Close()
	target := func(file hub.File) string { return filepath.Join(b.file("models"), path.Base(file.Path)) }
	d := &download{title: gguf.Title(model.Parts[0].Path), files: map[string]hub.File{}}
	for _, part := range model.Parts {
		d.files[target(part)] = part
	}
	ctx, d.stop = context.WithCancel(ctx)
	b.download.Store(d)
	defer b.announce()
	defer b.download.Store(nil)
	defer d.stop()
	b.spawn(func() {
		for ; ctx.Err() == nil && b.ctx.Err() == nil; time.Sleep(time.Second / 4) {
			b.announceProgress()
		}
	})
	err = os.MkdirAll(b.file("models"), 0o700)
	for _, part := range model.Parts {
		if err == nil && fetch.Verify(ctx, fetch.File{SHA256: part.SHA256}, target(part)) != nil {
			err = source.Download(ctx, model, part, target(part))
		}
	}
	if ctx.Err() != nil {
		err = errors.New("the download was stopped; it goes on from there when it is next chosen")
	}
	return target(model.Parts[0]), err
}
