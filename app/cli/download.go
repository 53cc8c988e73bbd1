package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"osagent/app/stdio"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

type downloadCommand struct {
	Source        string `arg:"" optional:"" help:"A listed model, owner/repo, owner/repo:QUANT, or a Hugging Face address. The default is the recommended model."`
	Use           bool   `help:"Choose it once it has arrived. This is the default while there is no model."`
	NoVision      bool   `help:"Leave out the vision projector."`
	InstallServer bool   `help:"Install llama.cpp too, if it is missing, without asking."`
}

func (c downloadCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		if download, found := findDownload(e, c.Source); found && download.ID == c.Source {
			return follow(in, e, download)
		}
		overview, err := e.Models().Overview(in.ctx)
		if err != nil {
			return err
		}
		request := protocol.DownloadRequest{Source: c.Source, NoVision: c.NoVision, InstallServer: c.InstallServer}
		if c.Source == "" {
			if len(overview.Catalogue) == 0 || !overview.Catalogue[0].Recommended {
				return errors.New("the recommended model is already installed; `osagent models` lists others")
			} else if !overview.Catalogue[0].Fits {
				return fmt.Errorf("no listed model fits in this computer's memory; name a smaller one, or %s to try it all the same", overview.Catalogue[0].Name)
			}
			request.Source = overview.Catalogue[0].Name
		}
		if overview.Server == "" && overview.ServerRelease != "" && !c.InstallServer {
			request.InstallServer = stdio.Agrees(in.ctx, "llama.cpp runs the model, and is missing. Install it from "+overview.ServerRelease+"?")
		}
		if in.ctx.Err() != nil {
			return errInterrupted
		}
		runnable := overview.Server != "" || request.InstallServer
		request.Use = c.Use || runnable && e.Status().Model == ""
		download, err := e.Models().Prepare(in.ctx, request)
		if err == nil {
			err = follow(in, e, download)
		}
		if err == nil && !runnable {
			stdio.Note("It needs llama.cpp to run; `osagent models install-server` installs that.")
		}
		return err
	})
}

type installServerCommand struct{}

func (installServerCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		overview, err := e.Models().Overview(in.ctx)
		if err != nil {
			return err
		} else if overview.Server != "" {
			stdio.Say("llama.cpp is already installed, as " + overview.Server + ".")
			return nil
		}
		download, err := e.Models().Prepare(in.ctx, protocol.DownloadRequest{InstallServer: true})
		if err != nil {
			return err
		}
		stdio.Note("Installing " + overview.ServerRelease)
		return follow(in, e, download)
	})
}

func findDownload(e *engine.Engine, name string) (protocol.Download, bool) {
	for _, download := range e.Models().Downloads() {
		if name != "" && (name == download.ID || name == download.Source) {
			return download, true
		}
	}
	return protocol.Download{}, false
}

// follow runs a download to its end, showing progress on standard error.
func follow(in invocation, e *engine.Engine, download protocol.Download) error {
	stdio.Note("Downloading " + words.Arrived(download) + ". Ctrl-C pauses.")
	interval, show := 10*time.Second, stdio.Note
	redraws := stdio.Capable(os.Stderr)
	if redraws {
		interval, show = 250*time.Millisecond, stdio.Progress
	}
	err := words.Follow(download, e.Models().Downloads, interval, show, func() error { return e.Models().Run(in.ctx, download.ID) })
	if redraws {
		show("")
	}
	return reportDownload(in, e, download, err)
}

func reportDownload(in invocation, e *engine.Engine, download protocol.Download, err error) error {
	resume := "`osagent models download " + download.ID + "` goes on from here"
	switch {
	case err != nil && in.ctx.Err() != nil:
		stdio.Note("Paused; " + resume + ".")
		return errInterrupted
	case errors.Is(err, engine.ErrPaused):
		return errors.New("the download was stopped from elsewhere; `osagent models` shows what is left of it")
	case err != nil:
		return fmt.Errorf("%w. %s", err, resume)
	case download.Model == "":
		stdio.Say("Installed " + download.Title + ".")
	default:
		stdio.Say("Installed " + download.Model + ".")
	}
	if model := e.Status().Model; model != "" {
		stdio.Say("The model in use is " + model + ".")
	}
	return nil
}
