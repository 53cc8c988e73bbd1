// Package schemas describes the protocol's types in JSON Schema, for the TypeScript types and for OpenAPI.
package schemas

import (
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"osagent/backend/protocol"
)

// The names of the two unions, which are always defined.
const (
	LogRecord = "LogRecord"
	ChatEvent = "ChatEvent"
)

// Name is a type's own, after that of its package unless that is the protocol.
func Name(kind reflect.Type) string {
	if owner := path.Base(kind.PkgPath()); owner != "protocol" {
		return strings.ToUpper(owner[:1]) + owner[1:] + kind.Name()
	}
	return kind.Name()
}

// Define returns a schema for each of some types, and of the log's records and the chat's events, by name.
// They refer to each other under prefix. Custom has those of types that encode themselves.
func Define(prefix string, named []reflect.Type, custom map[reflect.Type]*jsonschema.Schema) (map[string]*jsonschema.Schema, error) {
	records, recordTypes := union(prefix, protocol.Records())
	events, eventTypes := union(prefix, protocol.Events())
	definitions := map[string]*jsonschema.Schema{LogRecord: records, ChatEvent: events}
	named = append(append(recordTypes, eventTypes...), named...)
	known := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage]():                  {},
		reflect.TypeFor[protocol.Tagged[protocol.Record]](): {Ref: prefix + LogRecord},
		reflect.TypeFor[protocol.ChatState]():               oneOf(protocol.Idle, protocol.Running, protocol.Waiting),
		reflect.TypeFor[protocol.CallStatus]():              oneOf(protocol.CallSucceeded, protocol.CallFailed, protocol.CallBlocked),
		reflect.TypeFor[protocol.QuestionKind]():            oneOf(protocol.Approval, protocol.Limit, protocol.Clarify),
		reflect.TypeFor[protocol.DownloadState]():           oneOf(protocol.Downloading, protocol.Verifying, protocol.DownloadPaused, protocol.DownloadFailed),
		reflect.TypeFor[protocol.Scope]():                   oneOf(protocol.Once, protocol.ThisChat, protocol.Always),
		reflect.TypeFor[protocol.MCPState]():                oneOf(protocol.MCPIdle, protocol.MCPStarting, protocol.MCPRunning, protocol.MCPFailed, protocol.MCPLocked, protocol.MCPDisabled),
		reflect.TypeFor[protocol.MCPPolicy]():               oneOf(protocol.MCPAsk, protocol.MCPAllow, protocol.MCPOff),
		reflect.TypeFor[protocol.ChangeKind]():              oneOf(protocol.Added, protocol.Modified, protocol.Deleted, protocol.Moved),
		reflect.TypeFor[protocol.RunStatus]():               oneOf(protocol.Finished, protocol.Partial, protocol.Stopped, protocol.Failed, protocol.Interrupted),
	}
	maps.Copy(known, custom)
	for _, kind := range named {
		known[kind] = &jsonschema.Schema{Ref: prefix + Name(kind)}
	}
	for _, kind := range named {
		others := maps.Clone(known)
		delete(others, kind)
		schema, err := jsonschema.ForType(kind, &jsonschema.ForOptions{TypeSchemas: others})
		if err != nil {
			return nil, err
		}
		for _, property := range schema.Properties {
			if property.Items != nil { // an empty list is left out, never null
				property.Type, property.Types = "array", nil
				if property.Items.Items != nil {
					property.Items.Type, property.Items.Types = "array", nil
				}
			} else if property.Ref != "" { // and so is a nil pointer
				property.Types = nil
			}
		}
		definitions[Name(kind)] = schema
	}
	return definitions, nil
}

func union[V protocol.Variant](prefix string, members []V) (*jsonschema.Schema, []reflect.Type) {
	schema := &jsonschema.Schema{}
	var types []reflect.Type
	for _, member := range members {
		types = append(types, reflect.TypeOf(member))
		schema.OneOf = append(schema.OneOf, &jsonschema.Schema{
			Type: "object", Required: []string{"type", "data"}, PropertyOrder: []string{"type", "data"},
			Properties: map[string]*jsonschema.Schema{"type": oneOf(member.Tag()), "data": {Ref: prefix + reflect.TypeOf(member).Name()}},
		})
	}
	return schema, types
}

func oneOf[Text ~string](values ...Text) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		schema.Enum = append(schema.Enum, value)
	}
	return schema
}
