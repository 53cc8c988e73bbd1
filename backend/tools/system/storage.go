package system

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"osagent/backend/internal/report"
	"osagent/internal/prose"
)

// volume is a mounted file system.
type volume struct{ path, device, kind string }

type space struct{ free, total uint64 }

func storage(ctx context.Context) (report.List, error) {
	all, err := volumes(ctx)
	if err != nil {
		return report.List{}, err
	}
	shown := usersVolumes(all)
	lines := make([]string, len(shown))
	var group sync.WaitGroup
	for i, v := range shown {
		group.Go(func() {
			room, err := within(ctx, 3*time.Second, func(ctx context.Context) (space, error) { return spaceOn(ctx, v.path) })
			if lines[i] = report.Name(v.path) + " (" + v.kind + "): "; err != nil || room.total == 0 {
				lines[i] += "size unknown"
			} else {
				lines[i] += fmt.Sprintf("%s free of %s", prose.Size(room.free), prose.Size(room.total))
			}
		})
	}
	group.Wait()
	return report.List{Summary: prose.Count(len(lines), "volume"), Lines: lines}, nil
}

var kindsWithoutDevice = []string{"nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "webdav", "9p", "virtiofs", "zfs", "fuse.sshfs", "fuse.rclone"}

// usersVolumes keeps what a person would call a disk, each once, under its shortest path.
func usersVolumes(all []volume) []volume {
	slices.SortStableFunc(all, func(a, b volume) int { return len(a.path) - len(b.path) })
	var kept []volume
	for _, v := range all {
		drive := len(v.path) > 1 && v.path[1] == ':'
		disk := drive || v.path == "/" || strings.HasPrefix(v.device, "/dev/") || slices.Contains(kindsWithoutDevice, v.kind)
		// Snap packages, and the parts of macOS's start-up disk, which share its space.
		internal := v.path != "/" && (v.kind == "squashfs" || strings.HasPrefix(v.path, "/System/Volumes/"))
		if disk && !internal && !slices.ContainsFunc(kept, func(other volume) bool { return other.device == v.device || other.path == v.path }) {
			kept = append(kept, v)
		}
	}
	slices.SortFunc(kept, func(a, b volume) int { return strings.Compare(a.path, b.path) })
	return kept
}
