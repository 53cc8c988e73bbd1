package console

import "os"

// watchSize has nothing to tell, since a console reports its size among the keys.
func watchSize() <-chan os.Signal { return nil }

// suspend does nothing, since Windows has no job control.
func suspend() {}

// prepareGuard starts none, since cmd and PowerShell set the console's mode for each prompt.
func prepareGuard() (start func() (dismiss func())) {
	return func() func() { return func() {} }
}
