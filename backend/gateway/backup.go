package gateway

import (
	"net/http"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func handleBackups(api *http.ServeMux, desk *engine.BackupDesk, desktop Desktop) {
	api.Handle("GET /api/backup", route(func(*http.Request, none) (protocol.BackupWork, error) { return desk.Work(), nil }))
	api.Handle("POST /api/backup", route(func(_ *http.Request, request protocol.BackupRequest) (none, error) {
		return none{}, desk.StartBackup(request)
	}))
	api.Handle("DELETE /api/backup", action(func(*http.Request) error {
		desk.Cancel()
		return nil
	}))
	api.Handle("POST /api/backup/stage", route(func(_ *http.Request, file protocol.Location) (none, error) {
		return none{}, desk.StartRestore(file.Path)
	}))
	api.Handle("POST /api/backup/restore", action(func(*http.Request) error { return desk.ApplyAtRestart(desktop.Restart) }))
}
