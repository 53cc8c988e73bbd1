package llama

import (
	"cmp"
	"strconv"
	"strings"

	"osagent/backend/internal/gguf"
	"osagent/backend/internal/hardware"
)

// Plan is how to run a model within a machine's memory.
type Plan struct {
	ContextSize int
	// Memory estimates, in bytes, what the server needs, and Fits says whether the machine can spare it.
	Memory int64
	Fits   bool
	// Speed estimates the tokens written in a second.
	Speed float64

	projector string
	// cacheBytes is for the prompts of other chats than the one in progress.
	cacheBytes int64
	// thinkingTokens is 0 for no limit.
	thinkingTokens int
}

const (
	smallestContext = 4096
	// workingBytes is for the program and its buffers.
	workingBytes = 512 << 20
	// The server's defaults are 32 checkpoints and 8 GB of cache, which is all that some laptops have.
	checkpoints  = 8
	largestCache = 2 << 30
	// Below twice the reading speed, unbounded thinking means minutes without an answer.
	slowSpeed    = 2 * hardware.ComfortableSpeed
	slowThinking = 512
)

// PlanFor halves the context until the model fits. What is left goes to the vision
// projector, then to the cache. If the model's header cannot be read, the error
// comes with a plan that counts only the file's size.
func PlanFor(spec Spec, machine hardware.Machine) (Plan, error) {
	metadata, err := gguf.Read(spec.Model)
	return plan(spec, machine, metadata, gguf.Size(spec.Model), gguf.Size(spec.Projector)), err
}

func plan(spec Spec, machine hardware.Machine, metadata gguf.Metadata, weights, projector int64) Plan {
	p := Plan{ContextSize: min(spec.ContextSize, cmp.Or(metadata.ContextSize(), spec.ContextSize)), Speed: machine.Speed(weights, metadata.ActiveShare())}
	for {
		context, rolling := metadata.ContextBytes(p.ContextSize)
		p.Memory = weights + context + checkpoints*rolling + workingBytes
		p.Fits = p.Memory <= machine.Budget() || machine.Memory == 0
		if p.Fits || p.ContextSize <= smallestContext {
			break
		}
		p.ContextSize = max(p.ContextSize/2, smallestContext)
	}
	if withVision := p.Memory + projector*3/2; projector > 0 && withVision <= machine.Budget() {
		p.Memory, p.projector = withVision, spec.Projector
	}
	p.cacheBytes = min(max(machine.Budget()-p.Memory, 0)/2, largestCache, machine.Memory/16)
	if p.thinkingTokens = spec.ThinkingTokens; p.thinkingTokens == AutomaticThinking {
		if p.thinkingTokens = 0; p.Speed < slowSpeed {
			p.thinkingTokens = slowThinking
		}
	}
	return p
}

// arguments leaves out what this build's help does not mention, since packaged
// builds do not report their version.
func (p Plan) arguments(model, port, help string) []string {
	// One slot: several would share the context, and fail together when it fills.
	list := []string{"-m", model, "--host", "127.0.0.1", "--port", port, "-c", strconv.Itoa(p.ContextSize), "-np", "1"}
	optional := [][]string{
		{"--jinja"}, {"--offline"}, {"--no-webui"},
		{"--cache-ram", strconv.FormatInt(p.cacheBytes>>20, 10)}, {"--ctx-checkpoints", strconv.Itoa(checkpoints)},
	}
	if p.projector != "" {
		optional = append(optional, []string{"--mmproj", p.projector})
	}
	// Builds from before the second flag refuse any budget but none or all.
	if p.thinkingTokens > 0 && strings.Contains(help, "--reasoning-budget-message") {
		optional = append(optional, []string{"--reasoning-budget", strconv.Itoa(p.thinkingTokens)})
	}
	for _, flag := range optional {
		if strings.Contains(help, flag[0]) {
			list = append(list, flag...)
		}
	}
	return list
}
