// Package assets embeds the prompts, icons and eval tasks.
package assets

import "embed"

// SystemPrompt is the same bytes in every chat, so that a server can cache it.
//
//go:embed prompts/system.md
var SystemPrompt string

// Eval holds the eval's tasks, in a folder named "eval".
//
//go:embed eval/*.yaml
var Eval embed.FS

// IconPNG is the application's icon, drawn from icons/icon.svg.
//
//go:embed icons/icon.png
var IconPNG []byte

// ToolExample is a list of model.Message, for a model whose template has no tools.
//
//go:embed prompts/example.json
var ToolExample []byte

// ReadingExample takes its place for an agent that can only read.
//
//go:embed prompts/example-reading.json
var ReadingExample []byte

// Skills holds the bundled ones, in a folder named "skills".
//
//go:embed skills
var Skills embed.FS
