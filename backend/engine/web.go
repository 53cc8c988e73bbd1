package engine

import (
	"context"

	"osagent/backend/agent"
	"osagent/backend/internal/browser"
	"osagent/backend/internal/chrome"
	"osagent/backend/internal/given"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/websearch"
	"osagent/backend/protocol"
	"osagent/backend/tools/web"
)

func (e *Engine) search() websearch.Providers { return websearch.Providers{Dir: e.dir} }

// Search lists the web search services, and says which is in use.
func (e *Engine) Search() (protocol.SearchSetup, error) {
	settings, err := e.settings()
	return protocol.SearchSetup{Provider: settings.Search.Provider, Providers: e.search().List(settings.Search)}, err
}

// ChooseSearch saves a choice. In this process, it outranks SEARCH_PROVIDER.
func (e *Engine) ChooseSearch(ctx context.Context, choice protocol.SearchChoice) error {
	if err := e.search().Choose(ctx, choice); err != nil {
		return err
	}
	defer e.news.Changed(protocol.SettingsChanged)
	return e.Override(func(o *Overrides) { o.Search = choice.Provider })
}

// Browsers finds and downloads the browser, and keeps sites' profiles.
type Browsers = browser.Manager

// Browsers returns the data folder's.
func (e *Engine) Browsers() *Browsers { return e.browsers }

func (r *run) browserPlace() chrome.Place {
	return chrome.Place{Path: r.settings.Browser.Path, Dir: r.engine.dir}
}

func (r *run) webTools(disk sandbox.FS, maxOutput int) (offered, findable []agent.Tool) {
	offered = []agent.Tool{web.NewFetch(web.FetchOptions{CacheDir: r.engine.dir.Cache(), MaxOutput: maxOutput})}
	if options, on := r.engine.search().Options(r.settings.Search); on {
		options.MaxOutput = maxOutput
		offered = append(offered, web.NewSearch(options))
	}
	return offered, browser.Tools{
		Browser: &r.chat.browser, Place: r.browserPlace(), Visible: r.settings.Browser.Visible, Lasts: !r.engine.options.OneShot,
		Anonymous: r.chat.fence.ConfineReads || r.chat.fromOutside || r.engine.options.Trial != "", Disk: disk, Workspace: r.chat.folder, MaxOutput: maxOutput,
		Given: func(text string) bool { return given.Text(r.log(), text) },
	}.All()
}
