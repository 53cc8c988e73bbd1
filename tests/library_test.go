package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// buildExamples builds them in a module of their own, from which Go lets no internal package be imported.
func buildExamples(t *testing.T) (bin string) {
	project, err := filepath.Abs("..")
	testenv.Must(t, err)
	module := testenv.Folder(t)
	testenv.Must(t, os.CopyFS(module, os.DirFS("../examples")))
	testenv.Write(t, filepath.Join(module, "go.mod"), "module embedder.example/app\n\ngo 1.26\n\nrequire osagent v0.0.0\n\nreplace osagent => "+project+"\n")
	testenv.Write(t, filepath.Join(module, "go.sum"), testenv.Read(t, "../go.sum"))
	build := exec.Command("go", "build", "-mod=mod", "-ldflags=-s -w", "-o", "bin/", "./...")
	build.Dir, build.Env = module, append(os.Environ(), "CGO_ENABLED=0", "GOPROXY=off", "GOWORK=off")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return filepath.Join(module, "bin")
}

func TestTheLibraryServesAnotherModule(t *testing.T) {
	t.Parallel()
	bin, home := buildExamples(t), testenv.Folder(t)
	work := filepath.Join(home, "work")
	testenv.Write(t, filepath.Join(work, "skills/greet/SKILL.md"), "---\ndescription: How to greet\n---\nSay ahoy.\n")
	testenv.Write(t, filepath.Join(work, "skills/broken/SKILL.md"), "no header")
	run := func(example, input string, arguments ...string) string {
		t.Helper()
		command := exec.Command(filepath.Join(bin, example), arguments...)
		command.Dir, command.Env, command.Stdin = work, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}, strings.NewReader(input)
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v: %s", example, err, output)
		}
		return string(output)
	}
	has := func(text string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if !strings.Contains(text, part) {
				t.Errorf("no %q in %s", part, text)
			}
		}
	}

	shop := modeltest.Start(t, modeltest.Call("find_order", `{"number":17}`), modeltest.Say("On its way."))
	has(run("orders", "", "-url", shop.URL, "Where is 17?"), "find_order ok", "turn 1 took", "On its way.")
	has(shop.LastRequest().Last(), `{"ok":true,"status":"shipped","card":"…1111"}`)

	down, up := modeltest.Start(t, modeltest.Fail(500, "down")), modeltest.Start(t, modeltest.Say("Hello."))
	has(run("fallback", "", "-urls", down.URL+","+up.URL, "hi"), "Hello.")

	server := modeltest.Start(t,
		modeltest.Call("read_skill", `{"name":"greet"}`), modeltest.Bash("mkdir sub; cd sub; echo made > ../../outside"),
		modeltest.Call("write_file", `{"path":"note","content":"ahoy"}`), modeltest.Bash("top"), modeltest.Bash("pip install ./absent"),
		modeltest.Call("memory", `{"action":"add","text":"Sails"}`), modeltest.Say("Ahoy."), modeltest.Say("Again."), modeltest.Say("Later."))
	flags := []string{"-url", server.URL, "-memory", filepath.Join(home, "notes")}
	has(run("assistant", "Greet me\nn\nOnce more\n", flags...), "broken: SKILL.md must start", "top needs a keyboard", `Run "pip install ./absent"?`, "did not allow", "Again.")
	has(server.LastRequest().Raw, "greet: How to greet", "Say ahoy.", "not allowed here, even with needs", "Greet me")
	if testenv.Exists(filepath.Join(home, "outside")) || testenv.Read(t, filepath.Join(work, "sub/note")) != "ahoy" {
		t.Error("the tools did not keep to the sandbox, and to the shell's folder")
	}
	run("assistant", "Who am I?\n", flags...)
	has(server.LastRequest().Raw, "- Sails")
}
