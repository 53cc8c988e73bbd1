package sandbox

import (
	"os"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

func TestNpmInstallsAndTests(t *testing.T) {
	testenv.Program(t, "npm")
	for _, variable := range os.Environ() { // so that only our registry is reached
		if name, _, _ := strings.Cut(variable, "="); mentions(name, "npm_config_", "_proxy") {
			t.Setenv(name, "")
			testenv.Must(t, os.Unsetenv(name))
		}
	}
	eachKind(t, func(t *testing.T, f *fixture) {
		f.ConfineReads = f.joined
		testenv.Write(t, f.inHome(".npmrc"), "//registry.invalid/:_authToken="+secret)
		testenv.Write(t, f.inHome("work/.npmrc"), "registry="+testenv.NpmRegistry(t)+"\naudit=false\nupdate-notifier=false\nfetch-retries=0\n")
		testenv.Write(t, f.inHome("work/package.json"), `{"dependencies":{"answer":"1"},"scripts":{"test":"node --test"}}`)
		testenv.Write(t, f.inHome("work/a.test.js"), `require("fs").writeFileSync("result", String(require("answer")))`)
		f.Network = true
		f.must("npm install")
		f.Network = false
		f.must("npm test")
		if got := testenv.Read(t, f.inHome("work/result")); got != "42" || !testenv.Exists(f.tmp()+"/.cache/npm/_cacache") {
			t.Errorf("result = %q, or the cache is not the chat's", got)
		}
	})
}
