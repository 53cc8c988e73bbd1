package engine

import (
	"osagent/backend/internal/compose"
	"osagent/backend/internal/uploads"
	"osagent/backend/protocol"
)

// Composer serves a message until it is sent.
type Composer = compose.Composer

// The limits of a message, and of an upload.
const (
	MaxMessageBytes = compose.MaxMessageBytes
	MaxUploadBytes  = uploads.MaxBytes
)

// ErrUploadTooLarge means that an upload is over MaxUploadBytes.
var ErrUploadTooLarge = uploads.ErrTooLarge

// Composer returns it.
func (e *Engine) Composer() Composer {
	return Composer{
		Store: e.store, Stage: uploads.Stage(e.dir.Uploads()), Fence: e.fence(), Settings: e.settings,
		FolderOf: e.Folder, UserFolders: e.userFolders, ChatsChanged: e.teller(protocol.ChatsChanged),
	}
}
