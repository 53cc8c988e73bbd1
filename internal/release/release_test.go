package release

import (
	"crypto/ed25519"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

var (
	linux  = Manifest{Edition: Desktop, Version: "1.0.0", System: "linux", Arch: "amd64"}
	digest = strings.Repeat("ab", 32)
)

func sums(names ...string) (text string) {
	for _, name := range names {
		text += digest + "  " + name + "\n"
	}
	return text
}

func TestTheNewestArchiveOfTheSameKindIsChosen(t *testing.T) {
	listed := sums("osagent_1.9.0_linux_amd64.tar.gz", "osagent_1.10.0_linux_amd64.tar.gz", "osagent_1.11.0-rc.1_linux_amd64.tar.gz",
		"osagent_2.0.0_linux_arm64.tar.gz", "osagent_2.0.0_linux_amd64.deb", "osagent-core_2.0.0_linux_amd64.tar.gz", "osagent_3_linux_amd64.tar.gz",
		"../osagent_4.0.0_linux_amd64.tar.gz", "install.sh") + "abc  osagent_5.0.0_linux_amd64.tar.gz\n# a comment"
	for _, text := range []string{listed, "\ufeff" + strings.ReplaceAll(listed, "\n", "\r\n"), strings.ReplaceAll(listed, "  ", " *"), strings.ReplaceAll(listed, digest, strings.ToUpper(digest))} {
		if got := newestIn(text, linux); got != (Offer{Version: "1.10.0", Name: "osagent_1.10.0_linux_amd64.tar.gz", SHA256: digest}) {
			t.Errorf("%+v from %q", got, text)
		}
	}
	candidate := linux
	if candidate.Version = "1.0.0-rc.1"; newestIn(listed, candidate).Version != "1.11.0-rc.1" {
		t.Error("a candidate is not offered the next one")
	}
}

func FuzzSums(f *testing.F) {
	f.Add(sums("osagent_1.2.3-rc.1_linux_amd64.tar.gz"))
	f.Fuzz(func(t *testing.T, text string) {
		if got := newestIn(text, linux); got.Name != "" && (strings.ContainsAny(got.Name, `/\`) || len(got.SHA256) != 64 || CheckVersion(got.Version) != nil) {
			t.Errorf("%+v", got)
		}
	})
}

func TestOnlyLocationsThatCannotBeSwappedAreTaken(t *testing.T) {
	for location, want := range map[Location]string{
		"https://example.com/r/": "", "http://127.0.0.1:8/r": "", "http://localhost/r": "", "http://[::1]/r": "", Location(t.TempDir()): "",
		"http://example.com/r": "not encrypted", "http://127.0.0.1.example.com/": "not encrypted", "ftp://example.com": "https://",
		"https://me:secret@example.com": "no user name", "https://example.com/?key=secret": "no user name", "releases": "full path",
	} {
		if err := location.Check(); (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret")) {
			t.Errorf("%s: %v, want %q", location, err, want)
		}
	}
}

func TestACopyWithAKeyTakesOnlyWhatThatKeySigned(t *testing.T) {
	folder, listed, have := t.TempDir(), sums("osagent_2.0.0_linux_amd64.tar.gz"), linux
	server := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer server.Close()
	ours, theirs := ed25519.NewKeyFromSeed(make([]byte, 32)), ed25519.NewKeyFromSeed([]byte(digest[:32]))
	have.PublicKey = ours.Public().(ed25519.PublicKey)
	for _, step := range [][3]string{
		{"other", "", "cannot read SHA256SUMS"},
		{SumsName, listed, "only signed updates"},
		{SignatureName, string(ed25519.Sign(theirs, []byte(listed))), "not signed with the same key"},
		{SignatureName, string(ed25519.Sign(ours, []byte(listed))), ""},
		{SumsName, strings.Replace(listed, "ab", "cd", 1), "not signed with the same key"},
	} {
		testenv.Write(t, filepath.Join(folder, step[0]), step[1])
		for _, location := range []Location{Location(folder), Location(server.URL + "/")} {
			if _, err := location.Newest(t.Context(), have); (err == nil) != (step[2] == "") || err != nil && !strings.Contains(err.Error(), step[2]) {
				t.Errorf("after %s, at %s: %v, want %q", step[0], location, err, step[2])
			}
		}
	}
}

func TestAManifestNamesOnlyFilesInItsFolder(t *testing.T) {
	for files, sound := range map[string]bool{`"osagent","release.json"`: true, `"osagent","../x"`: false, `"osagent","/x"`: false, `"osagent","."`: false, `"x"`: false} {
		root := t.TempDir()
		testenv.Write(t, filepath.Join(root, ManifestName), `{"edition":"osagent","version":"0.1.0","system":"linux","arch":"amd64","later":1,"files":[`+files+`]}`)
		if _, err := Read(root); (err == nil) != sound {
			t.Errorf("%s: %v", files, err)
		}
	}
}
