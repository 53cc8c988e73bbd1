package shellrules

import (
	"cmp"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const (
	// unknown stands for a value that only running the command would give.
	unknown = "\uE000"
	// maxNesting bounds scripts inside scripts, as in sh -c "eval '…'".
	maxNesting = 8
	// maxCommandBytes also bounds how deep the parser can recurse.
	maxCommandBytes = 256 << 10
)

// checkBash returns why a command must not run, or "".
func checkBash(command string, place Place) string {
	if len(command) > maxCommandBytes {
		return "the command is longer than 256 KB; put it in a file with write_file"
	}
	w := newWalker(place)
	w.script(command)
	return *w.refusal
}

func newWalker(place Place) *walker {
	return &walker{Place: place, variables: map[string]string{"HOME": place.Home, "IFS": " \t\n"}, refusal: new(string)}
}

// walker visits every command of a script in order, following cd and plain assignments.
type walker struct {
	Place
	variables      map[string]string
	nesting, loops int
	// piped is set where standard input is a pipe or a file, and input holds its text if that is known.
	piped bool
	input string
	// refusal is shared with the walkers of subshells, and so is reach. With a
	// reach, the walker fills that in and applies no rules.
	refusal *string
	reach   *Reach
	// earlier lists the folders before each cd.
	earlier []string
	// functions lists those that this script defines. Their bodies are in the reach already.
	functions []string
}

func (w *walker) refuse(reason string) { *w.refusal = cmp.Or(*w.refusal, reason) }

// fork returns a walker for a subshell, whose changes do not come back.
func (w *walker) fork() *walker {
	child := *w
	child.variables = maps.Clone(w.variables)
	return &child
}

func (w *walker) script(text string) {
	if w.nesting++; w.nesting > maxNesting {
		w.refuse("the command nests shells too deeply to be checked; write it more simply")
		return
	}
	defer func() { w.nesting-- }()
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil { // bash would still run the lines before the mistake
		w.refuse("the command has a syntax error at " + strings.ReplaceAll(err.Error(), unknown, "…"))
		return
	}
	w.statements(file.Stmts)
}

func (w *walker) statements(statements []*syntax.Stmt) {
	for _, statement := range statements {
		w.walk(statement)
	}
}

func (w *walker) walk(node syntax.Node) { syntax.Walk(node, w.visit) }

func (w *walker) visit(node syntax.Node) bool {
	if *w.refusal != "" {
		return false
	}
	switch node := node.(type) {
	case *syntax.Stmt:
		w.statement(node)
	case *syntax.Subshell:
		w.fork().statements(node.Stmts)
	case *syntax.CmdSubst:
		w.fork().statements(node.Stmts)
	case *syntax.ProcSubst:
		w.fork().statements(node.Stmts)
	case *syntax.BinaryCmd:
		if !isPipe(node) {
			w.chain(node)
			return false
		}
		w.fork().walk(node.X)
		reader := w.fork()
		reader.piped, reader.input = true, w.echoed(node.X)
		reader.walk(node.Y)
	case *syntax.CallExpr:
		w.call(node)
	case *syntax.IfClause, *syntax.CaseClause, *syntax.WhileClause, *syntax.ForClause, *syntax.FuncDecl:
		w.note(node)
		w.branch(node)
	default:
		w.note(node)
		return true
	}
	return false
}

// branch visits a node whose parts may run more than once, or not at all. For a
// reach, whatever it sets is unknown from its start and after its end.
func (w *walker) branch(node syntax.Node) {
	forget := func() {
		syntax.Walk(node, func(inner syntax.Node) bool {
			if assign, ok := inner.(*syntax.Assign); ok && assign.Name != nil {
				w.variables[assign.Name.Value] = unknown
			}
			return true
		})
	}
	visitParts := func() { syntax.Walk(node, func(inner syntax.Node) bool { return inner == node || w.visit(inner) }) }
	if w.reach == nil {
		visitParts()
		return
	}
	folder := w.Folder
	forget()
	if function, ok := node.(*syntax.FuncDecl); ok { // it may be called from anywhere, with any variables
		body := w.fork()
		body.variables, body.Folder = map[string]string{"HOME": w.Home, "IFS": w.variables["IFS"]}, unknown
		if body.walk(function.Body); len(body.earlier) > len(w.earlier) {
			w.Folder = unknown
		}
	} else if !w.loop(node) {
		visitParts()
	}
	if forget(); w.Folder != folder {
		w.Folder = unknown
	}
}

// loop visits a short for loop once for each item. A glob stands for all that it matches,
// which holds as long as nothing cuts the name by position.
func (w *walker) loop(node syntax.Node) (visited bool) {
	const mostItems, mostNested = 12, 2
	clause, _ := node.(*syntax.ForClause)
	if clause == nil || w.loops >= mostNested {
		return false
	}
	over, _ := clause.Loop.(*syntax.WordIter)
	cuts := false
	syntax.Walk(clause, func(inner syntax.Node) bool {
		expansion, _ := inner.(*syntax.ParamExp)
		cuts = cuts || expansion != nil && expansion.Slice != nil
		return true
	})
	if over == nil || cuts {
		return false
	}
	items := w.fields(over.Items)
	if len(items) == 0 || len(items) > mostItems {
		return false
	}
	w.walk(over)
	w.loops++
	for _, item := range items {
		w.variables[over.Name.Value] = item
		w.statements(clause.Do)
	}
	w.loops--
	w.variables[over.Name.Value] = unknown
	return true
}

// chain visits a && b, or a || b. For a reach, a value that b may or may not replace is unknown.
func (w *walker) chain(node *syntax.BinaryCmd) {
	w.walk(node.X)
	before := maps.Clone(w.variables)
	w.walk(node.Y)
	for name, value := range before {
		if w.reach != nil && w.variables[name] != value {
			w.variables[name] = unknown
		}
	}
}

// note takes in what a node declares, before its parts are visited.
func (w *walker) note(node syntax.Node) {
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name != nil && !node.Naked {
			value := unknown
			if !node.Append && node.Array == nil {
				value = w.text(node.Value)
			}
			w.variables[node.Name.Value] = value
			if w.reach != nil && (node.Name.Value == "PATH" || strings.HasPrefix(node.Name.Value, "LD_") || strings.HasPrefix(node.Name.Value, "GIT_")) {
				w.reach.anything()
			}
		}
	case *syntax.WordIter:
		w.variables[node.Name.Value] = unknown
	case *syntax.CoprocClause:
		if w.reach != nil {
			w.reach.Writes = true
		}
	case *syntax.FuncDecl:
		if node.Name != nil {
			w.functions = append(slices.Clip(w.functions), node.Name.Value)
		}
		if node.Name != nil && forksItself(node) {
			w.refuse(never("that is a fork bomb"))
		}
	}
}

