package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"reflect"
	"regexp"

	"github.com/google/jsonschema-go/jsonschema"

	"osagent/backend/protocol"
)

const generatedTypes = "frontend/src/gateway/protocol.gen.ts"

func generate() error {
	types, err := typeScript()
	if err != nil {
		return err
	}
	return os.WriteFile(generatedTypes, types, 0o644)
}

func checkGenerated() error {
	types, err := typeScript()
	if saved, _ := os.ReadFile(generatedTypes); err == nil && !bytes.Equal(saved, types) {
		return errors.New(generatedTypes + " is out of date; run `go run ./build generate`")
	}
	return err
}

func typeScript() ([]byte, error) {
	if err := ensureNodeModules(); err != nil {
		return nil, err
	}
	definitions, err := protocolDefinitions()
	if err != nil {
		return nil, err
	}
	schema, err := json.Marshal(&jsonschema.Schema{Title: "Protocol", Type: "object", Defs: definitions})
	if err != nil {
		return nil, err
	}
	cmd := exec.Command("npx", "--no", "--", "json2ts", "--unreachableDefinitions", "--no-additionalProperties",
		"--bannerComment", "// Generated from backend/protocol by `go run ./build generate`. Do not edit.")
	cmd.Dir, cmd.Stdin, cmd.Stderr = "frontend", bytes.NewReader(schema), os.Stderr
	types, err := cmd.Output()
	// json2ts adds a note to every type on where it found it, and a type for the empty root.
	noise := regexp.MustCompile(`(?s)/\*\*.*?\*/\n|export interface Protocol \{\}\n`)
	return noise.ReplaceAll(types, nil), err
}

func reference(name string) *jsonschema.Schema { return &jsonschema.Schema{Ref: "#/$defs/" + name} }

