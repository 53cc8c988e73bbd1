package tests

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

// layers run from top to bottom. A package may import only from its own layer and below.
var layers = [][]string{
	{"osagent/app"},
	{"osagent/backend/gateway", "osagent/backend/eval"},
	{"osagent/backend/engine"},
	{"osagent/backend/tools", "osagent/backend/internal"},
	{"osagent/backend/agent"},
	{"osagent/backend/model", "osagent/backend/protocol", "osagent/internal", "osagent/assets", "osagent/frontend"},
}

func under(path string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path+"/", prefix+"/") })
}

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(prefixes []string) bool { return under(path, prefixes...) })
}

// dependencies maps each of our packages to all that it links in on a system.
func dependencies(t *testing.T, system string) map[string][]string {
	list := exec.Command("go", "list", "-tags", "desktop,production", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "osagent", "osagent/app/...", "osagent/backend/...", "osagent/internal/...")
	list.Env = append(list.Environ(), "GOOS="+system, "CGO_ENABLED=1")
	output, err := list.Output()
	testenv.Must(t, err)
	graph := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		fields := strings.Fields(line)
		graph[fields[0]] = fields[1:]
	}
	return graph
}

func TestImportsPointDown(t *testing.T) {
	banned := map[string][]string{
		"osagent/app/osagent":   {"github.com/wailsapp", "osagent/internal/testenv", "osagent/internal/modeltest", "osagent/internal/channeltest"},
		"osagent":               {"osagent/backend/engine", "gorm.io"},
		"osagent/backend/agent": {"gorm.io", "os/exec", "osagent/internal", "osagent/backend/protocol"},
	}
	for _, system := range []string{"linux", "darwin", "windows"} {
		graph := dependencies(t, system)
		for name := range banned {
			if len(graph[name]) == 0 {
				t.Fatalf("%s is not listed for %s", name, system)
			}
		}
		for name, linked := range graph {
			if name != "osagent" && layerOf(name) < 0 {
				t.Errorf("%s belongs to no layer", name)
			}
			for _, other := range linked {
				if under(other, "osagent") && layerOf(other) < layerOf(name) || under(other, banned[name]...) {
					t.Errorf("on %s, %s depends on %s", system, name, other)
				}
			}
		}
	}
}
