package testenv

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// Process is a running process.
type Process struct {
	PID, Parent int
	Command     string
}

func processes(t testing.TB) []Process {
	t.Helper()
	listing, err := exec.Command("ps", "-A", "-ww", "-o", "pid=", "-o", "ppid=", "-o", "stat=", "-o", "args=").Output()
	Must(t, err)
	var running []Process
	for line := range strings.Lines(string(listing)) {
		if fields := strings.Fields(line); len(fields) > 3 && fields[2][0] != 'Z' {
			pid, _ := strconv.Atoi(fields[0])
			parent, _ := strconv.Atoi(fields[1])
			running = append(running, Process{PID: pid, Parent: parent, Command: strings.Join(fields[3:], " ")})
		}
	}
	return running
}

// Find returns the processes whose command line holds text.
func Find(t testing.TB, text string) []Process {
	t.Helper()
	var found []Process
	for _, process := range processes(t) {
		if strings.Contains(process.Command, text) {
			found = append(found, process)
		}
	}
	return found
}

// Descendants returns every process below pid.
func Descendants(t testing.TB, pid int) []Process {
	t.Helper()
	all, family := processes(t), []Process{{PID: pid}}
	for i := 0; i < len(family); i++ {
		for _, process := range all {
			if process.Parent == family[i].PID {
				family = append(family, process)
			}
		}
	}
	return family[1:]
}

// WaitGone waits until none of these processes runs.
func WaitGone(t testing.TB, doomed ...Process) {
	t.Helper()
	Eventually(t, fmt.Sprintf("these have ended: %v", doomed), func() bool {
		for _, process := range processes(t) {
			for _, other := range doomed {
				if process.PID == other.PID {
					return false
				}
			}
		}
		return true
	})
}

// UniqueSleep returns a long sleep command that Find will match in this test alone.
func UniqueSleep() string { return fmt.Sprintf("sleep 300.%09d", rand.N(1_000_000_000)) }

// ProcessOf returns the running process with this id.
func ProcessOf(t testing.TB, pid string) Process {
	t.Helper()
	for _, process := range processes(t) {
		if strconv.Itoa(process.PID) == pid {
			return process
		}
	}
	t.Fatalf("there is no process %q", pid)
	return Process{}
}
