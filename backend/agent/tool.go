package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"osagent/backend/agent/internal/conform"
	"osagent/backend/agent/internal/foreign"
	"osagent/backend/model"
)

// Tool is something the model can call. Make one with NewTool or NewToolWithSchema.
type Tool struct {
	name, description string
	schemas           func() schemas
	// written is the schema as it was given, if it was.
	written   json.RawMessage
	keywords  string
	about     About
	exclusive bool
	bind      func(arguments json.RawMessage) (boundCall, error)
}

// schemas has the one that the model reads, and the full one that calls are held to.
type schemas struct {
	offered json.RawMessage
	full    *jsonschema.Schema
	resolve func() (*jsonschema.Resolved, error)
}

// boundCall is a tool with valid arguments.
type boundCall struct {
	effects func() Effects
	run     func(context.Context, io.Writer) Result
}

// Definition describes a tool whose arguments are the struct Input. The schema
// comes from its fields: the json tag names one, omitempty makes it optional, and
// the jsonschema tag describes it.
type Definition[Input any] struct {
	Name        string
	Description string
	// Keywords are more words by which find_tools finds it. The model never reads them.
	Keywords string
	// About is optional.
	About About
	// Exclusive makes a call wait for those before it in the step, and those after
	// it wait for it. Set it on tools whose order matters.
	Exclusive bool
	// Effects tells the gate what a call would do, without doing it.
	Effects func(Input) Effects
	// Run must return soon after ctx ends. Text written to live is shown as it comes.
	Run func(ctx context.Context, input Input, live io.Writer) Result
}

// About describes a tool to people, in a list of tools. Neither the model nor a Gate sees it.
type About struct {
	// Group is the heading that it stands under, and Summary one sentence.
	Group, Summary string
	// Risk is how a Gate would judge a usual call.
	Risk Risk
	// Does is "reads", "changes", "runs" or "acts", where Risk alone would suggest the wrong one.
	Does string
	// Obstacle, if set, says why the tool cannot work on this machine, or returns "".
	Obstacle func() string
}

// derived holds a func() schemas for each type of input.
var derived sync.Map

// NewTool builds a tool. Its schema is made when it is first offered, found or called, and that
// panics if Input has no JSON Schema, as for a struct that holds a channel.
func NewTool[Input any](definition Definition[Input]) Tool {
	lazy, known := derived.Load(reflect.TypeFor[Input]())
	if !known {
		lazy, _ = derived.LoadOrStore(reflect.TypeFor[Input](), sync.OnceValue(func() schemas { return schemasFor(reflect.TypeFor[Input]()) }))
	}
	return definition.tool(lazy.(func() schemas))
}

// NewToolWithSchema builds a tool whose JSON Schema was written elsewhere, as an MCP
// tool's is. Input may be json.RawMessage. Calls are held to all of the schema, but the
// model is not shown the keywords that make servers refuse a request.
func NewToolWithSchema[Input any](definition Definition[Input], written json.RawMessage) (Tool, error) {
	offered, enforced, err := foreign.Prepare(written)
	if err != nil {
		return Tool{}, fmt.Errorf("the schema of tool %s cannot be used: %w", definition.Name, err)
	}
	prepared := schemas{offered, enforced.Schema(), func() (*jsonschema.Resolved, error) { return enforced, nil }}
	tool := definition.tool(func() schemas { return prepared })
	tool.written = written
	return tool, nil
}

func asWritten(tools []Tool) []Tool {
	tools = slices.Clone(tools)
	for i, tool := range tools {
		if tool.written != nil {
			unabridged := tool.schemas()
			unabridged.offered = tool.written
			tools[i].schemas = func() schemas { return unabridged }
		}
	}
	return tools
}

func (d Definition[Input]) tool(schemas func() schemas) Tool {
	bind := func(arguments json.RawMessage) (boundCall, error) {
		var input Input
		enforced, err := schemas().resolve()
		if err == nil {
			err = validate(enforced, arguments)
		}
		if err == nil {
			err = json.Unmarshal(arguments, &input)
		}
		if err != nil {
			return boundCall{}, fmt.Errorf("bad arguments for %s: %w. Send %s", d.Name, err, conform.Example(schemas().full))
		}
		return d.bind(input), nil
	}
	return Tool{name: d.Name, description: d.Description, schemas: schemas, keywords: d.Keywords, about: d.About, exclusive: d.Exclusive, bind: bind}
}

// Spec returns the tool as it is offered to the model.
func (t Tool) Spec() model.ToolSpec {
	if t.schemas == nil {
		return model.ToolSpec{}
	}
	return model.ToolSpec{Name: t.name, Description: t.description, Parameters: t.schemas().offered}
}

// Name returns the tool's, without making its schema.
func (t Tool) Name() string { return t.name }

// About returns its Definition's.
func (t Tool) About() About { return t.about }

func (d Definition[Input]) bind(input Input) boundCall {
	return boundCall{
		effects: func() (effects Effects) {
			if d.Effects != nil {
				_ = contain(func() error { effects = d.Effects(input); return nil }) // a panic declares nothing
			}
			return effects
		},
		run: func(ctx context.Context, live io.Writer) (result Result) {
			if err := contain(func() error { result = d.Run(ctx, input, live); return nil }); err != nil {
				return Fail(err.Error())
			}
			if result.Status == "" {
				result.Status = Succeeded
			}
			return result
		},
	}
}

// schemasFor offers a schema without the keywords that only cost tokens.
func schemasFor(input reflect.Type) schemas {
	schema, err := jsonschema.ForType(input, nil)
	var offered json.RawMessage
	if err == nil {
		brief := schema.CloneSchemas()
		abridge(brief)
		offered, err = json.Marshal(brief)
	}
	if err != nil {
		panic(fmt.Sprintf("agent: the input %v of a tool: %v", input, err))
	}
	return schemas{offered, schema, sync.OnceValues(func() (*jsonschema.Resolved, error) { return schema.Resolve(nil) })}
}

func abridge(schema *jsonschema.Schema) {
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	if more := schema.AdditionalProperties; more != nil && (more.Not != nil || more.Type == "" && more.Types == nil) {
		schema.AdditionalProperties = nil
	}
	if schema.Items != nil {
		abridge(schema.Items)
	}
	for _, property := range schema.Properties {
		abridge(property)
	}
}

// validate refuses unknown names, which also keeps a second spelling of an
// argument from slipping past a hook. A null counts as left out.
func validate(schema *jsonschema.Resolved, arguments json.RawMessage) error {
	var fields map[string]any
	if err := json.Unmarshal(arguments, &fields); err != nil {
		return err
	}
	root := schema.Schema()
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if root.PropertyOrder != nil && root.Properties[name] == nil {
			return fmt.Errorf("there is no %q; the arguments are: %s", name, strings.Join(root.PropertyOrder, ", "))
		}
		if fields[name] == nil {
			delete(fields, name)
		}
	}
	missing := slices.DeleteFunc(slices.Clone(root.Required), func(name string) bool { return fields[name] != nil })
	if len(missing) > 0 {
		return fmt.Errorf("missing %s", strings.Join(missing, ", "))
	}
	if err := schema.Validate(fields); err != nil {
		return errors.New(shorten(err.Error(), leastKept)) // it quotes the value
	}
	return nil
}

// contain turns a panic in an embedder's code into an error.
func contain(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("crashed: %v", cause)
		}
	}()
	return work()
}
