package mcp

import (
	"strings"
	"unicode"
)

const longestServer = 20

// toolName is what the model calls a tool. It depends on these two names alone, every provider
// takes it, and its double underscore keeps it apart from the built-in tools.
func toolName(server, tool string) string {
	const longest, marked = 64, 6
	prefix := prefixOf(server)
	name := prefix + "__" + plainName(tool)
	if name == server+"__"+tool && len(name) <= longest && strings.Index(name, "__") == len(server) {
		return name
	}
	return clipName(clipName(prefix, longestServer)+"__"+plainName(tool), longest-marked-1) + "_" + digest(server, tool)[:marked]
}

func prefixOf(server string) string {
	prefix := plainName(server)
	if prefix == "" || !unicode.IsLetter(rune(prefix[0])) {
		return "mcp" + prefix
	}
	return prefix
}

// mayOwn reports whether toolName could give this name to a tool of the server.
func mayOwn(server, name string) bool {
	return strings.HasPrefix(name, server+"__") || strings.HasPrefix(name, clipName(prefixOf(server), longestServer)+"__")
}

// plainName keeps ASCII letters, digits, hyphens and underscores, and joins their runs with underscores.
func plainName(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	}), "_")
}

func clipName(plain string, limit int) string { return plain[:min(len(plain), limit)] }
