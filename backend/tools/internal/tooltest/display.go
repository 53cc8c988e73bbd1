package tooltest

import (
	"bufio"
	"os"
	"os/exec"
	"strings"

	"osagent/internal/testenv"
)

// Start runs a program until the test ends. The channel is closed once it has exited.
func (w *World) Start(command *exec.Cmd) <-chan struct{} {
	w.Helper()
	testenv.Must(w, command.Start())
	exited := make(chan struct{})
	go func() {
		_ = command.Wait()
		close(exited)
	}()
	w.Cleanup(func() {
		_ = command.Process.Kill()
		<-exited
	})
	return exited
}

// StartDisplay gives the test an X display of its own, of 800×600.
func (w *World) StartDisplay() {
	w.Helper()
	reader, writer, err := os.Pipe()
	testenv.Must(w, err)
	defer reader.Close()
	server := exec.Command(testenv.Program(w, "Xvfb"), "-displayfd", "3", "-noreset", "-nolisten", "tcp", "-screen", "0", "800x600x24")
	server.ExtraFiles = []*os.File{writer}
	exited := w.Start(server)
	w.Cleanup(func() { // so that it removes its socket
		if server.Process.Signal(os.Interrupt) == nil {
			<-exited
		}
	})
	writer.Close()
	number, err := bufio.NewReader(reader).ReadString('\n')
	testenv.Must(w, err)
	w.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
}
