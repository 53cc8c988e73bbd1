package shell

import (
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/textfile"
	"osagent/internal/proc"
)

// dialect makes one kind of shell speak the protocol described at process.
type dialect interface {
	caller
	// command returns the shell, set to read its commands from the pipe.
	command(view sandbox.View, commands *os.File) (*exec.Cmd, error)
	// frame returns what to send for one command.
	frame(command, nonce string) string
	// changeFolder returns a line that moves the shell, if the folder is still there.
	changeFolder(folder string) string
}

type bash struct{}

func (bash) command(view sandbox.View, commands *os.File) (*exec.Cmd, error) {
	program, err := exec.LookPath("bash")
	if err != nil {
		return nil, errors.New("bash was not found on PATH")
	}
	// The two streams move to high descriptors, which commands do not inherit, so
	// that no redirection in a command can cut the protocol.
	const setUp = `exec "$0" --noprofile --norc -O expand_aliases -s 87>&1 88>&2 >/dev/null 2>&1`
	cmd, err := view.Command(program, "--noprofile", "--norc", "-c", setUp, program)
	if err == nil {
		cmd.Stdin = commands
	}
	return cmd, err
}

// frame puts the report on a line of its own, because some errors make bash drop
// the rest of a line, and after a blank one, which resets its parser after an
// unclosed quote. Options that end or trace the shell last for one command.
func (bash) frame(command, nonce string) string {
	return fmt.Sprintf(`\builtin eval %s </dev/null >&87 2>&87 87>&- 88>&-

{ \builtin printf '\036%[2]s%%d\000%%s\000' "$?" "$PWD"; \builtin set +euxv; \builtin umask -p; \builtin shopt -p extglob nullglob dotglob globstar; \builtin export -p; \builtin alias -p; \builtin declare -f; \builtin printf '\036%[2]s'; } >&88; \builtin printf '\036%[2]s' >&87
`, quote(command), nonce)
}

func (bash) changeFolder(folder string) string { return `\builtin cd -- ` + quote(folder) + "\n" }

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

type powerShell struct{}

//go:embed driver.ps1
var powerShellDriver string

func (powerShell) command(view sandbox.View, commands *os.File) (*exec.Cmd, error) {
	program, err := exec.LookPath("pwsh")
	if err != nil {
		if program, err = exec.LookPath("powershell"); err != nil {
			return nil, errors.New("PowerShell was not found on PATH")
		}
	}
	driver, err := textfile.Format{Encoding: textfile.UTF16LE}.Encode(powerShellDriver)
	if err != nil {
		return nil, err
	}
	cmd, err := view.Command(program, "-NoLogo", "-NoProfile", "-NonInteractive", "-OutputFormat", "Text",
		"-EncodedCommand", base64.StdEncoding.EncodeToString(driver))
	if err != nil {
		return nil, err
	}
	// Not standard input, which every program that PowerShell starts would share.
	handle, err := proc.Inherit(cmd, commands)
	cmd.Env = append(cmd.Env, "OSAGENT_COMMANDS="+handle)
	return cmd, err
}

func (powerShell) frame(command, nonce string) string {
	return nonce + " " + base64.StdEncoding.EncodeToString([]byte(command)) + "\n"
}

// changeFolder avoids quoting, since PowerShell also takes curly quotes for quotes.
func (powerShell) changeFolder(folder string) string {
	return "Set-Location -LiteralPath $__utf8.GetString([Convert]::FromBase64String('" + base64.StdEncoding.EncodeToString([]byte(folder)) + "'))\n"
}
