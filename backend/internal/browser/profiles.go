package browser

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"osagent/backend/internal/chrome"
	"osagent/backend/internal/netguard"
	"osagent/internal/datadir"
)

// Profiles are the browser's folders, which the model cannot read. A site is kept if it has one.
type Profiles struct{ Dir datadir.Dir }

func (p Profiles) kept() string    { return filepath.Join(p.Dir.Browser(), "sites") }
func (p Profiles) passing() string { return filepath.Join(p.Dir.Browser(), "passing") }

// folderOf escapes the colons of an IPv6 address.
func (p Profiles) folderOf(site string) string { return filepath.Join(p.kept(), url.QueryEscape(site)) }

// Sites lists those that are kept.
func (p Profiles) Sites() (sites []string) {
	entries, _ := os.ReadDir(p.kept())
	for _, entry := range entries {
		if site, err := url.QueryUnescape(entry.Name()); err == nil && entry.IsDir() {
			sites = append(sites, site)
		}
	}
	return sites
}

// Keep gives the site of an address a profile that lasts, and returns the site.
func (p Profiles) Keep(address string) (string, error) {
	parsed, err := netguard.Parse(address)
	if err != nil {
		return "", err
	}
	site := netguard.Site(parsed.Hostname())
	return site, os.MkdirAll(p.folderOf(site), 0o700)
}

// Forget deletes a site's profile, with its logins.
func (p Profiles) Forget(site string) error {
	if parsed, err := netguard.Parse(site); err == nil {
		site = netguard.Site(parsed.Hostname())
	}
	if !slices.Contains(p.Sites(), site) {
		return fmt.Errorf("no profile is kept for %q", site)
	}
	held, err := p.hold(site)
	if err != nil {
		return err
	}
	held.site = ""
	return held.release()
}

// siteFor returns the kept site that an address belongs to, or "".
func (p Profiles) siteFor(address *url.URL) string {
	if site := netguard.Site(address.Hostname()); slices.Contains(p.Sites(), site) {
		return site
	}
	return ""
}

// profile is a folder that one browser uses. Without a site it is thrown away.
type profile struct {
	site, folder string
	lock         *flock.Flock
}

func (p Profiles) hold(site string) (profile, error) {
	held := profile{site: site, folder: p.folderOf(site)}
	if site == "" {
		p.sweep()
		held.folder = filepath.Join(p.passing(), rand.Text())
	}
	held.lock = p.lockOf(held.folder)
	if got, err := held.lock.TryLock(); err != nil {
		return held, err
	} else if !got {
		return held, fmt.Errorf("the profile for %s is in use in another chat or window; close that browser first", site)
	}
	if err := os.MkdirAll(held.folder, 0o700); err != nil {
		return held, errors.Join(err, held.lock.Close())
	}
	return held, nil
}

func (p Profiles) lockOf(folder string) *flock.Flock {
	return flock.New(p.Dir.Runtime("browser-" + filepath.Base(folder) + ".lock"))
}

// sweep deletes what a killed process has left.
func (p Profiles) sweep() {
	entries, _ := os.ReadDir(p.passing())
	for _, entry := range entries {
		left := profile{folder: filepath.Join(p.passing(), entry.Name())}
		left.lock = p.lockOf(left.folder)
		if got, _ := left.lock.TryLock(); got {
			_ = left.release() // or else next time
		}
	}
}

// prepare has a new profile download PDFs, since nothing in the browser's viewer can be read.
func (p profile) prepare() error {
	folder := filepath.Join(p.folder, "Default")
	if err := os.Mkdir(folder, 0o700); errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "Preferences"), []byte(`{"plugins": {"always_open_pdf_externally": true}}`), 0o600)
}

func (p profile) release() error {
	if p.site != "" {
		return p.lock.Close()
	}
	return errors.Join(chrome.Discard(p.folder), p.lock.Close(), os.Remove(p.lock.Path()))
}
