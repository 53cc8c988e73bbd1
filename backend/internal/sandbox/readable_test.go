package sandbox

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

func TestConfinedReads(t *testing.T) {
	testenv.Program(t, "git")
	eachKind(t, func(t *testing.T, f *fixture) {
		elsewhere := filepath.Join(testenv.Folder(t), "file")
		testenv.Write(t, elsewhere, secret)
		readable := map[string]bool{
			"work/a": true, "dropped.txt": true, "shown/a": true, ".osagent/skills/a": true, ".osagent/sessions/mine/a": true,
			".tool/lib/data": true, "Documents/bin/a": true, ".local/bin/a": true,
			"notes": false, "Documents/a": false, ".local/share/a": false, ".ssh/key": false, ".osagent/config.json": false,
		}
		for name := range readable {
			testenv.Write(t, f.inHome(name), secret)
		}
		testenv.Write(t, f.inHome("dotfiles/git"), "[user]\nname = me\n")
		testenv.Write(t, f.inHome(".tool/bin/tool"), "#!/bin/sh\ncat ~/.tool/lib/data\n")
		testenv.Must(t, os.Chmod(f.inHome(".tool/bin/tool"), 0o755))
		testenv.Must(t, os.Symlink("dotfiles/git", f.inHome(".gitconfig")))
		testenv.Must(t, os.Symlink("../Documents", f.inHome("work/bin")))
		t.Setenv("PATH", strings.ReplaceAll("~:~/.tool/bin:~/Documents/bin:~/.local/bin:~/work/bin:", "~", f.Home)+os.Getenv("PATH"))
		f.ConfineReads, f.Readable = true, []string{f.inHome("dropped.txt"), f.inHome("shown")}
		for name, allowed := range readable {
			f.wantRead(f.inHome(name), allowed)
		}
		f.wantRead(elsewhere, false)
		f.wantRead("bin/a", false)
		f.wantWrite("b", f.inHome("work/b"), true)
		f.wantWrite(f.inHome("shown/a"), f.inHome("shown/a"), false)
		f.wantWrite(f.inHome("new"), f.inHome("new"), false)
		if output, _ := f.run("bash", "-c", "tool; git config user.name"); output != secret+"me\n" {
			t.Errorf("the toolchain gave %q", output)
		}
		if output, _ := f.sh("cat ~/Documents/a"); !strings.Contains(f.view().Hint(output), `["`+f.inHome("Documents")+`"]`) {
			t.Errorf("%s gave %q", output, f.view().Hint(output))
		}
	})
}

func TestAHomeInsideAReadableSystemFolderStaysClosed(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		usual := systemPaths["linux"]
		t.Cleanup(func() { systemPaths["linux"] = usual })
		f.Home = f.inHome("system/me")
		systemPaths["linux"] = append([]string{filepath.Dir(f.Home)}, usual...)
		f.ConfineReads = true
		for name, allowed := range map[string]bool{"../library": true, "notes": false, ".rustup/a": true} {
			testenv.Write(t, f.inHome(name), secret)
			f.wantRead(f.inHome(name), allowed)
		}
	})
}
