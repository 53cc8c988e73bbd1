package desktop

import (
	"context"
	"os/exec"
)

func selectFile(ctx context.Context, path string) error {
	return finish(ctx, exec.Command("/usr/bin/open", "-R", path))
}
