package wizard

import (
	"context"
	"errors"
	"fmt"
	"time"

	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/protocol"
)

// agreeToServer reports whether llama.cpp is to be installed. Without it no local model runs, so a no goes back.
func (w Wizard) agreeToServer(models protocol.Models) (bool, error) {
	if models.Server != "" {
		return false, nil
	} else if models.ServerRelease == "" {
		return false, errors.New("llama.cpp runs the model, and has no release for this computer; put your own llama-server on PATH, or choose a server")
	}
	at, err := w.Console.Choose("llama.cpp runs the model, and is missing. Install it from "+models.ServerRelease+"?", []console.Option{{Title: "Yes"}, {Title: "No"}}, 0)
	if err == nil && at != 0 {
		err = console.ErrBack
	}
	return true, err
}

func (w Wizard) useFile(models protocol.Models, name string) error {
	if models.Server == "" {
		if err := w.download(models, ""); err != nil {
			return err
		}
	}
	return w.Engine.ChooseModel(w.Console.Context(), protocol.ModelChoice{File: name})
}

// download gets a model, and llama.cpp if that is missing. Without a source, it gets only that.
func (w Wizard) download(models protocol.Models, source string) error {
	install, err := w.agreeToServer(models)
	if err != nil {
		return err
	}
	var download protocol.Download
	if err := w.Console.Wait("Looking it up", func(ctx context.Context, _ func(string)) (err error) {
		download, err = w.Engine.Models().Prepare(ctx, protocol.DownloadRequest{Source: source, InstallServer: install, Use: true})
		return err
	}); err != nil {
		return err
	}
	return w.fetch(download)
}

func (w Wizard) fetch(download protocol.Download) error {
	library := w.Engine.Models()
	err := w.Console.Wait(words.Arrived(download), func(ctx context.Context, progress func(string)) error {
		return words.Follow(download, library.Downloads, 250*time.Millisecond, progress, func() error { return library.Run(ctx, download.ID) })
	})
	switch {
	case errors.Is(err, console.ErrBack) || errors.Is(err, console.ErrCancelled):
		w.say(styled.Plain, "Paused. What has arrived is kept.")
		return err
	case err != nil:
		return fmt.Errorf("%w. What has arrived is kept", err)
	}
	if w.say(styled.Green, "Installed "+download.Title+"."); download.Model == "" {
		return nil
	}
	return w.Engine.ChooseModel(w.Console.Context(), protocol.ModelChoice{File: download.Model}) // one begun elsewhere may not have been meant for use
}
