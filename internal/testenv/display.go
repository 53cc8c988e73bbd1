package testenv

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Start runs a program until the test ends. The channel is closed once it has exited.
func Start(t testing.TB, command *exec.Cmd) <-chan struct{} {
	t.Helper()
	Must(t, command.Start())
	exited := make(chan struct{})
	go func() {
		_ = command.Wait()
		close(exited)
	}()
	t.Cleanup(func() {
		_ = command.Process.Kill()
		<-exited
	})
	return exited
}

// StartDisplay gives the test an X display of its own, of 800×600.
func StartDisplay(t testing.TB) {
	t.Helper()
	reader, writer, err := os.Pipe()
	Must(t, err)
	defer reader.Close()
	server := exec.Command(Program(t, "Xvfb"), "-displayfd", "3", "-noreset", "-nolisten", "tcp", "-screen", "0", "800x600x24")
	server.ExtraFiles = []*os.File{writer}
	exited := Start(t, server)
	t.Cleanup(func() { // so that it removes its socket
		if server.Process.Signal(os.Interrupt) == nil {
			<-exited
		}
	})
	writer.Close()
	number, err := bufio.NewReader(reader).ReadString('\n')
	Must(t, err)
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
}
