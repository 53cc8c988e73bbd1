//go:build !windows

package sandbox

import (
	"errors"
	"os/exec"
)

func (View) tokenCommand([]string) (*exec.Cmd, error) {
	return nil, errors.New("only Windows has restricted tokens")
}
