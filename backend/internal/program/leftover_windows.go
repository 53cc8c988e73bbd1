package program

import "os"

// leftover is never needed, since a pipe here has no deadline and is read to its end.
func leftover(*os.File) []byte { return nil }
