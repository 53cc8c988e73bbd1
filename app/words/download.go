package words

import (
	"fmt"
	"time"

	"osagent/backend/protocol"
	"osagent/internal/prose"
)

// Arrived says how much of a download is there.
func Arrived(download protocol.Download) string {
	return fmt.Sprintf("%s: %d%% of %s", download.Title, 100*download.DoneBytes/max(download.TotalBytes, 1), prose.Size(download.TotalBytes))
}

// Follow reports a download's progress at intervals, for as long as run takes.
func Follow(start protocol.Download, list func() []protocol.Download, interval time.Duration, report func(string), run func() error) error {
	ended := make(chan error, 1)
	go func() { ended <- run() }()
	for started := time.Now(); ; {
		select {
		case err := <-ended:
			return err
		case <-time.After(interval):
		}
		for _, now := range list() {
			if now.ID == start.ID {
				report(progress(now, float64(max(now.DoneBytes-start.DoneBytes, 0))/time.Since(started).Seconds()))
			}
		}
	}
}

func progress(now protocol.Download, bytesPerSecond float64) string {
	switch {
	case now.State == protocol.Verifying:
		return "Checking " + now.Title
	case bytesPerSecond < 1:
		return Arrived(now)
	}
	left := time.Duration(float64(max(now.TotalBytes-now.DoneBytes, 0))/bytesPerSecond) * time.Second
	return fmt.Sprintf("%s, %s/s, %s left", Arrived(now), prose.Size(int64(bytesPerSecond)), left)
}
