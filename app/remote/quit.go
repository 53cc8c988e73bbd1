package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/gofrs/flock"

	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// Running reports whether a service holds the data folder, even one that is still starting or closing.
func Running(dir datadir.Dir) bool {
	lock := flock.New(dir.ServiceLock())
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

// Quit ends the service, and returns once its process has let go of the data folder. With none running, it does nothing.
func Quit(ctx context.Context, dir datadir.Dir) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for Running(dir) {
		// It is asked until it goes, since one that is starting or restarting does not hear.
		if err := post(ctx, dir, "/api/quit", nil); err != nil && !errors.Is(err, ErrNoService) {
			return err
		} else if !pause(ctx) {
			return fmt.Errorf("the service did not quit: %w; end the process of `osagent serve` by hand", ctx.Err())
		}
	}
	return nil
}

// Restart has the service start again, from the program that is now at the path it was started by.
// It returns once the new one answers, or ErrNoService if none was running.
func Restart(ctx context.Context, dir datadir.Dir) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var old datadir.Address
	for {
		old, _ = datadir.ReadAddress(dir.Gateway())
		if err := post(ctx, dir, "/api/restart", nil); err == nil {
			break
		} else if !errors.Is(err, ErrNoService) || !Running(dir) {
			return err
		} else if !pause(ctx) {
			return fmt.Errorf("the service does not answer: %w", ctx.Err())
		}
	}
	const longestGap = 10 * time.Second // between the old one's end and the new one's taking the lock
	for lastSeen := time.Now(); pause(ctx); {
		if now, err := datadir.ReadAddress(dir.Gateway()); err == nil && now.Token != old.Token {
			if _, _, err := call[protocol.Status](ctx, dir, http.MethodGet, "/api/status", nil); err == nil {
				return nil
			}
		}
		if Running(dir) {
			lastSeen = time.Now()
		} else if time.Since(lastSeen) > longestGap {
			return errors.New("the service quit, but did not start again; run `osagent serve` in a terminal to see why")
		}
	}
	return fmt.Errorf("the service did not come back: %w", ctx.Err())
}

// pause waits before the next look, and reports whether there is to be one.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(20 * time.Millisecond):
		return true
	}
}
