package autostart

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"osagent/internal/datadir"
	"osagent/internal/testenv"
)

const awkward = `my "data" $HOME 100%f \n é & <b> 'x' ` + "`id`"

func TestADesktopLaunchesTheEntryAsWritten(t *testing.T) {
	for _, e := range []entry{{}, {data: "/" + awkward + "\nmore"}} {
		folder := t.TempDir()
		program, file, heard := filepath.Join(folder, awkward), filepath.Join(folder, "entry.desktop"), filepath.Join(folder, "heard")
		testenv.Must(t, os.WriteFile(program, []byte("#!/bin/sh\nprintf '%s|%s' \"$OSAGENT_HOME\" \"$*\" >part && mv part heard\n"), 0o755))
		text, _ := e.desktopEntry(program)
		testenv.Write(t, file, text)
		launch := exec.Command(testenv.Program(t, "gio"), "launch", file)
		launch.Dir, launch.Env = folder, []string{"HOME=" + folder, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}
		if output, err := launch.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s\n%s", err, output, text)
		}
		testenv.Eventually(t, "the program runs", func() bool { return testenv.Exists(heard) })
		if got := testenv.Read(t, heard); got != e.data+"|serve" {
			t.Errorf("it heard %q from\n%s", got, text)
		}
	}
}

func TestLaunchAgent(t *testing.T) {
	var list struct {
		Arguments []string `xml:"dict>array>string"`
	}
	testenv.Must(t, xml.Unmarshal([]byte(entry{data: awkward}.launchAgent("/Apps/O & S")), &list))
	if !slices.Equal(list.Arguments, []string{"/usr/bin/env", "OSAGENT_HOME=" + awkward, "/Apps/O & S", "serve"}) {
		t.Errorf("%q", list.Arguments)
	}
}

func TestRunCommand(t *testing.T) {
	for data, want := range map[string]string{"": ``, `D:\My data`: ` "D:\My data"`, `D:\`: ` "D:\\"`} {
		if got := (entry{data}).runCommand(`C:\Program Files\o.exe`); got != `"C:\Program Files\o.exe" --background`+want {
			t.Error(got)
		}
	}
}

func TestEachDataFolderChangesOnlyItsOwnEntry(t *testing.T) {
	usual, other := testenv.DataDir(t), testenv.DataDir(t)
	home := filepath.Dir(string(usual))
	testenv.SetHome(t, home)
	t.Setenv("XDG_CONFIG_HOME", "")
	set := func(dir datadir.Dir, on bool, want int) {
		t.Helper()
		testenv.Must(t, Set(dir, on))
		if entries, _ := os.ReadDir(filepath.Join(home, ".config", "autostart")); len(entries) != want {
			t.Fatalf("entries: %v", entries)
		}
	}
	set(usual, false, 0)
	set(usual, true, 1)
	set(other, true, 2)
	set(other, false, 1)
	file := filepath.Join(home, ".config", "autostart", "osagent.desktop")
	edited := testenv.Read(t, file) + "X-GNOME-Autostart-Delay=20\n"
	testenv.Write(t, file, edited)
	if set(usual, true, 1); testenv.Read(t, file) != edited {
		t.Error("the desktop's own line was lost")
	}
	set(usual, false, 0)
}
