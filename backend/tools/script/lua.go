package script

import (
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"osagent/backend/internal/textfile"
)

// luaFlag, as our own program's first argument, makes it a Lua interpreter. There follow the
// megabytes allowed, -c and code or -- and a path, and the script's arguments. It is a process
// of its own so that the sandbox holds it, and so that running out of memory ends only the script.
const luaFlag = "--osagent-lua"

func init() {
	if len(os.Args) < 5 || os.Args[1] != luaFlag {
		return
	}
	megabytes, err := strconv.Atoi(os.Args[2])
	if err == nil {
		err = interpret(memoryLimit(megabytes), os.Args[3] == "-c", os.Args[4], os.Args[5:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "lua:", strings.TrimSpace(err.Error()))
		os.Exit(1)
	}
	os.Exit(0)
}

func interpret(limit memoryLimit, inline bool, source string, arguments []string) error {
	name := "script"
	if !inline {
		data, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		name, source = source, strings.TrimPrefix(string(data), "\uFEFF")
		if wide, _ := textfile.Sniff(data); wide {
			source, _ = textfile.DecodeAny(data)
		}
	}
	if strings.HasPrefix(source, "#!") {
		source = "--" + source
	}
	go limit.watch()
	state := lua.NewState(lua.Options{CallStackSize: 20_000, RegistryMaxSize: 1 << 22, RegistryGrowStep: 1 << 14})
	limit.guardRepeat(state)
	chunk, err := state.Load(strings.NewReader(source), name)
	if err != nil {
		return err
	}
	table := state.NewTable()
	table.RawSetInt(0, lua.LString(name))
	state.SetGlobal("arg", table)
	state.Push(chunk)
	for _, argument := range arguments {
		table.Append(lua.LString(argument))
		state.Push(lua.LString(argument))
	}
	return state.PCall(len(arguments), 0, nil)
}

// memoryLimit is in megabytes.
type memoryLimit int

func (m memoryLimit) bytes() int64 { return int64(m) << 20 }

func (m memoryLimit) exceeded() {
	fmt.Fprintf(os.Stderr, "lua: the script needs more than its %d MB of memory\n", m)
	os.Exit(1)
}

// watch sees an allocation as soon as it is made, which is before most of a large one is filled.
func (m memoryLimit) watch() {
	debug.SetMemoryLimit(m.bytes() / 4 * 3) // so that garbage is collected before it counts
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(5 * time.Millisecond) {
		if metrics.Read(heap); heap[0].Value.Uint64() > uint64(m.bytes()) {
			m.exceeded()
		}
	}
}

// guardRepeat covers string.rep, which can ask at once for more than the system would give.
func (m memoryLimit) guardRepeat(state *lua.LState) {
	library := state.GetGlobal("string")
	repeat := state.GetField(library, "rep").(*lua.LFunction).GFunction
	state.SetField(library, "rep", state.NewFunction(func(state *lua.LState) int {
		if float64(len(state.CheckString(1)))*float64(state.CheckNumber(2)) > float64(m.bytes()) {
			m.exceeded()
		}
		return repeat(state)
	}))
}
