package gateway

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"osagent/backend/gateway/internal/completion"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/schemas"
)

// The parts of OpenAPI 3.1 that the description needs.
type (
	description struct {
		OpenAPI    string                          `json:"openapi"`
		Info       map[string]string               `json:"info"`
		Servers    []map[string]string             `json:"servers"`
		Security   []map[string][]string           `json:"security"`
		Paths      map[string]map[string]described `json:"paths"`
		Components struct {
			Schemas         map[string]*jsonschema.Schema `json:"schemas"`
			SecuritySchemes map[string]map[string]string  `json:"securitySchemes"`
		} `json:"components"`
	}
	described struct {
		ID         string          `json:"operationId"`
		Summary    string          `json:"summary"`
		Parameters []parameter     `json:"parameters,omitempty"`
		Body       *body           `json:"requestBody,omitempty"`
		Responses  map[string]body `json:"responses"`
	}
	parameter struct {
		Name     string             `json:"name"`
		In       string             `json:"in"`
		Required bool               `json:"required"`
		Schema   *jsonschema.Schema `json:"schema"`
	}
	body struct {
		Description string           `json:"description,omitempty"`
		Required    bool             `json:"required,omitempty"`
		Content     map[string]media `json:"content"`
	}
	media struct {
		Schema *jsonschema.Schema `json:"schema,omitempty"`
	}
)

const schemaPrefix = "#/components/schemas/"

// Describe returns the OpenAPI description of the routes that a key can use, made from their handlers' types.
func Describe() ([]byte, error) {
	return describe(fmt.Sprint("http://127.0.0.1:", datadir.GatewayPort))
}

func serveDescription(w http.ResponseWriter, r *http.Request) {
	if document, err := describe("http://" + r.Host); err != nil {
		fail(w, r, err)
	} else {
		reply(w, http.StatusOK, json.RawMessage(document))
	}
}

func describe(server string) ([]byte, error) {
	document := description{
		OpenAPI: "3.1.0", Servers: []map[string]string{{"url": server}}, Security: []map[string][]string{{"key": {}}}, Paths: map[string]map[string]described{},
		Info: map[string]string{"title": "OSagent", "version": "1", "description": "Start a task, follow it, answer its approvals and undo it. Ignore fields and kinds of event that you do not know."},
	}
	var types catalogue
	for _, o := range new(gateway).operations() {
		method, path, _ := strings.Cut(o.pattern, " ")
		if document.Paths[path] == nil {
			document.Paths[path] = map[string]described{}
		}
		document.Paths[path][strings.ToLower(method)] = types.describe(o, path)
	}
	var err error
	document.Components.SecuritySchemes = map[string]map[string]string{"key": {"type": "http", "scheme": "bearer"}}
	if document.Components.Schemas, err = types.define(); err != nil {
		return nil, err
	}
	encoded, err := json.MarshalIndent(document, "", "  ")
	return append(encoded, '\n'), err
}

// catalogue is the named types that the operations have used.
type catalogue []reflect.Type

func (c *catalogue) describe(o operation, path string) described {
	failure := reflect.TypeFor[protocol.Failure]()
	if isOpenAI(path) {
		failure = reflect.TypeFor[completion.Failure]()
	}
	success := body{Description: "It has been done.", Content: c.content(o.out)}
	if o.events != nil {
		success.Description, success.Content["text/event-stream"] = "The schema of a stream is that of each event's data.", c.media(o.events)
	}
	d := described{ID: o.id, Summary: o.summary, Responses: map[string]body{"200": success, "default": {Description: "What is wrong.", Content: c.content(failure)}}}
	for part := range strings.SplitSeq(path, "/") {
		if name := strings.Trim(part, "{}"); name != part {
			d.Parameters = append(d.Parameters, parameter{name, "path", true, &jsonschema.Schema{Type: "string"}})
		}
	}
	for _, name := range o.query {
		d.Parameters = append(d.Parameters, parameter{name, "query", true, &jsonschema.Schema{Type: "string"}})
	}
	if o.in != nil && o.in != reflect.TypeFor[none]() {
		d.Body = &body{Required: true, Content: c.content(o.in)}
	}
	return d
}

func (c *catalogue) content(kind reflect.Type) map[string]media {
	switch kind {
	case nil:
		return map[string]media{}
	case reflect.TypeFor[rawBytes]():
		return map[string]media{"application/octet-stream": {}}
	}
	return map[string]media{"application/json": c.media(kind)}
}

func (c *catalogue) media(kind reflect.Type) media {
	switch kind {
	case reflect.TypeFor[none]():
		return media{&jsonschema.Schema{Type: "object"}}
	case reflect.TypeFor[protocol.Tagged[protocol.Event]]():
		return media{&jsonschema.Schema{Ref: schemaPrefix + schemas.ChatEvent}}
	}
	c.add(kind)
	return media{&jsonschema.Schema{Ref: schemaPrefix + schemas.Name(kind)}}
}

// add takes in a type and those that it holds, except for the ones that encode or decode themselves.
func (c *catalogue) add(kind reflect.Type) {
	switch kind.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		c.add(kind.Elem())
	case reflect.Struct:
		if slices.Contains(*c, kind) || reflect.PointerTo(kind).Implements(reflect.TypeFor[json.Unmarshaler]()) {
			return
		}
		if kind.Name() != "" {
			*c = append(*c, kind)
		}
		for field := range kind.Fields() {
			if !field.Anonymous {
				c.add(field.Type)
			}
		}
	}
}

func (c *catalogue) define() (map[string]*jsonschema.Schema, error) {
	for _, record := range protocol.Records() {
		c.add(reflect.TypeOf(record))
	}
	for _, event := range protocol.Events() {
		c.add(reflect.TypeOf(event))
	}
	parts := c.media(reflect.TypeFor[completion.Part]()).Schema
	definitions, err := schemas.Define(schemaPrefix, *c, map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[completion.Content](): {AnyOf: []*jsonschema.Schema{{Types: []string{"string", "null"}}, {Type: "array", Items: parts}}},
	})
	for _, schema := range definitions {
		open(schema)
	}
	return definitions, err
}

// open lets an object have fields that a later version adds.
func open(schema *jsonschema.Schema) {
	if schema.Properties != nil {
		schema.AdditionalProperties = nil
	}
	for _, property := range schema.Properties {
		open(property)
	}
}
