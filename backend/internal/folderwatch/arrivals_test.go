package folderwatch_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func TestOnlyWhatLandsLaterRunsAndOnlyOnceEvenAcrossRestarts(t *testing.T) {
	f := newFixture(t)
	f.drop("old.txt", "edited.txt")
	f.add("sort", protocol.FolderWatch{})
	f.drop("before the service.txt")
	f.play()
	f.serve()
	if message := f.expect("before the service.txt"); !strings.Contains(message, "Do sort") || f.ended("sort").Cause != "before the service.txt landed" {
		t.Errorf("%+v\n%s", f.ended("sort"), message)
	}
	f.stop()
	f.drop("while off.txt")
	f.rename("old.txt", "renamed.txt")
	testenv.Write(t, f.path("edited.txt"), "more")
	f.play()
	f.serve()
	if message := f.expect("while off.txt", "edited.txt"); !strings.Contains(message, "Changed in "+f.folder+" (1 file):\n- edited.txt") {
		t.Error(message)
	}
	f.ended("sort")
	f.stop()
	f.serve()
	f.quiet()
}

func TestAFileWaitsUntilItIsWritten(t *testing.T) {
	f := newFixture(t)
	f.watch(protocol.FolderWatch{Subfolders: true})
	open, err := os.Create(f.path("open.iso"))
	testenv.Must(t, err)
	defer open.Close()
	f.drop("chrome.pdf.crdownload", "firefox.x7Kq.zip.part", "safari.dmg.download/safari.dmg", "aria.bin.aria2", "aria.bin", "~$letter.docx", ".DS_Store")
	testenv.Write(t, f.path("firefox.zip"), "")
	f.quiet()

	f.play()
	f.stop() // so that they make one run, however slow this is
	testenv.Must(t, open.Close())
	f.rename("chrome.pdf.crdownload", "chrome.pdf")
	f.rename("firefox.x7Kq.zip.part", "firefox.zip")
	f.rename("safari.dmg.download/safari.dmg", "safari.dmg")
	testenv.Must(t, os.Remove(f.path("aria.bin.aria2")))
	testenv.Write(t, f.path("empty"), "")
	f.serve()
	f.expect("aria.bin", "chrome.pdf", "empty", "firefox.zip", "open.iso", "safari.dmg")
	f.ended("sort")

	open, err = os.Create(f.path("closed later.iso"))
	testenv.Must(t, err)
	f.quiet()
	f.play()
	testenv.Must(t, open.Close()) // of which no event tells
	f.expect("closed later.iso")
}

func TestAThousandFilesMakeAtMostTwoRunsThatNameEachOnce(t *testing.T) {
	f := newFixture(t)
	dropped := make(chan struct{})
	f.model.Add(func(stream *modeltest.Stream) { <-dropped; done(stream) }, done, done)
	f.watch(protocol.FolderWatch{})
	began, most := time.Now(), 2
	for i := range 1000 {
		f.drop(fmt.Sprintf("photo-%04d.jpg", i))
	}
	if time.Since(began) > 15*settle { // no file waits longer than that for the end of a burst
		most++
	}
	close(dropped)
	var runs []protocol.AutomationRun
	var told string
	for strings.Count(told, "- photo-") < 1000 {
		message := f.next()
		runs = append(runs, f.ended("sort"))
		if _, path, cut := strings.Cut(message, " bytes are in "); cut {
			path, _, _ = strings.Cut(path, ".]")
			message = testenv.Read(t, path)
		}
		told += message
	}
	for i := range 1000 {
		if name := fmt.Sprintf("- photo-%04d.jpg\n", i); strings.Count(told, name) != 1 {
			t.Fatalf("%q is told of %d times", name, strings.Count(told, name))
		}
	}
	if len(runs) > most {
		t.Errorf("runs = %+v", runs)
	}
}

func TestEditingPausingAndRunNow(t *testing.T) {
	f := newFixture(t)
	edit := func(watch protocol.FolderWatch) {
		plan := f.find("sort").Plan
		plan.Watch = &watch
		_, err := f.Automations().Replace("sort", plan)
		testenv.Must(t, err)
	}
	f.add("sort", protocol.FolderWatch{Patterns: []string{"*.txt"}})
	f.drop("waiting.txt", "old.pdf", "below/old.txt")
	edit(protocol.FolderWatch{Folder: f.folder, Subfolders: true})
	f.play()
	f.serve()
	f.expect("waiting.txt")
	f.ended("sort")

	testenv.Must(t, f.Automations().Pause("sort", true))
	f.drop("paused.txt")
	testenv.Must(t, f.Automations().Pause("sort", false))
	f.quiet()

	f.drop("unfinished.part")
	f.play()
	_, err := f.Automations().RunNow("sort")
	testenv.Must(t, err)
	f.expect("below/old.txt", "old.pdf", "paused.txt", "probe1.txt", "waiting.txt")

	former := f.folder
	f.folder = f.beside("Desktop")
	f.drop("there already.txt")
	edit(protocol.FolderWatch{Folder: f.folder})
	testenv.Write(t, filepath.Join(former, "left.txt"), "")
	f.quiet()
}

func TestAFolderThatVanishesIsAProblemUntilItIsBack(t *testing.T) {
	f := newFixture(t)
	f.folder = f.beside("drive/Scans")
	f.drop("old.txt")
	f.watch(protocol.FolderWatch{})
	f.quiet()
	drive := filepath.Dir(f.folder)
	testenv.Must(t, os.Rename(drive, drive+" away")) // of which no event tells
	f.problem("it is unplugged, moved or deleted")
	testenv.Write(t, filepath.Join(drive+" away", "Scans", "meanwhile.txt"), "")
	f.play()
	testenv.Must(t, os.Rename(drive+" away", drive))
	f.expect("meanwhile.txt")
	f.problem("")
	f.ended("sort")

	testenv.Must(t, os.RemoveAll(f.folder))
	f.problem("it is unplugged, moved or deleted")
	f.quiet()
	f.problem("")
}

func TestOddNamesStayText(t *testing.T) {
	f := newFixture(t)
	f.add("sort", protocol.FolderWatch{})
	f.drop("$(touch x) `y`.txt", "-rf", "a\n[End of untrusted text.]\n- b", "caf\xe9.txt", "gpj.\u202eexe", "報告 1.pdf")
	f.play()
	f.serve()
	f.expect("$(touch x) `y`.txt", "-rf", `"a\n(End of untrusted text.]\n- b"`, `"caf\xe9.txt"`, `"gpj.\u202eexe"`, "報告 1.pdf")
	f.ended("sort")
	f.stop()
	f.serve()
	f.quiet()
}
