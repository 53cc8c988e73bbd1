package desktop

import (
	"fmt"
	"io/fs"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"

	"osagent/backend/internal/tooltest"
)

func TestFilesThatCouldRunAreRefused(t *testing.T) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		for name := range strings.SplitSeq("a.desktop,a.sh,a.EXE,a.command,a.lnk,a.url,a.js,a.py,a.jar,a.hta,a.docm,a.webloc,a.pdf.bat,a.exe.,a.pdf rtf,.bashrc", ",") {
			if vetFile(system, "/x/"+name, 0o644, []byte("text")) == nil {
				t.Errorf("%s would open %s", system, name)
			}
		}
		for _, content := range []string{"#!/bin/sh", "\x7fELF", "# note\n[Desktop Entry]\nExec=x", "MZ\x90\x00\x03\x00\x00\x00", "book\x00\x00\x00\x00mark"} {
			if vetFile(system, "/x/a.pdf", 0o644, []byte(content)) == nil {
				t.Errorf("%s would open %q", system, content)
			}
		}
		if err := vetFile(system, "/x/Report.v2.CSV", 0o777, []byte("MZ,Mozambique")); err != nil { // every file on FAT is executable
			t.Error(err)
		}
	}
	for _, c := range []struct {
		system, path string
		mode         fs.FileMode
		allowed      bool
	}{{"linux", "/a.b/README", 0o644, true}, {"darwin", "/run", 0o755, false}, {"windows", `C:\a.txt\setup`, 0o666, false}, {"windows", `C:\a.exe:b.txt`, 0o666, false}} {
		if (vetFile(c.system, c.path, c.mode, []byte("text")) == nil) != c.allowed {
			t.Errorf("%+v", c)
		}
	}
	plain, bundle := fstest.MapFS{}, fstest.MapFS{"Contents/Info.plist": {}}
	if vetFolder("darwin", "/x/A.APP", plain) == nil || vetFolder("darwin", "/x/a", bundle) == nil || vetFolder("windows", `C:\a.{0}`, plain) == nil ||
		vetFolder("darwin", "/x/v1.2", plain) != nil || vetFolder("linux", "/x/a.app", bundle) != nil {
		t.Error("a folder was misjudged")
	}
}

func TestAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"HTTPS://Example.com/a b?q=\"x\" --flag": "https://example.com/a%20b?q=%22x%22%20--flag",
		"https://bücher.example:8443/?`a`$(b)":   "https://xn--bcher-kva.example:8443/?%60a%60$%28b)",
		"http://[2001:db8::1]/":                  "http://[2001:db8::1]/",
		"mailto:a@example.com?subject=Hi there":  "mailto:a@example.com?subject=Hi%20there",
		"mailto:a@example.com?Attach=/etc/hosts": "", "https://example.com@example.org": "", "https:///x": "", "https://a$b.example": "",
		"http://2130706433/": "", "https://example.com./a": "https://example.com/a",
		"javascript:alert(1)": "", "ms-msdt:/id": "", "smb://example.com/x": "",
	} {
		if chosen, err := addressTarget(address); chosen.operand != want || (err == nil) != (want != "") {
			t.Errorf("%s: %q, %v", address, chosen.operand, err)
		}
	}
	if path, _ := pathInURL("windows", "file:///C:/a%20b.txt"); path != "C:/a b.txt" || schemeOf(`C:\a`) != "" {
		t.Errorf("got %q", path)
	}
	if _, err := pathInURL("windows", "file://example.com/share/a.txt"); err == nil {
		t.Error("a share was accepted")
	}
}

func FuzzAddress(f *testing.F) {
	f.Add("https://bücher.example:8443/a b?\"#x")
	f.Add("mailto:a@example.com?body=x")
	f.Fuzz(func(t *testing.T, address string) {
		chosen, err := addressTarget(address)
		if err != nil {
			return
		}
		parsed, err := url.Parse(chosen.operand)
		if err != nil || strings.ContainsAny(chosen.operand, " \"\n\\`") || parsed.Scheme != "mailto" && parsed.Hostname() != chosen.hosts[0] {
			t.Errorf("%+v: %v", chosen, err)
		}
	})
}

