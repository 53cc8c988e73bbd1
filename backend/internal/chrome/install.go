package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"osagent/internal/fetch"
	"osagent/internal/unpack"
)

// Index lists the current builds of Chrome for Testing.
const Index = "https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json"

// build returns the publisher's name for a platform, and the program's path in its archive.
func build(system, processor string) (platform, program string) {
	const app = "Google Chrome for Testing"
	switch system + "/" + processor {
	case "linux/amd64":
		platform, program = "linux64", "chrome"
	case "linux/arm64":
		platform, program = "linux-arm64", "chrome"
	case "darwin/arm64":
		platform, program = "mac-arm64", app+".app/Contents/MacOS/"+app
	case "darwin/amd64":
		platform, program = "mac-x64", app+".app/Contents/MacOS/"+app
	case "windows/amd64", "windows/arm64":
		platform, program = "win64", "chrome.exe"
	}
	return platform, filepath.Join("chrome-"+platform, program)
}

// Downloaded is where Install puts the program.
func (p Place) Downloaded() string {
	_, program := build(runtime.GOOS, runtime.GOARCH)
	return filepath.Join(p.Dir.Browser(), "program", program)
}

// Install downloads the stable Chrome for Testing that an index names, in place of an earlier
// download. The publisher gives no checksums. What has arrived outlasts a failure.
func (p Place) Install(ctx context.Context, index string, progress func(arrived, size int64)) error {
	root := p.Dir.Browser()
	if err := os.MkdirAll(root, 0o700); err != nil {
		return err
	}
	lock := flock.New(p.Dir.Runtime("browser-download.lock"))
	if got, err := lock.TryLock(); !got {
		return errors.Join(errors.New("the browser is already being downloaded"), err)
	}
	defer func() { _ = lock.Close() }()
	version, file, err := latest(ctx, index)
	if err != nil {
		return err
	}
	archive := filepath.Join(root, "chrome-"+filepath.Base(version)+".zip")
	ended := make(chan error, 1)
	go func() { ended <- fetch.Client{}.Download(ctx, file, archive) }()
	for tick, waiting := time.Tick(200*time.Millisecond), true; waiting; {
		select {
		case err = <-ended:
			waiting = false
		case <-tick:
		}
		progress(fetch.Arrived(archive), file.Size)
	}
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(archive) }()
	staging, installed := filepath.Join(root, "unpacking"), filepath.Join(root, "program")
	defer func() { _ = os.RemoveAll(staging) }()
	_ = os.RemoveAll(staging) // left by a crash
	if err := unpack.Into(archive, staging); err != nil {
		return fmt.Errorf("cannot unpack the browser (%w); try again", err)
	}
	if _, program := build(runtime.GOOS, runtime.GOARCH); fetch.Arrived(filepath.Join(staging, program)) == 0 {
		return fmt.Errorf("the download has no %s; install Chrome or Chromium yourself", program)
	}
	if err := os.RemoveAll(installed); err != nil {
		return err
	}
	return os.Rename(staging, installed)
}

func latest(ctx context.Context, index string) (version string, file fetch.File, err error) {
	response, err := fetch.Client{}.Do(ctx, http.MethodGet, index)
	if err != nil {
		return "", file, err
	}
	defer response.Body.Close()
	var listed struct {
		Channels struct {
			Stable struct {
				Version   string
				Downloads struct {
					Chrome []struct{ Platform, URL string }
				}
			}
		}
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&listed); err != nil {
		return "", file, fmt.Errorf("the list of Chrome's builds cannot be read (%w); try again later", err)
	}
	platform, _ := build(runtime.GOOS, runtime.GOARCH)
	for _, offered := range listed.Channels.Stable.Downloads.Chrome {
		if offered.Platform != platform {
			continue
		}
		head, err := fetch.Client{}.Do(ctx, http.MethodHead, offered.URL)
		if err != nil {
			return "", file, err
		}
		return listed.Channels.Stable.Version, fetch.File{URL: offered.URL, Size: max(head.ContentLength, 0)}, head.Body.Close()
	}
	return "", file, errors.New("there is no Chrome to download for this kind of computer; install Chromium yourself")
}
