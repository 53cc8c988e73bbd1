package sandbox

import (
	"fmt"
	"testing"

	"osagent/internal/testenv"
)

// busyFixture has a repository, and a hundred other entries in the home folder.
func busyFixture(b *testing.B) *fixture {
	f := newFixture(b)
	for _, name := range []string{"work/.git/config", "work/.git/hooks/a.sample", "other/a", ".ssh/key", ".bashrc"} {
		testenv.Write(b, f.inHome(name), "")
	}
	for i := range 100 {
		testenv.Write(b, f.inHome(fmt.Sprint(i)), "")
	}
	return f
}

func BenchmarkView(b *testing.B) {
	f := busyFixture(b)
	for _, f.ConfineReads = range []bool{false, true} {
		b.Run(fmt.Sprint("ConfineReads=", f.ConfineReads), func(b *testing.B) {
			for b.Loop() {
				f.view()
			}
		})
	}
}

func BenchmarkStart(b *testing.B) {
	for name, change := range map[string]func(*fixture){
		"bubblewrap": func(*fixture) {},
		"junction":   func(f *fixture) { f.Writable = []string{"~/other"} },
		"landlock":   func(f *fixture) { f.forced = new(landlockSupport(landlockVersion())) },
	} {
		b.Run(name, func(b *testing.B) {
			f := busyFixture(b)
			change(f)
			for b.Loop() {
				f.must(":")
			}
		})
	}
}
