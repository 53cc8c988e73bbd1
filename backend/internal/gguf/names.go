// Package gguf knows llama.cpp's model files: their names, their metadata, and
// the memory that they need.
package gguf

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// HasExtension reports whether a name is that of a GGUF file.
func HasExtension(name string) bool { return strings.EqualFold(filepath.Ext(name), ".gguf") }

// IsProjector reports whether a name is that of a vision projector.
func IsProjector(name string) bool {
	return HasExtension(name) && strings.Contains(strings.ToLower(filepath.Base(name)), "mmproj")
}

// IsModel reports whether a name is that of a file to load: a whole model, or a first part.
func IsModel(name string) bool {
	base := filepath.Base(name)
	return HasExtension(name) && !IsProjector(name) && !strings.HasPrefix(base, ".") && !strings.HasPrefix(base, "imatrix") && Parts(name)[0] == name
}

// Parts returns, in order, the names of all the files of the model that name is part of.
func Parts(name string) []string {
	stem, count := split(name)
	if count == 0 {
		return []string{name}
	}
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf("%s-%05d-of-%05d%s", stem, i+1, count, filepath.Ext(name))
	}
	return parts
}

// Title returns a model's name without its folder, part number and extension.
func Title(name string) string {
	stem, _ := split(filepath.Base(name))
	return stem
}

func split(name string) (stem string, parts int) {
	stem = strings.TrimSuffix(name, filepath.Ext(name))
	at := len(stem) - len("-00001-of-00002")
	if at < 0 || stem[at] != '-' || stem[at+6:at+10] != "-of-" {
		return stem, 0
	}
	_, numberErr := strconv.ParseUint(stem[at+1:at+6], 10, 16)
	count, err := strconv.ParseUint(stem[at+10:], 10, 16)
	if numberErr != nil || err != nil {
		return stem, 0
	}
	return stem[:at], int(count)
}

// Size returns the bytes of all a model's parts that exist.
func Size(path string) (bytes int64) {
	for _, part := range Parts(path) {
		if info, err := os.Stat(part); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}
