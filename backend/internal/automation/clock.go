package automation

import "time"

// Clock tells the time, and waits.
type Clock interface {
	Now() time.Time
	// Wake receives once a moment has come, or sooner. The zero time never comes.
	Wake(at time.Time) <-chan time.Time
}

// SystemClock is the computer's.
type SystemClock struct{}

// longestNap bounds each wait, since a timer stands still while the computer sleeps and knows nothing of a clock being set.
const longestNap = 20 * time.Second

// Now implements Clock.
func (SystemClock) Now() time.Time { return time.Now() }

// Wake implements Clock.
func (SystemClock) Wake(at time.Time) <-chan time.Time {
	if at.IsZero() {
		return time.After(longestNap)
	}
	return time.After(min(time.Until(at), longestNap))
}
