package tests

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// The manual's commands and flags are checked in app/cli, and its config keys in backend/internal/config.

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	blocks := regexp.MustCompile("(?ms)^ *````.*?^ *````$|^ *```.*?^ *```$")
	spans, punctuation := regexp.MustCompile("``.*?``|`[^`\n]*`"), regexp.MustCompile(`[^\pL\pN_ -]`)
	pages := testenv.Manual(t)
	for name, text := range pages {
		for _, link := range testenv.Matches(spans.ReplaceAllString(blocks.ReplaceAllString(text, ""), ""), `(?:\]\(|src="|href=")([^)" ]+)`) {
			if strings.Contains(link, "://") {
				continue
			}
			target, anchor, _ := strings.Cut(link, "#")
			if target = path.Join(path.Dir(name), target); link[0] == '#' {
				target = name
			}
			isAnchor := func(heading string) bool {
				return anchor == strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
			}
			if !testenv.Exists(filepath.Join("..", target)) || anchor != "" && !slices.ContainsFunc(testenv.Matches(blocks.ReplaceAllString(pages[target], ""), `^#+ (.*)`), isAnchor) {
				t.Errorf("%s links to %s, which does not exist", name, link)
			}
		}
	}
}

func TestTheManualHasEveryToolWithItsArguments(t *testing.T) {
	t.Parallel()
	var stated, actual []string
	signature := func(name string, arguments []string) string {
		return name + "{" + strings.Join(slices.Sorted(slices.Values(arguments)), ", ") + "}"
	}
	for _, call := range testenv.Matches(testenv.Joined(testenv.Manual(t)), "`(\\w+\\{[\\w?, ]*)\\}`") {
		name, arguments, _ := strings.Cut(call, "{")
		stated = append(stated, signature(name, testenv.Matches(arguments, `(\w+\??)`)))
	}
	for _, tool := range toolsThatAModelGets(t) {
		var schema struct {
			Properties map[string]json.RawMessage
			Required   []string
		}
		testenv.Must(t, json.Unmarshal(tool.Parameters, &schema))
		arguments := slices.Collect(maps.Keys(schema.Properties))
		for i, argument := range arguments {
			if !slices.Contains(schema.Required, argument) {
				arguments[i] += "?"
			}
		}
		actual = append(actual, signature(tool.Name, arguments))
	}
	testenv.Documents(t, "tool", actual, stated)
}

type toolSchema struct {
	Name       string
	Parameters json.RawMessage
}

// toolsThatAModelGets has a model look for each tool, in a chat where all are on.
func toolsThatAModelGets(t *testing.T) (tools []toolSchema) {
	w := newWorld(t)
	w.configure(`"search": {"provider": "duckduckgo"}, "knowledge": {"folders": ["~/work"]}, "browser": {"path": "/bin/true"}`)
	var listed []toolSchema
	testenv.Must(t, json.Unmarshal([]byte(w.osagent("tools", "--json").output()), &listed))
	for _, tool := range listed {
		w.model.Add(modeltest.Call("find_tools", `{"query": "`+tool.Name+`"}`))
	}
	w.model.Add(modeltest.Say("Seen"))
	w.osagent("ask", "look").want(0, "Seen\n", "")
	var first struct {
		Tools []struct{ Function toolSchema }
	}
	testenv.Must(t, json.Unmarshal([]byte(w.model.Requests()[0].Raw), &first))
	for _, offered := range first.Tools {
		tools = append(tools, offered.Function)
	}
	for _, request := range w.model.Requests()[1:] {
		for line := range strings.Lines(request.Last()) {
			if about, schema, isTool := strings.Cut(line, " Arguments: "); isTool {
				name, _, _ := strings.Cut(about, ":")
				tools = append(tools, toolSchema{name, []byte(schema)})
			}
		}
	}
	for _, tool := range listed {
		if !slices.ContainsFunc(tools, func(found toolSchema) bool { return found.Name == tool.Name }) {
			t.Errorf("find_tools does not find %s by its name", tool.Name)
		}
	}
	return tools
}

