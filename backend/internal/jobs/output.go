package jobs

import (
	"fmt"
	"os"
	"sync"
)

const (
	maxSavedBytes = 64 << 20
	maxUnread     = 64 << 10
)

// output keeps the start of what a job writes in a file, and the latest in memory.
type output struct {
	file *os.File

	mutex         sync.Mutex
	unread        []byte
	total, missed int
}

func newOutput(dir string) (*output, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, "job-*.txt")
	return &output{file: file}, err
}

func (o *output) Write(data []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	_, _ = o.file.Write(data[:min(len(data), max(maxSavedBytes-o.total, 0))]) // the job goes on if the disk is full
	o.total, o.unread = o.total+len(data), append(o.unread, data...)
	over := max(len(o.unread)-maxUnread, 0)
	o.unread, o.missed = o.unread[over:], o.missed+over
	return len(data), nil
}

func (o *output) close() { _ = o.file.Close() }

// read returns the last of what has been written since the last read.
func (o *output) read(limit int) string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	over := max(len(o.unread)-limit, 0)
	text := string(o.unread[over:])
	if skipped := o.missed + over; skipped > 0 {
		text = fmt.Sprintf("[… %d earlier bytes are in %s]\n%s", skipped, o.file.Name(), text)
	}
	o.unread, o.missed = nil, 0
	return text
}
