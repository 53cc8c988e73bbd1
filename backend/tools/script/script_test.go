package script

import (
	"context"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

// bare has no sandbox. The engine's tests run the tool in one.
type bare struct{}

func (bare) Exec(ctx context.Context, argv []string, output io.Writer) (int, error) {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr = output, output
	_ = cmd.Run()
	return cmd.ProcessState.ExitCode(), ctx.Err()
}

func TestScriptsKeepToTheirLimits(t *testing.T) {
	testenv.Program(t, "python3")
	t.Setenv("GORACE", "atexit_sleep_ms=0") // Lua is this program
	file := filepath.Join(testenv.Folder(t), "saved.lua")
	testenv.Write(t, file, "\uFEFF#!/usr/bin/env lua\r\nprint(arg[1], ...)\r\nerror('here')\r\n")
	options := Options{MaxOutput: 200, LuaMemoryMB: 32}
	for _, c := range []struct {
		input
		want string
	}{
		{input{Language: "Python", Code: "import sys; print(sys.argv[1:])", Args: []string{"-é"}}, "[OK]\n['-é']"},
		{input{Language: "lua", Path: file, Args: []string{"a b"}}, "[FAILED — exit code 1]\na b\ta b\nlua: "},
		{input{Language: "lua", Code: "for i = 1, 999 do print(i) end"}, "bytes in all …]"},
		{input{Language: "lua", Code: "local s = ('x'):rep(1e6) while true do io.write(s) end"}, "[FAILED — printed more than 16 MB]"},
		{input{Language: "lua", Code: "while true do end", Timeout: 1}, "[TIMED OUT — 1s]"},
		{input{Language: "lua", Code: "local s = ('x'):rep(1e12)"}, "its 32 MB of memory"},
		{input{Language: "lua", Code: "local t = {} for i = 1, 500 do t[i] = ('x'):rep(1e6) end while true do end"}, "its 32 MB of memory"},
		{input{Language: "ruby", Code: "1"}, "python or lua"},
		{input{Language: "lua", Code: "1", Path: file}, "either code or a path"},
		{input{Language: "lua", Code: "1", Timeout: -1}, "in seconds"},
		{input{Language: "lua", Code: strings.Repeat("x", 200_000)}, "save more in a file"},
	} {
		if got := c.run(t.Context(), bare{}, options, nil).Content; !strings.Contains(got, c.want) || len(got) > 400 {
			t.Errorf("%.100v: %.500s", c.input, got)
		}
	}
}