func protocolDefinitions() (map[string]*jsonschema.Schema, error) {
	records, recordTypes := union(protocol.Records())
	events, eventTypes := union(protocol.Events())
	definitions := map[string]*jsonschema.Schema{"LogRecord": records, "ChatEvent": events}
	named := append(append(recordTypes, eventTypes...),
		reflect.TypeFor[protocol.Chat](), reflect.TypeFor[protocol.Live](), reflect.TypeFor[protocol.ToolCall](),
		reflect.TypeFor[protocol.Usage](), reflect.TypeFor[protocol.Status](), reflect.TypeFor[protocol.NewChat](),
		reflect.TypeFor[protocol.Message](), reflect.TypeFor[protocol.Started](), reflect.TypeFor[protocol.ModelChoice](),
		reflect.TypeFor[protocol.Failure](), reflect.TypeFor[protocol.Job](), reflect.TypeFor[protocol.Choice](),
		reflect.TypeFor[protocol.Permission](), reflect.TypeFor[protocol.Grant](), reflect.TypeFor[protocol.FailedCall](),
		reflect.TypeFor[protocol.Changes](), reflect.TypeFor[protocol.FileChange](), reflect.TypeFor[protocol.Operation](),
		reflect.TypeFor[protocol.Excepted](), reflect.TypeFor[protocol.Selection](), reflect.TypeFor[protocol.Restored](),
		reflect.TypeFor[protocol.FileDiff](), reflect.TypeFor[protocol.UndoUsage](),
		reflect.TypeFor[protocol.Models](), reflect.TypeFor[protocol.Machine](), reflect.TypeFor[protocol.LocalModel](),
		reflect.TypeFor[protocol.DownloadRequest](), reflect.TypeFor[protocol.Download](), reflect.TypeFor[protocol.Image](),
		reflect.TypeFor[protocol.Providers](), reflect.TypeFor[protocol.Preset](), reflect.TypeFor[protocol.Profile](),
		reflect.TypeFor[protocol.ProfileDraft](), reflect.TypeFor[protocol.Connection](), reflect.TypeFor[protocol.Settings](),
		reflect.TypeFor[protocol.Nearby](), reflect.TypeFor[protocol.ToolInfo](), reflect.TypeFor[protocol.Diagnostics](),
		reflect.TypeFor[protocol.Check](), reflect.TypeFor[protocol.NewGrant](), reflect.TypeFor[protocol.Artifact](),
		reflect.TypeFor[protocol.Preview](), reflect.TypeFor[protocol.Location](), reflect.TypeFor[protocol.Export](),
		reflect.TypeFor[protocol.Change](), reflect.TypeFor[protocol.Destination](), reflect.TypeFor[protocol.ChatChange](),
		reflect.TypeFor[protocol.PastRun](), reflect.TypeFor[protocol.Memory](), reflect.TypeFor[protocol.MemoryFile](),
		reflect.TypeFor[protocol.TextEdit](), reflect.TypeFor[protocol.Revision](), reflect.TypeFor[protocol.Fact](),
		reflect.TypeFor[protocol.FactEdit](), reflect.TypeFor[protocol.Summary](), reflect.TypeFor[protocol.Learnt](),
		reflect.TypeFor[protocol.Skill](), reflect.TypeFor[protocol.SkillText](), reflect.TypeFor[protocol.SkillChange](),
		reflect.TypeFor[protocol.SkillDraft](), reflect.TypeFor[protocol.InvokedSkill](),
		reflect.TypeFor[protocol.Agent](), reflect.TypeFor[protocol.AgentProfile](), reflect.TypeFor[protocol.AgentEdit](), reflect.TypeFor[protocol.AgentImport](),
		reflect.TypeFor[protocol.MCPServer](), reflect.TypeFor[protocol.MCPTool](), reflect.TypeFor[protocol.MCPAddition](),
		reflect.TypeFor[protocol.MCPAdded](), reflect.TypeFor[protocol.MCPChange](), reflect.TypeFor[protocol.MCPLog](),
		reflect.TypeFor[protocol.UserTool](), reflect.TypeFor[protocol.NewUserTool](), reflect.TypeFor[protocol.ScriptLanguage](), reflect.TypeFor[protocol.Hook](), reflect.TypeFor[protocol.NewHook](),
		reflect.TypeFor[protocol.Knowledge](), reflect.TypeFor[protocol.KnowledgeFolder](), reflect.TypeFor[protocol.Embeddings](),
		reflect.TypeFor[protocol.EmbeddingChoice](), reflect.TypeFor[protocol.KnowledgeFile](), reflect.TypeFor[protocol.KnowledgeFiles](),
		reflect.TypeFor[protocol.Source](), reflect.TypeFor[protocol.Passage](), reflect.TypeFor[protocol.Found](), reflect.TypeFor[protocol.Citation](),
		reflect.TypeFor[protocol.SentRequest](), reflect.TypeFor[protocol.FilteredText](), reflect.TypeFor[protocol.HiddenValue](),
		reflect.TypeFor[protocol.DocumentRequest](), reflect.TypeFor[protocol.Document](), reflect.TypeFor[protocol.TableQuery](), reflect.TypeFor[protocol.TableResult](),
	)
	known := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage]():                  {},
		reflect.TypeFor[protocol.Tagged[protocol.Record]](): reference("LogRecord"),
		reflect.TypeFor[protocol.ChatState]():               oneOf(protocol.Idle, protocol.Running, protocol.Waiting),
		reflect.TypeFor[protocol.CallStatus]():              oneOf(protocol.CallSucceeded, protocol.CallFailed, protocol.CallBlocked),
		reflect.TypeFor[protocol.QuestionKind]():            oneOf(protocol.Approval, protocol.ToolLimit, protocol.Clarify),
		reflect.TypeFor[protocol.DownloadState]():           oneOf(protocol.Downloading, protocol.Verifying, protocol.DownloadPaused, protocol.DownloadFailed),
		reflect.TypeFor[protocol.Scope]():                   oneOf(protocol.Once, protocol.ThisChat, protocol.Always),
		reflect.TypeFor[protocol.MCPState]():                oneOf(protocol.MCPIdle, protocol.MCPStarting, protocol.MCPRunning, protocol.MCPFailed, protocol.MCPLocked, protocol.MCPDisabled),
		reflect.TypeFor[protocol.MCPPolicy]():               oneOf(protocol.MCPAsk, protocol.MCPAllow, protocol.MCPOff),
		reflect.TypeFor[protocol.ChangeKind]():              oneOf(protocol.Added, protocol.Modified, protocol.Deleted, protocol.Moved),
		reflect.TypeFor[protocol.RunStatus]():               oneOf(protocol.Finished, protocol.Partial, protocol.Stopped, protocol.Failed, protocol.Interrupted),
	}
	for _, kind := range named {
		known[kind] = reference(kind.Name())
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
		definitions[kind.Name()] = schema
	}
	return definitions, nil
}

func union[V protocol.Variant](members []V) (*jsonschema.Schema, []reflect.Type) {
	schema := &jsonschema.Schema{}
	var types []reflect.Type
	for _, member := range members {
		types = append(types, reflect.TypeOf(member))
		schema.OneOf = append(schema.OneOf, &jsonschema.Schema{
			Type: "object", Required: []string{"type", "data"}, PropertyOrder: []string{"type", "data"},
			Properties: map[string]*jsonschema.Schema{"type": oneOf(member.Tag()), "data": reference(reflect.TypeOf(member).Name())},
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
