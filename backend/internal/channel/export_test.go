package channel

import "time"

// Second is what stands for one in these tests.
const Second = 5 * time.Millisecond

func init() { second = Second }
