//go:build race

package pdf

import "github.com/tetratelabs/wazero"

// The race detector makes compiling PDFium take over half a minute.
func newRuntimeConfig() wazero.RuntimeConfig { return wazero.NewRuntimeConfigInterpreter() }
