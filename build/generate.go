package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"reflect"
	"regexp"

	"github.com/google/jsonschema-go/jsonschema"

	"osagent/backend/protocol"
	"osagent/internal/schemas"
)

const generatedTypes = "frontend/src/gateway/protocol.gen.ts"

func generate() error {
	types, err := typeScript()
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(generatedTypes, types, 0o644), describeAPI())
}

// describeAPI asks the gateway itself, one of whose tests checks that the file is current.
func describeAPI() error {
	home, err := os.MkdirTemp("", "osagent-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	cmd := exec.Command("go", "run", "./app/osagent", "api", "openapi")
	cmd.Env, cmd.Stderr = append(cmd.Environ(), "OSAGENT_HOME="+home, "CGO_ENABLED=0"), os.Stderr
	description, err := cmd.Output()
	if err != nil {
		return err
	}
	return os.WriteFile("docs/openapi.json", description, 0o644)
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

func protocolDefinitions() (map[string]*jsonschema.Schema, error) {
	named := []reflect.Type{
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
		reflect.TypeFor[protocol.Providers](), reflect.TypeFor[protocol.Preset](), reflect.TypeFor[protocol.Provider](),
		reflect.TypeFor[protocol.ProviderDraft](), reflect.TypeFor[protocol.Connection](), reflect.TypeFor[protocol.Settings](),
		reflect.TypeFor[protocol.Nearby](), reflect.TypeFor[protocol.ToolInfo](), reflect.TypeFor[protocol.Diagnostics](),
		reflect.TypeFor[protocol.About](), reflect.TypeFor[protocol.Update](),
		reflect.TypeFor[protocol.Check](), reflect.TypeFor[protocol.NewGrant](), reflect.TypeFor[protocol.Artifact](),
		reflect.TypeFor[protocol.Preview](), reflect.TypeFor[protocol.ArtifactHistory](), reflect.TypeFor[protocol.Location](), reflect.TypeFor[protocol.Export](),
		reflect.TypeFor[protocol.ModelCall](), reflect.TypeFor[protocol.Spending](), reflect.TypeFor[protocol.NamedSpending](), reflect.TypeFor[protocol.UsageReport](),
		reflect.TypeFor[protocol.ModelPrice](), reflect.TypeFor[protocol.Prices](), reflect.TypeFor[protocol.RunSummary](), reflect.TypeFor[protocol.RunActivity](),
		reflect.TypeFor[protocol.Span](), reflect.TypeFor[protocol.PromptPart](), reflect.TypeFor[protocol.RecordedCall](), reflect.TypeFor[protocol.AuditRecord](),
		reflect.TypeFor[protocol.Replay](), reflect.TypeFor[protocol.Comparison](), reflect.TypeFor[protocol.TraceStats](), reflect.TypeFor[protocol.TraceExport](),
		reflect.TypeFor[protocol.SignIn](), reflect.TypeFor[protocol.SignedIn](), reflect.TypeFor[protocol.Inbox](), reflect.TypeFor[protocol.InboxItem](),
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
		reflect.TypeFor[protocol.SearchSetup](), reflect.TypeFor[protocol.SearchProvider](), reflect.TypeFor[protocol.SearchChoice](), reflect.TypeFor[protocol.Browser](),
		reflect.TypeFor[protocol.Source](), reflect.TypeFor[protocol.Passage](), reflect.TypeFor[protocol.Found](), reflect.TypeFor[protocol.Citation](),
		reflect.TypeFor[protocol.Key](), reflect.TypeFor[protocol.SentRequest](), reflect.TypeFor[protocol.FilteredText](), reflect.TypeFor[protocol.HiddenValue](),
		reflect.TypeFor[protocol.DocumentRequest](), reflect.TypeFor[protocol.Document](), reflect.TypeFor[protocol.TableQuery](), reflect.TypeFor[protocol.TableResult](),
		reflect.TypeFor[protocol.Backup](), reflect.TypeFor[protocol.BackupRequest](), reflect.TypeFor[protocol.StagedBackup](), reflect.TypeFor[protocol.BackupWork](),
		reflect.TypeFor[protocol.WebhookAccess](), reflect.TypeFor[protocol.WebhookSecret](),
		reflect.TypeFor[protocol.Automation](), reflect.TypeFor[protocol.AutomationPlan](), reflect.TypeFor[protocol.AutomationRun](), reflect.TypeFor[protocol.NextRun](),
		reflect.TypeFor[protocol.Schedule](), reflect.TypeFor[protocol.SchedulePreview](), reflect.TypeFor[protocol.FolderWatch](), reflect.TypeFor[protocol.Webhook](),
		reflect.TypeFor[protocol.Channel](), reflect.TypeFor[protocol.ChannelSettings](), reflect.TypeFor[protocol.ChannelDraft](),
		reflect.TypeFor[protocol.ChannelAccount](), reflect.TypeFor[protocol.ChannelService](), reflect.TypeFor[protocol.PairingCode](),
	}
	return schemas.Define("#/$defs/", named, nil)
}
