package mcp

import (
	"strings"
	"unicode"
)

// toolName is what the model calls a tool. It depends on these two names alone, every provider
// takes it, and its double underscore keeps it apart from the built-in tools.
func toolName(server, tool string) string {
	const longest, longestServer, marked = 64, 20, 6
	prefix := plainName(server)
	if prefix == "" || !unicode.IsLetter(rune(prefix[0])) {
		prefix = "mcp" + prefix
	}
	name := prefix + "__" + plainName(tool)
	if name == server+"__"+tool && len(name) <= longest && strings.Index(name, "__") == len(server) {
		return name
	}
	return clipName(clipName(prefix, longestServer)+"__"+plainName(tool), longest-marked-1) + "_" + digest(server, tool)[:marked]
}

// plainName keeps ASCII letters, digits, hyphens and underscores, and joins their runs with underscores.
func plainName(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	}), "_")
}

func clipName(plain string, limit int) string { return plain[:min(len(plain), limit)] }