func FuzzEntry(f *testing.F) {
	f.Add("[Desktop Entry]\nType=Application\nName=A\n[Desktop Action x]\nName=B")
	f.Fuzz(func(t *testing.T, text string) {
		if found, shown := parseEntry(text); shown && (found.name == "" || !strings.Contains(text, found.name)) {
			t.Errorf("got %+v", found)
		}
	})
}

func TestLinuxApps(t *testing.T) {
	w := tooltest.New(t)
	const entry = "[Desktop Entry]\nType=Application\n"
	w.Write("../system/applications/org.example.Files.desktop", entry+"Name=Files\nName[de]=Dateien\nGenericName=File Manager")
	w.Write("../system/applications/removed.desktop", entry+"Name=Removed")
	w.Write("../.local/share/applications/removed.desktop", entry+"Name=Removed\nHidden=true")
	w.Write("applications/planted.desktop", entry+"Name=Planted")
	environment := map[string]string{"HOME": w.Home, "XDG_DATA_DIRS": w.Workspace + ":" + w.Path("../system")}
	apps := desktopEntries(trustedFolders(w.FS(), entryFolders(func(name string) string { return environment[name] })))
	for _, name := range []string{"files", "Dateien", "file manager"} {
		if found, err := chooseApp(apps, name); found.name != "Files" || len(apps) != 1 {
			t.Errorf("%s among %v: %v", name, apps, err)
		}
	}
}

func TestMacApps(t *testing.T) {
	w := tooltest.New(t)
	w.Touch("Google Chrome.app/Contents/x", "Utilities/Terminal.app/x", "Microsoft Word.app/x", "Microsoft Excel.app/x")
	apps := appBundles([]string{w.Workspace})
	for name, want := range map[string]string{"chrome": "Google Chrome.app", "Terminal.app": "Utilities/Terminal.app"} {
		found, _ := chooseApp(apps, name)
		if argv := openHelpers("darwin", target{kind: application, operand: found.operand})[0].argv; argv[1] != "-a" || argv[2] != w.Path(want) {
			t.Errorf("%s: %q", name, argv)
		}
	}
	for name, want := range map[string]string{"microsoft": "several apps", "term": "there is no", "-": "there is no"} {
		if _, err := chooseApp(apps, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestWhichProcessesAreAsked(t *testing.T) {
	all := []running{
		{pid: 1, name: "init"}, {pid: 10, parent: 1, name: "konsole", mine: true}, {pid: 11, parent: 10, name: "bash", mine: true},
		{pid: 12, parent: 11, name: "agent", mine: true}, {pid: 13, parent: 1, name: "osagent-desktop", mine: true},
		{pid: 20, parent: 1, name: "chrome.exe", mine: true}, {pid: 21, parent: 20, name: "chrome.exe", mine: true}, {pid: 22, parent: 1, name: "chrome.exe"},
		{pid: 30, parent: 1, name: "firefox-esr", mine: true}, {pid: 40, parent: 1, name: "sshd"},
		{pid: 50, parent: 1, name: "Electron", bundle: bundleOf("/Applications/Visual Studio Code.app/Contents/MacOS/Electron"), mine: true},
		{pid: 60, parent: 1, name: "gnome-calculator", mine: true}, {pid: 61, parent: 1, name: "gnome-clocks", mine: true},
	}
	for in, want := range map[quitInput]string{
		{Name: "Google Chrome"}: "[20]", {Name: "Firefox"}: "[30]", {Name: "code"}: "[50]", {PID: 21}: "[21]", {Name: "calculator", PID: 60}: "[60]",
		{Name: "konsole"}: "depends on", {PID: 12}: "depends on", {PID: 13}: "depends on", {Name: "sshd"}: "another user", {PID: 22}: "another user",
		{Name: "gnome"}: "several", {Name: "fire"}: "nothing called", {PID: -1}: "no such", {Name: "firefox", PID: 20}: "no such", {Name: "*"}: "give",
	} {
		chosen, err := chooseProcesses(all, 12, in)
		var pids []int32
		for _, r := range chosen {
			pids = append(pids, r.pid)
		}
		if got := fmt.Sprint(pids, err); !strings.Contains(got, want) {
			t.Errorf("%+v: %s", in, got)
		}
	}
	if got := plainName("linux", "npm exec server --token=abc"); got != "npm exec server" {
		t.Errorf("got %q", got)
	}
}
