package cli

import (
	"strings"
	"time"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[browserCommand](setupGroup, "browser", "See the browser that the model drives, and keep logins for it.")
}

type browserCommand struct {
	Status   browserStatusCommand   `cmd:"" default:"withargs" help:"Show which browser is used, and the sites that are kept."`
	Download downloadBrowserCommand `cmd:"" help:"Download Google's Chrome for Testing, some 200 MB, or update it."`
	Login    browserLoginCommand    `cmd:"" help:"Keep a site's profile, and open a window to log in."`
	Keep     keepSiteCommand        `cmd:"" help:"Keep a site's profile, with its cookies, between chats."`
	Forget   forgetSiteCommand      `cmd:"" help:"Delete a site's profile."`
}

type (
	browserStatusCommand   struct{ listing }
	downloadBrowserCommand struct{}
	siteArgument           struct {
		Site string `arg:"" help:"Its name, or any address on it."`
	}
	browserLoginCommand struct{ siteArgument }
	keepSiteCommand     struct{ siteArgument }
	forgetSiteCommand   struct{ siteArgument }
)

func (c browserStatusCommand) Run(in invocation) error {
	describe := func(e *engine.Engine) (protocol.Browser, error) { return e.Browsers().Describe() }
	return list(in, c.listing, describe, func(browser protocol.Browser) []styled.Line {
		program, sites := styled.Plain.Line(words.Tilde(browser.Path)), styled.Plain.Line(strings.Join(browser.Sites, ", "))
		if browser.Problem != "" {
			program = styled.Yellow.Line(browser.Problem)
		}
		if len(browser.Sites) == 0 {
			sites = styled.Faint.Line("none; `osagent browser login SITE` keeps one")
		}
		var table styled.Table
		table.Field("Browser", program)
		table.Field("Kept sites", sites)
		return fitted(table)
	})
}

func (downloadBrowserCommand) Run(in invocation) error {
	return in.act("Chrome for Testing is installed. It is used when there is no other browser; run this again to update it.", func(e *engine.Engine) error {
		ended := make(chan error)
		go func() { ended <- e.Browsers().Install(in.ctx) }()
		defer stdio.Progress("")
		for tick := time.Tick(250 * time.Millisecond); ; {
			select {
			case err := <-ended:
				return err
			case <-tick:
				now, _ := e.Browsers().Describe()
				stdio.Progress("Downloading " + words.Arrived(protocol.Download{Title: "Chrome for Testing", DoneBytes: now.DoneBytes, TotalBytes: now.TotalBytes}))
			}
		}
	})
}

func keptSite(site string, err error) error {
	if err == nil {
		stdio.Say("The model's browser keeps its logins for " + site + ". To end that: osagent browser forget " + site)
	}
	return err
}

func (c browserLoginCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		stdio.Note("Log in, and then close the browser's window.")
		return keptSite(e.Browsers().Login(in.ctx, c.Site))
	})
}

func (c keepSiteCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error { return keptSite(e.Browsers().Keep(c.Site)) })
}

func (c forgetSiteCommand) Run(in invocation) error {
	return in.act("Its profile is deleted.", func(e *engine.Engine) error { return e.Browsers().Forget(c.Site) })
}
