package window

import (
	"net/url"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"osagent/internal/datadir"
)

// Bridge is all that the page can ask of its window. Everything else goes to the
// gateway. frontend/src/host/host.ts declares the same methods.
type Bridge struct {
	overlay *overlay
	dir     datadir.Dir
}

// Gateway returns the service's address and token.
func (b *Bridge) Gateway() (datadir.Address, error) { return datadir.ReadAddress(b.dir.Gateway()) }

// Hide hides the window.
func (b *Bridge) Hide() { b.overlay.hide() }

// Focus gives the window the keyboard.
func (b *Bridge) Focus() { b.overlay.focus() }

// Resize fits the window to the page. The first call says that the page is ready.
func (b *Bridge) Resize(height int) { b.overlay.resize(height) }

// PickModel asks for a GGUF file, and returns "" if the user cancels.
func (b *Bridge) PickModel() (string, error) {
	defer b.Focus()
	return runtime.OpenFileDialog(b.overlay.ctx, runtime.OpenDialogOptions{
		Title:   "Choose a model",
		Filters: []runtime.FileFilter{{DisplayName: "GGUF models", Pattern: "*.gguf"}},
	})
}

// PickFiles asks for files to attach.
func (b *Bridge) PickFiles() ([]string, error) {
	defer b.Focus()
	return runtime.OpenMultipleFilesDialog(b.overlay.ctx, runtime.OpenDialogOptions{Title: "Attach files"})
}

// PickFolder asks for a folder to work in, and returns "" if the user cancels.
func (b *Bridge) PickFolder() (string, error) {
	defer b.Focus()
	return runtime.OpenDirectoryDialog(b.overlay.ctx, runtime.OpenDialogOptions{Title: "Choose a folder to work in", CanCreateDirectories: true})
}

// OpenLink opens a web page in the user's browser. Other schemes could start programs.
func (b *Bridge) OpenLink(link string) {
	if parsed, err := url.Parse(link); err == nil && (parsed.Scheme == "https" || parsed.Scheme == "http") {
		runtime.BrowserOpenURL(b.overlay.ctx, parsed.String())
		b.overlay.hide() // it would cover the page
	}
}
