package folderwatch_test

import (
	"fmt"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

// BenchmarkAdd lists a folder of 10,000 files and stores them as seen.
func BenchmarkAdd(b *testing.B) {
	f := stoppedFixture(b)
	for i := range 10_000 {
		f.drop(fmt.Sprintf("%d/%d.txt", i%100, i))
	}
	for b.Loop() {
		f.add("sort", protocol.FolderWatch{Subfolders: true})
		b.StopTimer()
		testenv.Must(b, f.Automations().Remove("sort"))
		b.StartTimer()
	}
}
