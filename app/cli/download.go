package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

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
			request.InstallServer = agrees(in, "llama.cpp runs the model, and is missing. Install it from "+overview.ServerRelease+"?")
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
			note("It needs llama.cpp to run; `osagent models install-server` installs that.")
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
			say("llama.cpp is already installed, as " + overview.Server + ".")
			return nil
		}
		download, err := e.Models().Prepare(in.ctx, protocol.DownloadRequest{InstallServer: true})
		if err != nil {
			return err
		}
		note("Installing " + overview.ServerRelease)
		return follow(in, e, download)
	})
}

// agrees asks on the terminal. Without one, the answer is no.
func agrees(in invocation, question string) bool {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stderr) {
		return false
	}
	fmt.Fprint(os.Stderr, printable(question), " [y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		return answer == "y" || answer == "yes"
	case <-in.ctx.Done():
		return false
	}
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
	note("Downloading " + progressLine(download) + ". Ctrl-C pauses.")
	interval, show, finish := 10*time.Second, note, func() {}
	if isTerminal(os.Stderr) {
		const clearLine = "\r\x1b[K"
		interval, show = 250*time.Millisecond, func(line string) { fmt.Fprint(os.Stderr, clearLine, printable(line)) }
		finish = func() { show("") }
	}
	ended := make(chan error, 1)
	go func() { ended <- e.Models().Run(in.ctx, download.ID) }()
	for started := time.Now(); ; {
		select {
		case err := <-ended:
			finish()
			return reportDownload(in, e, download, err)
		case <-time.After(interval):
		}
		if now, found := findDownload(e, download.ID); found && now.State == protocol.Verifying {
			show("Checking " + now.Title)
		} else if found {
			rate := float64(max(now.DoneBytes-download.DoneBytes, 0)) / time.Since(started).Seconds()
			show(fmt.Sprintf("%s, %s/s", progressLine(now), size(int64(rate))))
		}
	}
}

func reportDownload(in invocation, e *engine.Engine, download protocol.Download, err error) error {
	resume := "`osagent models download " + download.ID + "` goes on from here"
	switch {
	case err != nil && in.ctx.Err() != nil:
		note("Paused; " + resume + ".")
		return errInterrupted
	case errors.Is(err, engine.ErrPaused):
		return errors.New("the download was stopped from elsewhere; `osagent models` shows what is left of it")
	case err != nil:
		return fmt.Errorf("%w. %s", err, resume)
	case download.Model == "":
		say("Installed " + download.Title + ".")
	default:
		say("Installed " + download.Model + ".")
	}
	if model := e.Status().Model; model != "" {
		say("The model in use is " + model + ".")
	}
	return nil
}

func progressLine(download protocol.Download) string {
	return fmt.Sprintf("%s: %d%% of %s", download.Title, 100*download.DoneBytes/max(download.TotalBytes, 1), size(download.TotalBytes))
}
