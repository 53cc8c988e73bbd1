// Package hardware describes this computer, and estimates what it can run.
package hardware

import (
	"cmp"
	"context"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"
)

// Machine is what decides which model suits a computer.
type Machine struct {
	CPU string
	// Cores counts physical cores.
	Cores int
	// Memory is in bytes, or 0 if it could not be read.
	Memory int64
	// GPU is the zero value if there is none worth using.
	GPU GPU
}

// GPU is a graphics processor.
type GPU struct {
	Name string
	// Memory is its own, so it is 0 for Apple silicon, which shares the machine's.
	Memory int64
}

// Detect describes this computer. Given a llama-server, it counts a graphics card
// only if that build can use it.
func Detect(ctx context.Context, server string) Machine {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	cores, _ := cpu.CountsWithContext(ctx, false)
	machine := Machine{CPU: runtime.GOARCH, Cores: min(cmp.Or(cores, runtime.NumCPU()), runtime.NumCPU())}
	if processors, _ := cpu.InfoWithContext(ctx); len(processors) > 0 {
		machine.CPU = cmp.Or(strings.TrimSpace(processors[0].ModelName), machine.CPU)
	}
	if memory, err := mem.VirtualMemoryWithContext(ctx); err == nil {
		machine.Memory = int64(memory.Total)
	}
	if runtime.GOOS == "darwin" && runtime.GOARCH == "arm64" {
		machine.GPU = GPU{Name: machine.CPU}
	} else if machine.GPU = largest(cards(ctx)); machine.GPU.Name != "" && server != "" && len(serverDevices(output(ctx, server, "--list-devices"))) == 0 {
		machine.GPU = GPU{}
	}
	return machine
}

// output is "" for a program that is missing.
func output(ctx context.Context, program string, arguments ...string) string {
	text, _ := exec.CommandContext(ctx, program, arguments...).Output()
	return string(text)
}

// Budget is the memory that a model may take, leaving the larger of 2 GB and a
// quarter of the machine's to everything else.
func (m Machine) Budget() int64 {
	return max(m.Memory-max(2<<30, m.Memory/4), 0) + m.GPU.Memory*9/10
}

// ComfortableSpeed is about as fast as people read, in tokens a second.
const ComfortableSpeed = 8

// Speed estimates the tokens a second from a model of so many bytes, of which a
// share is used for each token. Writing is bound by how fast memory is read; the
// rates here are typical of each kind of machine, not measured on this one.
func (m Machine) Speed(bytes int64, share float64) float64 {
	const cardRate = 200e9
	rate := min(4e9*float64(max(m.Cores, 1)), 50e9)
	if m.GPU.Name != "" && m.GPU.Memory == 0 {
		words := strings.Fields(m.GPU.Name)
		rate = cmp.Or(map[string]float64{"Pro": 130e9, "Max": 260e9, "Ultra": 450e9}[words[len(words)-1]], 60e9)
	}
	bytes = max(bytes, 1)
	onCard := min(bytes, m.GPU.Memory*8/10)
	return 1 / (share * (float64(onCard)/cardRate + float64(bytes-onCard)/rate))
}
