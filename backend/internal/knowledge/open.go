package knowledge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"osagent/backend/internal/desktop"
	"osagent/backend/protocol"
	"osagent/internal/display"
	"osagent/internal/proc"
)

// Show opens a source in its usual app, unless the system might run it. A PDF opens
// at its page if that app can be told one.
func Show(ctx context.Context, source protocol.Source) error {
	if source.URL != "" {
		return desktop.OpenURL(ctx, source.URL)
	} else if !filepath.IsAbs(source.Path) {
		return fmt.Errorf("%.200q must be a full path", source.Path)
	}
	if info, err := os.Stat(source.Path); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is no longer there; it was moved or deleted, or its drive is unplugged", source.Path)
	} else if err == nil && !isPlain(info.Mode()) {
		return fmt.Errorf("%s is not a document", source.Path)
	}
	if runtime.GOOS == "linux" && source.Page > 0 && display.Present() && isPDF(source.Path) {
		if command := atPage(usualViewer(ctx), source.Path, source.Page); command != nil {
			if _, err := proc.StartDetached(exec.Command(command[0], command[1:]...)); err == nil {
				return nil
			}
		}
	}
	return desktop.Open(ctx, source.Path)
}

func isPDF(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 5))
	return string(start) == "%PDF-" && strings.EqualFold(filepath.Ext(path), ".pdf")
}

// usualViewer returns the name of the desktop entry for PDFs, or "".
func usualViewer(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	entry, _ := exec.CommandContext(ctx, "xdg-mime", "query", "default", "application/pdf").Output()
	return string(entry)
}

// atPage returns the command that shows a page in a desktop entry's app, or nil.
func atPage(entry, path string, page int) []string {
	number := strconv.Itoa(page)
	address := (&url.URL{Scheme: "file", Path: path, Fragment: "page=" + number}).String()
	for _, command := range [][]string{
		{"evince", "--page-index=" + number, path}, {"papers", "--page-index=" + number, path},
		{"atril", "--page-index=" + number, path}, {"xreader", "--page-index=" + number, path},
		{"okular", "--page", number, path}, {"zathura", "--page=" + number, path},
		{"firefox", address}, {"chromium", address}, {"google-chrome", address},
	} {
		if strings.Contains(strings.ToLower(entry), command[0]) {
			return command
		}
	}
	return nil
}