func (w *walker) statement(statement *syntax.Stmt) {
	piped, input := w.piped, w.input
	defer func() { w.piped, w.input = piped, input }()
	for _, redirect := range statement.Redirs {
		w.walk(redirect)
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			w.piped, w.input = true, w.text(redirect.Hdoc)
		case syntax.WordHdoc:
			w.piped, w.input = true, w.text(redirect.Word)
		case syntax.RdrIn, syntax.DplIn:
			w.piped, w.input = true, ""
		default:
			w.redirectTo(w.text(redirect.Word), redirect.Op == syntax.DplOut)
		}
	}
	if w.reach != nil && statement.Background { // it outlives the step, so its folders must be watched
		w.reach.Writes = true
	}
	if statement.Cmd != nil {
		w.walk(statement.Cmd)
	}
}

func (w *walker) redirectTo(name string, duplicates bool) {
	switch {
	case w.reach == nil:
		w.checkDisks(name)
	case duplicates && isOneOf(name, "1 2 -"):
	case duplicates && strings.Trim(name, "0123456789-") == "": // an earlier command may have opened any file there
		w.reach.anything()
	case !isOneOf(name, "/dev/null /dev/stdout /dev/stderr"):
		w.aim(&w.reach.overwrites, name)
	}
}

func (w *walker) call(call *syntax.CallExpr) {
	scope := w
	if len(call.Args) > 0 { // A=1 command sets A for that command alone
		scope = w.fork()
	}
	for _, assign := range call.Assigns {
		scope.walk(assign)
	}
	for _, word := range call.Args {
		w.walk(word)
	}
	w.command(w.fields(call.Args))
}

// echoed returns what a statement prints, if it plainly prints its arguments.
func (w *walker) echoed(statement *syntax.Stmt) string {
	if call, simple := statement.Cmd.(*syntax.CallExpr); simple {
		if argv := w.fields(call.Args); len(argv) > 0 && (argv[0] == "echo" || argv[0] == "printf") {
			return strings.Join(argv[1:], " ")
		}
	}
	return ""
}

// expansion leaves globs as they are, and runs nothing.
func (w *walker) expansion() *expand.Config {
	return &expand.Config{
		Env: expand.FuncEnviron(func(name string) string {
			if name == "PWD" {
				return w.Folder
			} else if value, known := w.variables[name]; known {
				return value
			}
			return unknown
		}),
		CmdSubst: func(output io.Writer, substitution *syntax.CmdSubst) error {
			printed := unknown
			if len(substitution.Stmts) == 1 {
				printed = cmp.Or(w.echoed(substitution.Stmts[0]), unknown)
			}
			_, err := io.WriteString(output, printed)
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return unknown, nil },
	}
}

func (w *walker) fields(words []*syntax.Word) []string {
	var argv []string
	for _, word := range words {
		fields, err := expand.Fields(w.expansion(), word)
		if err != nil {
			fields = []string{unknown}
		}
		argv = append(argv, fields...)
	}
	return argv
}

func (w *walker) text(word *syntax.Word) string {
	const longest = 2 * maxCommandBytes // a=$a$a, repeated, must not fill the memory
	text, err := expand.Literal(w.expansion(), word)
	if err != nil || len(text) > longest {
		return unknown
	}
	return text
}

// absolute returns a name as a clean, full path.
func (w *walker) absolute(name string) string {
	if strings.HasPrefix(name, "/") || strings.HasPrefix(name, unknown) {
		return path.Clean(name)
	}
	return path.Join(w.Folder, name)
}

func isPipe(command *syntax.BinaryCmd) bool {
	return slices.Contains([]syntax.BinCmdOperator{syntax.Pipe, syntax.PipeAll}, command.Op)
}

// forksItself reports whether a function starts two or more copies of itself at
// once, with no condition that could end that.
func forksItself(function *syntax.FuncDecl) bool {
	calls, concurrent := 0, false
	syntax.Walk(function.Body, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.IfClause, *syntax.CaseClause, *syntax.ForClause:
			return false
		case *syntax.Stmt:
			concurrent = concurrent || node.Background
		case *syntax.BinaryCmd:
			concurrent = concurrent || isPipe(node)
			return isPipe(node)
		case *syntax.CallExpr:
			if len(node.Args) > 0 && node.Args[0].Lit() == function.Name.Value {
				calls++
			}
		}
		return true
	})
	return calls > 1 && concurrent
}
