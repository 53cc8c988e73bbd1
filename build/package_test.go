package main

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/binary"
	"encoding/pem"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osagent/internal/release"
	"osagent/internal/testenv"
	"osagent/internal/unpack"
)

func laidOut(t *testing.T, edition, system string) release.Copy {
	m, err := manifestFor(edition, system)
	testenv.Must(t, err)
	programs := t.TempDir()
	for _, name := range []string{"osagent", "osagent-desktop"} {
		testenv.Write(t, filepath.Join(programs, filepath.Base(m.Program(name))), name)
	}
	staged, err := layOut(m, programs, "notices", filepath.Join(t.TempDir(), "stage"))
	testenv.Must(t, err)
	return staged
}

func TestAnInstalledCopyFindsVerifiesAndOpensEachArchive(t *testing.T) {
	t.Chdir("..")
	key, _ := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed(make([]byte, 32)))
	t.Setenv("OSAGENT_SIGNING_KEY", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	dist := t.TempDir()
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, edition := range []string{release.Desktop, release.Core} {
			staged := laidOut(t, edition, system)
			testenv.Must(t, writeArchive(staged, dist))
			testenv.Must(t, writeChecksums(dist))
			offer, err := release.Location(dist).Newest(t.Context(), staged.Manifest)
			testenv.Must(t, err)
			archive := filepath.Join(t.TempDir(), offer.Name)
			testenv.Must(t, offer.Fetch(t.Context(), archive))
			testenv.Must(t, unpack.Into(archive, archive+".d"))
			got, err := release.Read(filepath.Join(archive+".d", staged.Folder()))
			testenv.Must(t, err)
			for _, file := range slices.Concat(got.Files, []string{got.Resource(noticesName), got.Resource("LICENSE")}) {
				if testenv.Read(t, got.Path(file)) != testenv.Read(t, staged.Path(file)) {
					t.Errorf("%s of %s differs", file, offer.Name)
				}
			}
			if len(got.PublicKey) == 0 || testenv.Exists(got.Path(got.Program("osagent-desktop"))) != (edition == release.Desktop) {
				t.Errorf("%s is %+v", offer.Name, got)
			}
		}
	}
}

func TestADownloadOverTheLimitFailsTheRelease(t *testing.T) {
	dist := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(dist, "big.zip"), make([]byte, mostDownloadBytes), 0o600))
	if err := writeChecksums(dist); err == nil || !strings.Contains(err.Error(), "big.zip is not under 35 MB") {
		t.Error(err)
	}
}

func TestTheAppNamesItsProgramAndIcon(t *testing.T) {
	t.Chdir("..")
	t.Setenv("OSAGENT_VERSION", "v1.2.3-rc.1")
	app := laidOut(t, release.Desktop, "darwin")
	info, icons := testenv.Read(t, app.Path("Contents/Info.plist")), []byte(testenv.Read(t, app.Path("Contents/Resources/osagent.icns")))
	if !strings.Contains(info, "<string>1.2.3</string>") || strings.Contains(info, "@") || !testenv.Exists(app.Path("Contents/MacOS/osagent-desktop")) {
		t.Error(info)
	}
	if int(binary.BigEndian.Uint32(icons[4:])) != len(icons) || string(icons[17:20]) != "PNG" {
		t.Errorf("the icon starts with %q", icons[:20])
	}
}

func TestLinuxPackagesPutFilesWhereTheSystemLooks(t *testing.T) {
	t.Chdir("..")
	staged := laidOut(t, release.Desktop, "linux")
	for manager, wants := range map[string][]string{
		"deb": {"libc6 (>= 2.34)", "/usr/share/zsh/vendor-completions/_osagent"},
		"rpm": {"libgtk-3.so.0()(64bit)", "libc.so.6(GLIBC_2.34)(64bit)", "/usr/share/zsh/site-functions/_osagent"},
	} {
		staged.Manager = manager
		config := linuxPackage(staged, []string{"libgtk-3.so.0"}, "2.34")
		has := config.Depends
		for _, file := range config.Contents {
			has = append(has, file.Target)
		}
		for _, want := range append(wants, "bubblewrap", "/usr/bin/osagent", "/usr/lib/osagent/release.json", "/usr/share/applications/osagent.desktop", "/usr/share/doc/osagent/"+noticesName) {
			if !slices.Contains(has, want) {
				t.Errorf("the %s lacks %s", manager, want)
			}
		}
	}
}

func TestNoticesHoldEachTextOnceAndRefuseWorkWithoutALicence(t *testing.T) {
	a, b := t.TempDir(), t.TempDir()
	testenv.Write(t, filepath.Join(a, "LICENSE"), "Same text\r\n")
	testenv.Write(t, filepath.Join(a, "license.go"), "package code")
	testenv.Write(t, filepath.Join(b, "Licence.md"), "Same text")
	testenv.Write(t, filepath.Join(b, "NOTICE"), "Own text")
	notices, err := wordNotices([]component{{name: "a", folders: []string{a}}, {name: "b", folders: []string{b}}})
	if err != nil || strings.Count(notices, "Same text") != 1 || !strings.Contains(notices, "\na\nb\n") || !strings.Contains(notices, "Own text") || strings.Contains(notices, "package") {
		t.Error(notices, err)
	}
	if _, err := wordNotices([]component{{name: "c", folders: []string{t.TempDir()}}}); err == nil {
		t.Error("a module without a licence was taken")
	}
}
