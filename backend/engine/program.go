package engine

import (
	"context"

	"osagent/backend/internal/secrets"
	"osagent/backend/internal/updates"
	"osagent/internal/datadir"
)

// Updater updates the running copy of OSagent.
type Updater = updates.Updater

// Erase deletes a data folder, and its keys in the system's keyring. No engine may have it open.
func Erase(ctx context.Context, dir datadir.Dir) error {
	return dir.Erase(func() error { return secrets.Store{Dir: dir}.EmptyKeyring(ctx) })
}
