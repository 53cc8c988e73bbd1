package desktop

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"unicode/utf8"

	"osagent/backend/agent"
	"osagent/backend/internal/report"
	"osagent/internal/prose"
)

const maxClipboardBytes = 4 << 20

type clipboardInput struct {
	Text string `json:"text"`
}

func clipboardTool(budget int) agent.Tool {
	return agent.NewTool(agent.Definition[clipboardInput]{
		Name:        "clipboard_write",
		Description: "Copy text to the user's clipboard.",
		Keywords:    "paste pasteboard put set",
		About:       agent.About{Group: "This computer", Risk: agent.Disruptive, Summary: "Put text on your clipboard.", Obstacle: missingDisplay},
		Exclusive:   true,
		Effects: func(in clipboardInput) agent.Effects {
			return agent.Effects{Risk: agent.Disruptive, Action: "replace what is on your clipboard", Preview: func() agent.Display {
				return agent.Display{Summary: in.size(), Text: report.Clip(in.Text, 200_000)}
			}}
		},
		Run: func(ctx context.Context, in clipboardInput, _ io.Writer) agent.Result {
			if err := writeClipboard(ctx, in.Text); err != nil {
				return agent.Fail("the clipboard was not changed: " + err.Error())
			}
			return report.List{Summary: "copied " + in.size()}.Result(budget)
		},
	})
}

func (in clipboardInput) size() string {
	return prose.Count(utf8.RuneCountInString(in.Text), "character")
}

func writeClipboard(ctx context.Context, text string) error {
	if text == "" || len(text) > maxClipboardBytes {
		return fmt.Errorf("text must hold 1 byte to %d MB", maxClipboardBytes>>20)
	}
	helpers, input, err := clipboardHelpers(runtime.GOOS, os.Getenv, text)
	if err != nil {
		return err
	}
	command, err := firstInstalled(helpers)
	if err != nil {
		return err
	}
	if runtime.GOOS == "darwin" { // pbcopy reads its input in the locale's encoding
		command.Env = append(command.Environ(), "LANG=en_US.UTF-8", "LC_ALL=en_US.UTF-8")
	}
	command.Stdin = strings.NewReader(input)
	return finish(ctx, command)
}

// setClipboardScript takes Base64, which no console code page can damage.
const setClipboardScript = `$ErrorActionPreference = 'Stop'; Set-Clipboard -Value ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String([Console]::In.ReadToEnd())))`

// clipboardHelpers returns the programs that could do it, and their input. The text is never an argument.
func clipboardHelpers(system string, getenv func(string) string, text string) (helpers []helper, input string, err error) {
	switch system {
	case "darwin":
		return []helper{{[]string{"/usr/bin/pbcopy"}, "macOS's pbcopy"}}, text, nil
	case "windows":
		return []helper{powerShell(setClipboardScript)}, base64.StdEncoding.EncodeToString([]byte(text)), nil
	}
	if getenv("WAYLAND_DISPLAY") != "" {
		helpers = append(helpers, helper{[]string{"wl-copy", "--type", "text/plain;charset=utf-8"}, "wl-clipboard"})
	}
	if getenv("DISPLAY") != "" {
		helpers = append(helpers, helper{[]string{"xclip", "-selection", "clipboard"}, "xclip"}, helper{[]string{"xsel", "--clipboard", "--input"}, "xsel"})
	}
	if helpers == nil {
		err = errNoSession
	}
	return helpers, text, err
}

var errNoSession = errors.New("there is no graphical session")
