package engine

import (
	"context"

	"osagent/backend/internal/config"
	"osagent/backend/internal/doctor"
	"osagent/backend/internal/settings"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// SettingsFile reads and changes config.json.
type SettingsFile = settings.File

// Settings returns the file.
func (e *Engine) Settings() SettingsFile {
	return SettingsFile{Dir: e.dir, Changed: e.teller(protocol.SettingsChanged)}
}

// Desktop is what a front door adds to a diagnosis.
type Desktop = doctor.Desktop

// Diagnose checks all that OSagent depends on. It needs no engine, since the fault may be that none opens.
func Diagnose(ctx context.Context, dir datadir.Dir, overrides Overrides, desktop Desktop) protocol.Diagnostics {
	patient := doctor.Patient{Dir: dir, Databases: databases(dir), Desktop: desktop, BuiltInTools: func() []string { return builtInNames(dir) }}
	if patient.Settings, patient.SettingsProblem = config.Load(dir); patient.SettingsProblem == nil {
		patient.Settings, patient.SettingsProblem = overrides.apply(patient.Settings)
	}
	if patient.SettingsProblem != nil {
		patient.Settings = config.Default()
	}
	return patient.Examine(ctx)
}
