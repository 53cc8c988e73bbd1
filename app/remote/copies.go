package remote

import (
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// Service is what an install or an update needs to know of the one that runs.
type Service struct {
	// Folder has its program.
	Folder string
	// Idle is whether none of its latest chats is at work.
	Idle bool
}

// Describe returns nil if no service answers.
func Describe(ctx context.Context, dir datadir.Dir) *Service {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	_, about, aboutErr := call[protocol.About](ctx, dir, http.MethodGet, "/api/about", nil)
	_, chats, chatsErr := call[[]protocol.Chat](ctx, dir, http.MethodGet, "/api/chats", nil)
	if aboutErr != nil || chatsErr != nil {
		return nil
	}
	return &Service{about.Folder, !slices.ContainsFunc(chats, func(chat protocol.Chat) bool { return chat.State == protocol.Running })}
}

// RunsFrom reports whether its program is in a folder.
func (s Service) RunsFrom(folder string) bool {
	folder, err := filepath.EvalSymlinks(folder)
	return err == nil && folder == s.Folder
}

// Replace quits the service, and starts another copy's core in its place.
func Replace(ctx context.Context, dir datadir.Dir, core string) error {
	err := Quit(ctx, dir)
	if err == nil {
		_, err = serve(dir, core)
	}
	return err
}
