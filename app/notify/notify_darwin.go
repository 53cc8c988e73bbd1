package notify

import (
	"context"
	"os/exec"
)

func command(ctx context.Context, note Note) *exec.Cmd {
	argv := macCommand(note)
	return exec.CommandContext(ctx, argv[0], argv[1:]...)
}
