package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// portablePackages are those whose tests pass for Windows under Wine, but for unportableTests.
func portablePackages() []string {
	return strings.Fields(`
		./app/console ./app/hotkey ./app/markdown ./app/notify ./app/styled ./app/tray ./app/window ./backend/agent
		./backend/agent/internal/conform ./backend/agent/internal/defuse ./backend/agent/internal/foreign ./backend/agent/internal/leak
		./backend/agent/internal/nearjson ./backend/gateway/internal/completion ./backend/internal/agents ./backend/internal/artifact
		./backend/internal/automation ./backend/internal/catalogue ./backend/internal/channel/bot ./backend/internal/channel/discord
		./backend/internal/channel/telegram ./backend/internal/cloud ./backend/internal/config ./backend/internal/desktop
		./backend/internal/digest ./backend/internal/doctor ./backend/internal/feed ./backend/internal/filename ./backend/internal/gguf
		./backend/internal/given ./backend/internal/hardware ./backend/internal/hub ./backend/internal/inbox ./backend/internal/knowledge
		./backend/internal/knowledge/terms ./backend/internal/learn ./backend/internal/ledger ./backend/internal/models
		./backend/internal/netguard ./backend/internal/news ./backend/internal/notefile ./backend/internal/pii ./backend/internal/piped
		./backend/internal/privacy ./backend/internal/protect ./backend/internal/provider ./backend/internal/reader
		./backend/internal/reader/grid ./backend/internal/reader/pdf ./backend/internal/redact ./backend/internal/scripting
		./backend/internal/shellrules ./backend/internal/skills ./backend/internal/snapshot ./backend/internal/store
		./backend/internal/tables ./backend/internal/task ./backend/internal/textfile ./backend/internal/timetable
		./backend/internal/toolbox ./backend/internal/traces ./backend/internal/untrusted ./backend/internal/webhook
		./backend/internal/webpage ./backend/internal/writer ./backend/internal/writer/fonts ./backend/internal/writer/formula
		./backend/internal/writer/ooxml ./backend/model ./backend/protocol ./backend/tools/bash ./backend/tools/documents
		./backend/tools/internal/linematch ./backend/tools/internal/walk ./backend/tools/privacy ./backend/tools/remember
		./backend/tools/search ./backend/tools/skills ./backend/tools/web ./build ./internal/atomicfile ./internal/release
		./internal/unpack
	`)
}

// unportableTests need symbolic links or fonts, which Wine lacks, or programs that only Linux's setup installs.
func unportableTests() []string {
	return strings.Fields(`
		FuzzCreate FuzzGitConfig TestABadImportLeavesNothing TestADamagedCopyNeverReplacesAFile TestAPDFIsRevisedFromItsSource
		TestARealModelIsReadAsLlamaCppReadsIt TestARealServerEmbedsAndEndsWhenIdle TestARestoreCutAtAnyStepCanBeFinished
		TestARunChangesOnlyWhatItsWebhookWasGiven TestAnEmbeddingModelIsNeverAmongThoseForChat TestEachSourceGivesADraftWithoutLinks
		TestEverySortOfEditIsHeard TestFilesOnAnotherDiskThanTheVault TestLinuxApps TestNoLetterIsDrawnAsABox TestNothingHiddenIsReached
		TestPythonReadsWhatIsMade TestRandomIgnoreFilesAgreeWithGit TestRevisingKeepsTheRestOfAnotherProgramsFile
		TestSaveWritesThroughALink TestSecretsLinksAndBulkAreNeverIndexed TestTheUserRestoresOnlyTheFileItself
		TestWhatGitItselfWritesIsInert
	`)
}

// testPortableParts is the test command on macOS and Windows, once the programs are built.
func testPortableParts() error {
	temporary, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil {
		return err
	}
	if err := runAll(portableSteps(temporary)...); err != nil {
		return err
	}
	say("Passed. The other tests, among them the window's and the real model's, run only on Linux.")
	return nil
}

// portableSteps takes the temporary folder's real path, which is how the product reports paths.
// The usual one goes through a link on macOS, and may hold a short name such as RUNNER~1 on Windows.
func portableSteps(temporary string) []step {
	goTest := func(arguments ...string) step {
		return do(slices.Concat([]string{"go", "test"}, arguments)...).with("TMPDIR="+temporary, "TMP="+temporary, "OSAGENT_KEYRING=off")
	}
	return append(frontEndChecks(),
		goTest(slices.Concat([]string{"-skip", "^(" + strings.Join(unportableTests(), "|") + ")$"}, portablePackages())...),
		goTest("-count=1", "./tests/portable"), // it runs the core in build/bin, which Go's test cache cannot see
	)
}
