package folderwatch

import "osagent/backend/internal/snapshot"

func beingWritten(files map[string]snapshot.State) map[string]bool {
	return askLsof("/usr/sbin/lsof", files)
}
