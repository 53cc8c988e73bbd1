package engine

import "osagent/backend/internal/models"

// Library lists, downloads and removes the models that run on this computer.
type Library = models.Library

// Errors of the Library.
var (
	ErrNoDownload = models.ErrNoDownload
	ErrPaused     = models.ErrPaused
)

// Models returns the engine's Library, whose downloads pause when the engine closes.
func (e *Engine) Models() *Library { return e.models }
