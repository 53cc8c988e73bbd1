package testenv

import (
	"fmt"
	"math/rand/v2"
	"net"
	"runtime"
	"testing"
)

// FreeAddress returns a host and port for a server that is told where to listen. On Linux the host is
// one of its many on loopback, so that no other test's server takes the port meanwhile.
func FreeAddress(t testing.TB) string {
	t.Helper()
	host := "127.0.0.1"
	if runtime.GOOS == "linux" {
		host = fmt.Sprintf("127.%d.%d.1", 1+rand.N(250), rand.N(250))
	}
	listener, err := net.Listen("tcp", host+":0")
	Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}
