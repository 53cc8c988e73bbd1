//go:build !linux

package notify

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// run runs one of the system's programs, once prepare has had it.
func run(argv []string, prepare func(*exec.Cmd)) error {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	if prepare != nil {
		prepare(cmd)
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, strings.TrimSpace(string(output)))
	}
	return nil
}
