package testenv

import (
	"fmt"
	"math/rand/v2"
	"net"
	"testing"
)

// FreeAddress returns a host and port for a server that is told where to listen. The host is one of
// Linux's many on loopback, so that no other test's server takes the port meanwhile.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", fmt.Sprintf("127.%d.%d.1:0", 1+rand.N(250), rand.N(250)))
	Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}