func TestTheManualHasEverySlashCommand(t *testing.T) {
	t.Parallel()
	chat := newWorld(t).osagent()
	chat.Stdin = strings.NewReader("/help\n")
	var stated []string
	for _, row := range testenv.Rows(testenv.Read(t, "../docs/terminal.md"), "| Command |") {
		stated = append(stated, testenv.Matches(row[0], "`/?(\\w+)")...)
	}
	testenv.Documents(t, "slash command", testenv.Matches(chat.output()+"\n"+chat.stderr.String(), `^ */(\w+)`), stated)
}

func TestTheManualHasEveryRoute(t *testing.T) {
	var actual, stated []string
	for _, source := range testenv.Source(t, "backend/gateway") {
		source = regexp.MustCompile(`" ?\+ ?(\w+)( ?\+ ?")?`).ReplaceAllStringFunc(source, func(joint string) string {
			constant := testenv.Matches(source, `const `+strings.Trim(joint, `" +`)+` = "(/.*)"`)
			if len(constant) == 0 {
				return joint
			} else if strings.HasSuffix(joint, `"`) {
				return constant[0]
			}
			return constant[0] + `"`
		})
		actual = append(actual, testenv.Matches(source, `[({]"((?:GET|POST|PUT|PATCH|DELETE) /(?:api|v1)/[^" ]*)"`)...)
	}
	routes := http.NewServeMux()
	for _, pattern := range slices.Compact(slices.Sorted(slices.Values(actual))) {
		routes.Handle(pattern, http.NotFoundHandler())
	}
	for _, row := range testenv.Rows(testenv.Joined(testenv.Manual(t)), "| Route |") {
		for _, route := range routesIn(row[0]) {
			method, address, _ := strings.Cut(route, " ")
			if _, pattern := routes.Handler(httptest.NewRequest(method, address, nil)); pattern != "" {
				route = pattern
			}
			stated = append(stated, route)
		}
	}
	testenv.Documents(t, "route", actual, stated)
}

// routesIn reads a cell such as "`GET`, `POST /api/a/b`, `/c`, `/api/d`". A path
// has the methods that stand before it, and /c stands for /api/a/c.
func routesIn(cell string) (routes []string) {
	var methods []string
	var last string
	afterPath := false
	for _, span := range testenv.Matches(cell, "`([^`]+)`") {
		for word := range strings.FieldsSeq(span) {
			if word[0] != '/' {
				if afterPath {
					methods = nil
				}
				methods, afterPath = append(methods, word), false
				continue
			}
			if word, _, _ = strings.Cut(word, "?"); !strings.HasPrefix(word, "/api/") && !strings.HasPrefix(word, "/v1/") {
				word = path.Dir(last) + word
			}
			for _, method := range methods {
				routes = append(routes, method+" "+word)
			}
			last, afterPath = word, true
		}
	}
	return routes
}

func TestTheManualHasEveryVariable(t *testing.T) {
	const name = `\b(OSAGENT_[A-Z_]*[A-Z])\b`
	// These pass between our own processes.
	private := []string{"OSAGENT_COMMANDS", "OSAGENT_RESTART_WINDOW", "OSAGENT_TOAST", "OSAGENT_TOAST_TAG"}
	actual := testenv.Matches(testenv.Joined(testenv.Source(t, "app", "backend", "internal")), name)
	actual = slices.DeleteFunc(actual, func(variable string) bool {
		return slices.Contains(private, variable) || strings.HasPrefix(variable, "OSAGENT_TEST_")
	})
	var stated []string
	for _, row := range testenv.Rows(testenv.Read(t, "../docs/configuration.md"), "| Environment variable |") {
		stated = append(stated, testenv.Matches(row[0], name)...)
	}
	testenv.Documents(t, "variable", actual, stated)
}
