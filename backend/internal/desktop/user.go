package desktop

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// Open shows the file at a full path in its usual app, for a user who has asked for that.
// Like the open tool, it refuses what the system might run.
func Open(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	start := make([]byte, 4096)
	n, _ := io.ReadFull(file, start)
	if err := vetFile(runtime.GOOS, path, info.Mode(), start[:n]); err != nil {
		return err
	}
	return show(ctx, target{kind: document, operand: path})
}

// Reveal shows the file at a full path in the file manager: selected, or else just its folder.
func Reveal(ctx context.Context, path string) error {
	if selectFile(ctx, path) == nil {
		return nil
	}
	parent := filepath.Dir(path)
	if err := vetFolder(runtime.GOOS, parent, os.DirFS(parent)); err != nil {
		return err
	}
	return show(ctx, target{kind: folder, operand: parent})
}

// OpenURL shows a web page in the user's own browser.
func OpenURL(ctx context.Context, address string) error {
	chosen, err := addressTarget(address)
	if err != nil {
		return err
	}
	return show(ctx, chosen)
}
