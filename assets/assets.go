// Package assets embeds the prompts and icons.
package assets

import _ "embed"

// SystemPrompt is the same bytes in every chat, so that a server can cache it.
//
//go:embed prompts/system.md
var SystemPrompt string

// The application's icon, drawn from icons/icon.svg.
var (
	//go:embed icons/icon.png
	IconPNG []byte
	//go:embed icons/icon.ico
	IconICO []byte
	// IconTemplate is black on clear, for the macOS menu bar to tint.
	//
	//go:embed icons/template.png
	IconTemplate []byte
)
