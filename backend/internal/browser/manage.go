package browser

import (
	"cmp"
	"context"
	"os"
	"sync/atomic"

	"osagent/backend/internal/chrome"
	"osagent/backend/internal/config"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// Manager is what the user does about the browser, outside any chat.
type Manager struct {
	Dir datadir.Dir
	// Changed is told whenever Describe would say something else.
	Changed     func()
	done, total atomic.Int64
}

func (m *Manager) place() (chrome.Place, error) {
	settings, err := config.Load(m.Dir)
	return chrome.Place{Path: settings.Browser.Path, Dir: m.Dir}, err
}

// Describe starts nothing.
func (m *Manager) Describe() (protocol.Browser, error) {
	place, err := m.place()
	if err != nil {
		return protocol.Browser{}, err
	}
	described := protocol.Browser{Sites: Profiles{m.Dir}.Sites(), DoneBytes: m.done.Load(), TotalBytes: m.total.Load()}
	if described.Path, err = place.Find(); err != nil {
		described.Problem = err.Error()
	}
	described.Downloaded = described.Path == place.Downloaded()
	return described, nil
}

// Install downloads a browser, or a newer one, and returns when it is there.
func (m *Manager) Install(ctx context.Context) error {
	report := func(done, total int64) {
		m.done.Store(done)
		m.total.Store(total)
		m.Changed()
	}
	defer report(0, 0)
	return chrome.Place{Dir: m.Dir}.Install(ctx, cmp.Or(os.Getenv("OSAGENT_BROWSER_INDEX"), chrome.Index), report)
}

// Keep is that of Profiles.
func (m *Manager) Keep(address string) (site string, err error) {
	defer m.Changed()
	return Profiles{m.Dir}.Keep(address)
}

// Forget is that of Profiles.
func (m *Manager) Forget(site string) error {
	defer m.Changed()
	return Profiles{m.Dir}.Forget(site)
}

// Login keeps a profile for an address's site, and shows it to the user until they close its window.
func (m *Manager) Login(ctx context.Context, address string) (site string, err error) {
	place, err := m.place()
	if err != nil {
		return "", err
	}
	defer m.Changed()
	return login(ctx, place, address)
}
