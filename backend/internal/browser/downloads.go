package browser

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"osagent/backend/internal/chrome"
	"osagent/backend/internal/filename"
	"osagent/backend/internal/sandbox"
)

const (
	// downloadsFolder is inside the workspace. A name that a site chose could mean something at its top.
	downloadsFolder = "browser-downloads"
	largestDownload = 256 << 20
	mostDownloads   = 20
	downloadWait    = 30 * time.Second
)

// downloads are kept in the profile until a step moves them to the workspace, where undo sees them.
type downloads struct {
	folder string
	mutex  sync.Mutex
	files  map[string]*download
}

type download struct {
	name  string
	state cdpbrowser.DownloadProgressState
}

func (d *downloads) watch(b *chrome.Browser) {
	// change reports whether there are too many. The two kinds of event can come in either order.
	change := func(id string, edit func(*download)) bool {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		if d.files == nil {
			d.files = map[string]*download{}
		}
		if d.files[id] == nil {
			d.files[id] = &download{state: cdpbrowser.DownloadProgressStateInProgress}
		}
		edit(d.files[id])
		return len(d.files) > mostDownloads
	}
	follow(cdp.Events(b.Context, b, cdpbrowser.DownloadWillBegin), func(begun cdpbrowser.EventDownloadWillBegin) {
		change(begun.GUID, func(file *download) {
			file.name = filename.Safe(strings.TrimLeft(begun.SuggestedFilename, "."), "download")
		})
	})
	follow(cdp.Events(b.Context, b, cdpbrowser.DownloadProgress), func(progress cdpbrowser.EventDownloadProgress) {
		if change(progress.GUID, func(file *download) { file.state = progress.State }) || max(progress.TotalBytes, progress.ReceivedBytes) > largestDownload {
			_, _ = cdp.Call(b.Context, b, cdpbrowser.CancelDownload, cdpbrowser.CancelDownloadParams{GUID: progress.GUID})
		}
	})
}

// ended takes out those that are over, and counts the rest.
func (d *downloads) ended() (over map[string]download, left int) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	over = map[string]download{}
	for id, file := range d.files {
		if file.name != "" && file.state != cdpbrowser.DownloadProgressStateInProgress {
			over[id] = *file
			delete(d.files, id)
		}
	}
	return over, len(d.files)
}

// stage moves downloads into a folder, waiting a while for them, and says what became of each.
func (d *downloads) stage(ctx context.Context, disk sandbox.FS, folder string) (notes []string) {
	for start := time.Now(); ; {
		over, left := d.ended()
		for id, file := range over {
			if path, err := file.save(disk, filepath.Join(d.folder, id), folder); err != nil {
				notes = append(notes, fmt.Sprintf("The download of %s failed: %v.", file.name, err))
			} else {
				notes = append(notes, "Downloaded "+path)
			}
		}
		if left == 0 {
			return notes
		} else if time.Since(start) > downloadWait || !pause(ctx) {
			return append(notes, "A download is still going; use the action wait.")
		}
	}
}

// save never replaces a file.
func (d download) save(disk sandbox.FS, from, folder string) (string, error) {
	defer func() { _ = os.Remove(from) }()
	if d.state != cdpbrowser.DownloadProgressStateCompleted {
		return "", fmt.Errorf("it broke off, or is larger than %d MB", largestDownload>>20)
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return "", err
	}
	ending, path := filepath.Ext(d.name), filepath.Join(folder, d.name)
	for number := 2; ; number++ {
		if _, err := disk.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			return path, disk.WriteFile(path, data)
		} else if err != nil {
			return "", err
		}
		path = filepath.Join(folder, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(d.name, ending), number, ending))
	}
}
