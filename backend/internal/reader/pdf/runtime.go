//go:build !race

package pdf

import "github.com/tetratelabs/wazero"

func newRuntimeConfig() wazero.RuntimeConfig { return wazero.NewRuntimeConfig() }
