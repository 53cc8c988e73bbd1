package channel

import "time"

// Tick stands for a second in these tests.
const Tick = 5 * time.Millisecond

func init() { second = Tick }
