package window

import (
	"context"
	"os"
	"path/filepath"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"osagent/internal/datadir"
)

// Bridge is all that the page can ask of its window. Everything else goes to the
// gateway. frontend/src/host/host.ts declares the same methods.
type Bridge struct{ frame *frame }

// Gateway returns the service's address and token.
func (b *Bridge) Gateway() (datadir.Address, error) {
	return datadir.ReadAddress(b.frame.dir.Gateway())
}

// Mode is "overlay" or "main".
func (b *Bridge) Mode() string { return string(b.frame.mode) }

// Ready says that the page has drawn itself, and listens for "navigate" and "shown".
func (b *Bridge) Ready() { b.frame.markReady() }

// Resize fits the overlay to the page. The first call also does what Ready does.
func (b *Bridge) Resize(height int) { b.frame.resize(height) }

// Hide hides the overlay, or closes the main window.
func (b *Bridge) Hide() { b.frame.hide() }

// Focus gives the window the keyboard.
func (b *Bridge) Focus() { b.frame.focus() }

// Quit ends the service, and with it both windows.
func (b *Bridge) Quit() { b.frame.change(func() { b.frame.state.Quit = true }) }

// Pin keeps the overlay up when it loses the focus.
func (b *Bridge) Pin(pinned bool) { b.frame.change(func() { b.frame.pinned = pinned }) }

// Showing names the chat that the page shows, or none. It needs no notification while the window has the focus.
func (b *Bridge) Showing(chat string) { b.frame.change(func() { b.frame.state.Chat = chat }) }

// SetTheme takes "system", "light" or "dark".
func (b *Bridge) SetTheme(theme string) { b.frame.change(func() { b.frame.native.setTheme(theme) }) }

// Clipboard returns what was last copied.
func (b *Bridge) Clipboard() (Clipboard, error) {
	<-b.frame.started
	return b.frame.native.clipboard()
}

// PickModel asks for a GGUF file, and returns "" if the user cancels.
func (b *Bridge) PickModel() (string, error) {
	return b.pickFile("Choose a model", runtime.FileFilter{DisplayName: "GGUF models", Pattern: "*.gguf"})
}

// PickBackup asks for a backup, and returns "" if the user cancels.
func (b *Bridge) PickBackup() (string, error) {
	return b.pickFile("Choose a backup", runtime.FileFilter{DisplayName: "Zip files", Pattern: "*.zip"})
}

func (b *Bridge) pickFile(title string, kind runtime.FileFilter) (string, error) {
	return withDialog(b.frame, func(ctx context.Context) (string, error) {
		return runtime.OpenFileDialog(ctx, runtime.OpenDialogOptions{Title: title, Filters: []runtime.FileFilter{kind}, DefaultDirectory: saveFolder()})
	})
}

// PickFiles asks for files to attach.
func (b *Bridge) PickFiles() ([]string, error) {
	return withDialog(b.frame, func(ctx context.Context) ([]string, error) {
		return runtime.OpenMultipleFilesDialog(ctx, runtime.OpenDialogOptions{Title: "Attach files"})
	})
}

// PickFolder asks for a folder to work in, and returns "" if the user cancels.
func (b *Bridge) PickFolder() (string, error) {
	return withDialog(b.frame, func(ctx context.Context) (string, error) {
		return runtime.OpenDirectoryDialog(ctx, runtime.OpenDialogOptions{Title: "Choose a folder to work in", CanCreateDirectories: true})
	})
}

// PickSavePath asks where to save a file, and returns "" if the user cancels.
func (b *Bridge) PickSavePath(name string) (string, error) {
	return withDialog(b.frame, func(ctx context.Context) (string, error) {
		return runtime.SaveFileDialog(ctx, runtime.SaveDialogOptions{
			Title: "Save as", DefaultFilename: filepath.Base(name), DefaultDirectory: saveFolder(), CanCreateDirectories: true,
		})
	})
}

// saveFolder is given because a dialog would start in our working folder, which is the data folder.
func saveFolder() string {
	home, _ := os.UserHomeDir()
	for _, folder := range []string{filepath.Join(home, "Downloads"), home} {
		if info, err := os.Lstat(folder); err == nil && info.IsDir() { // Wails refuses a link
			return folder
		}
	}
	return ""
}

// OpenLink opens a web page in the user's browser.
func (b *Bridge) OpenLink(link string) error {
	if err := openLink(link); err != nil {
		return err
	}
	f := b.frame
	f.change(func() {
		if f.isOverlay() && !f.pinned { // it would cover the page
			f.conceal()
		}
	})
	return nil
}
