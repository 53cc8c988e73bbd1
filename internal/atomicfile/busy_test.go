package atomicfile

import (
	"os"
	"syscall"
	"testing"
	"time"
)

func TestOnlyABusyFileOnWindowsIsTriedAgain(t *testing.T) {
	busy := &os.LinkError{Err: errSharingViolation}
	for _, c := range []struct {
		system  string
		limit   time.Duration
		failure error
		tries   int
	}{
		{"windows", time.Hour, busy, 3},
		{"windows", time.Hour, &os.LinkError{Err: errAccessDenied}, 3},
		{"windows", -time.Second, busy, 1},
		{"windows", time.Hour, &os.LinkError{Err: syscall.ENOENT}, 1},
		{"windows", time.Hour, &os.PathError{Err: errAccessDenied}, 1},
		{"linux", time.Hour, busy, 1},
	} {
		tries := 0
		err := whileBusy(c.system, c.limit, func() error {
			if tries++; tries < 3 {
				return c.failure
			}
			return nil
		})
		if tries != c.tries || (err == nil) != (tries == 3) {
			t.Errorf("%+v: %d tries, then %v", c, tries, err)
		}
	}
}
