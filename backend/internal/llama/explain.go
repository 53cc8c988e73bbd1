package llama

import (
	"fmt"
	"os"
	"strings"

	"osagent/backend/internal/gguf"
)

// lastWords explains an exit from the server's own log.
func (s *server) lastWords() string {
	data, _ := os.ReadFile(s.logPath)
	log := string(data)
	if _, err := gguf.Read(s.spec.Model); err != nil { // a server that exits at once may not flush its log
		log += "\nerror: failed to read the file's header"
	}
	return fmt.Sprintf("%s (exit code %d; the log is %s)%s", firstError(log), s.tree.ExitCode(), s.logPath, advice(log))
}

// firstError returns the line that names a failure's cause; later ones only repeat its effect.
func firstError(log string) string {
	for line := range strings.Lines(log) {
		if _, message, marked := strings.Cut(line, " E "); marked {
			return strings.TrimSpace(message)
		}
		if lower := strings.ToLower(line); strings.Contains(lower, "error") || strings.Contains(lower, "couldn't") {
			return strings.TrimSpace(line)
		}
	}
	return "it gave no reason, which often means too little memory"
}

// advice returns a sentence to add on the way out, if the log shows a known cause.
func advice(log string) string {
	log = strings.ToLower(log)
	for _, known := range []struct {
		signs  []string
		wayOut string
	}{
		{[]string{"unknown model architecture", "unknown pre-tokenizer"}, "This llama.cpp does not know the model; install a newer one, or choose another model"},
		{[]string{"out of memory", "outofdevicememory", "failed to allocate", "unable to allocate"}, "Close other programs, lower agent.contextWindowSize, or choose a smaller model"},
		{[]string{"failed to load gguf split"}, "A part of the model is missing; put all its parts in one folder"},
		{[]string{"not within the file bounds", "failed to read"}, "The file is cut short or damaged; download it again"},
		{[]string{"error while loading shared libraries", "library not loaded"}, "Install that library, or llama.cpp from your package manager"},
	} {
		for _, sign := range known.signs {
			if strings.Contains(log, sign) {
				return ". " + known.wayOut
			}
		}
	}
	return ""
}
