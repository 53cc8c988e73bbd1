package knowledge

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"osagent/backend/internal/database"
	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

func TestNothingIsCreatedUntilAFolderIsAdded(t *testing.T) {
	f := newFixture(t, nil)
	before := testenv.Photograph(t, f.home)
	f.KeepCurrent(func() (<-chan protocol.Change, func()) { return nil, func() {} })
	testenv.Must(t, errors.Join(f.Update(t.Context()), f.Embed(t.Context())))
	if _, err := f.Search(t.Context(), Question{Text: "x"}); !errors.Is(err, errNoFolders) || len(f.overview().Folders) > 0 {
		t.Error(err)
	}
	if difference := before.Difference(testenv.Photograph(t, f.home)); difference != "" || f.watch.Load() != nil {
		t.Error(difference)
	}
}

func TestWordsAreFoundInAnyLanguage(t *testing.T) {
	f := newFixture(t, map[string]string{
		"en.md": "# Heating\n\nThe boilers are serviced yearly.", "fr.txt": "Le re\u0301sume\u0301 du cœur", "de.txt": "Die Rechnung für die Hauptstraße",
		"zh.txt": "这份合同的租金是每月五千元。", "ja.txt": "東京でのミーティングは月曜です。", "ko.txt": "계약서는 서랍에 있습니다", "th.txt": "สัญญาเช่าบ้าน",
		"ru.txt": "ДОГОВОР аренды", "ar.txt": "عَقْد الإيجار", "hi.txt": "किराया समझौता", "Visa form.txt": "Signed.",
	}).add()
	for query, file := range map[string]string{
		"when is the boiler service?": "en.md", "heating": "en.md", "RÉSUMÉ": "fr.txt", "coeur": "fr.txt", "hauptstrasse": "de.txt", "Rechnungen": "de.txt",
		"租金": "zh.txt", "租金是多少": "zh.txt", "金租": "", "東京": "ja.txt", "ﾐｰﾃｨﾝｸﾞ": "ja.txt", "계약": "ko.txt", "เช่า": "th.txt",
		"договора": "ru.txt", "عقد": "ar.txt", "किराया": "hi.txt", "visa": "Visa form.txt",
		`"boiler`: "en.md", "NOT boiler*": "en.md", "body:boiler) -- \x00'": "en.md",
	} {
		f.finds(query, file)
	}
	if source := f.search("boiler").Passages[0].Source; source.Heading != "Heating" || source.Place != "line 1" {
		t.Errorf("%+v", source)
	}
	for _, query := range []string{`"*"`, strings.Repeat("a ", maxQuery)} {
		if _, err := f.Search(t.Context(), Question{Text: query}); err == nil {
			t.Errorf("%.10s was searched for", query)
		}
	}
}

func TestASearchTakesInWhatChangedWhileNobodyWatched(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "apple", "b.txt": "banana", "old/c.txt": "cherry"}).add()
	f.write("a.txt", "apricot")
	testenv.Must(t, errors.Join(os.Remove(f.path("b.txt")), os.Rename(f.path("old"), f.path("new"))))
	f.Base = f.process()
	f.finds("apple banana", "")
	f.finds("apricot", "a.txt")
	if found := f.search("cherry").Passages; len(found) != 1 || found[0].Source.Path != f.path("new/c.txt") {
		t.Errorf("%+v", found)
	}
}

func TestAWatchFollowsNewFoldersAndTheSettings(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "apple"})
	news := make(chan protocol.Change)
	f.KeepCurrent(func() (<-chan protocol.Change, func()) { return news, func() {} })
	testenv.Write(t, f.dir.Config(), `{"knowledge": {"folders": ["~/docs"]}}`)
	news <- protocol.Change{Topic: protocol.SettingsChanged}
	for _, word := range []string{"apple", "banana", "cherry"} {
		if word != "apple" {
			f.write("new/deep/b.txt", word)
		}
		testenv.Eventually(t, word+" is indexed", func() bool { return f.indexed(word) == 1 })
	}
	testenv.Must(t, os.RemoveAll(f.path("new")))
	testenv.Eventually(t, "it is forgotten", func() bool { return f.indexed("cherry") == 0 })
}

func TestSecretsLinksAndBulkAreNeverIndexed(t *testing.T) {
	f := newFixture(t, map[string]string{
		".env.txt": "word", ".git/a.txt": "word", "node_modules/a.txt": "word", "~$a.txt": "word", "keys/a.txt": "word", "cloud.txt": "word",
		"site/package.json": "{}", "site/vendor/a.txt": "word", "env/pyvenv.cfg": "", "env/a.txt": "word", "vendor/contract.txt": "word", "../outside/a.txt": "word",
		"Chrome Passwords.csv": "word", "github-recovery-codes.txt": "word",
		"export.csv": "url,login_password\nword,x", "export.txt": "Konto;Passwort\nword;x", "wifi.md": "Hello\n\n| Net | Password |\n| --- | --- |\n| word | x |\n\nGoodbye",
	})
	t.Setenv("GNUPGHOME", f.path("keys"))
	f.offloaded.Store("cloud.txt")
	testenv.Must(t, errors.Join(os.Symlink(f.path("../outside"), f.path("link")), os.Symlink(f.path("../outside/a.txt"), f.path("link.txt"))))
	f.add().finds("word", "contract.txt")
	f.finds("goodbye", "wifi.md")
	if _, err := f.document(t.Context(), f.path("link/a.txt")); !errors.Is(err, errSwapped) {
		t.Error(err)
	}
	for _, folder := range []string{f.path("keys"), string(f.dir), "~", f.path("cloud.txt"), f.path("none"), "docs"} {
		if _, err := f.Add(folder); err == nil {
			t.Errorf("%s was added", folder)
		}
	}
	testenv.Write(t, f.dir.Config(), fmt.Sprintf(`{"knowledge": {"folders": [%q]}}`, f.path("keys")))
	f.finds("word", "")
	f.notes("word", "never indexed")
}

func TestNamesOfSecretsAreToldFromThoseOfDocuments(t *testing.T) {
	for names, want := range map[string]bool{
		"password.txt,secrets.txt,api-keys.txt,credentials.md,Passwörter.txt,KeePass.csv,1PasswordExport-ABC.csv,MyPasswords.xlsx,secrets (2).txt,密码.txt,пароли.txt,パスワード.txt,비밀번호.txt,backup codes.pdf": true,
		"Password policy.docx,Secrets of the Nile.txt,secretary.md,passport.txt,keynote.md,Eisenhauer.txt,Passwords at work.pdf,2024.csv":                                                                false,
	} {
		for name := range strings.SplitSeq(names, ",") {
			if namesCredentials(name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}

func TestAFileThatCannotBeReadIsListedAndTriedAgain(t *testing.T) {
	f := newFixture(t, map[string]string{"good.txt": "apple", "binary.doc": "\x7fELF\x00\x01\x02\x00\x00\x00\xff", "cloud.txt": "banana"})
	f.offloaded.Store("cloud.txt")
	list, err := f.add().Files(Selection{Troubled: true, Limit: 9})
	if err != nil || list.Total != 2 || list.Files[0].Problem == "" || !strings.Contains(list.Files[1].Problem, "in the cloud") {
		t.Fatalf("%+v, %v", list, err)
	}
	f.offloaded.Store("")
	f.finds("banana", "cloud.txt")
	if folder := f.overview().Folders[0]; folder.Files != 3 || folder.Unreadable != 1 || folder.Waiting != 0 {
		t.Errorf("%+v", folder)
	}
}

func TestAnUnpluggedFolderKeepsItsIndexAndAnEmptiedOneDoesNot(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "apple"}).add()
	testenv.Must(t, os.Rename(f.docs, f.docs+" away"))
	testenv.Must(t, f.Rebuild())
	f.finds("apple", "a.txt")
	f.notes("apple", "unplugged")

	testenv.Must(t, os.Mkdir(f.docs, 0o755))
	_, err := f.db.Exec("UPDATE folders SET mount = 1")
	testenv.Must(t, err)
	f.finds("apple", "a.txt")
	_, err = f.db.Exec("UPDATE folders SET mount = 0")
	testenv.Must(t, err)
	f.finds("apple", "")
}

func TestRemovingAFolderLeavesNoneOfItsText(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "zanzibar", "inner/b.txt": "banana"}).add()
	_, err := f.Add("~/docs/inner")
	testenv.Must(t, err)
	f.finds("banana", "b.txt")
	testenv.Must(t, f.Remove("~/docs/"))
	f.finds("zanzibar banana", "b.txt")
	stored, _ := filepath.Glob(f.indexPath() + "*")
	if slices.ContainsFunc(stored, func(path string) bool { return strings.Contains(testenv.Read(t, path), "zanzibar") }) || f.Remove(f.docs) == nil {
		t.Error("it is still there")
	}
}

func TestARebuildNeverTakesSearchAway(t *testing.T) {
	const files = 2*batchFiles + 50
	f := newFixture(t, nil)
	for i := range files {
		f.write(fmt.Sprint(i, ".txt"), "apple")
	}
	f.add()
	crashing := f.process()
	lock, err := f.elect(t.Context(), "index")
	testenv.Must(t, errors.Join(err, crashing.Rebuild(), crashing.Close(), lock.Close()))
	if waiting := f.overview().Folders[0].Waiting; waiting != files {
		t.Fatalf("%d wait", waiting)
	}
	var others sync.WaitGroup
	for range 2 {
		other := f.process()
		others.Go(func() { _ = other.Update(t.Context()) })
	}
	for waiting := files; waiting > 0; waiting = f.overview().Folders[0].Waiting {
		if count := f.indexed("apple"); count != files {
			t.Fatalf("%d passages while %d files wait", count, waiting)
		}
	}
	others.Wait()
}

func TestADamagedIndexIsSetAsideAndMadeAnew(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "apple"}).add()
	testenv.Must(t, f.Close())
	testenv.Write(t, f.indexPath(), strings.Repeat("rubbish ", 1000))
	f.Base = f.process()
	if f.finds("apple", "a.txt"); len(database.SetAside(f.indexPath())) != 1 {
		t.Error("the damaged index was not kept")
	}
}

func TestWhatMayNotBeReadDoesNotCrowdOutTheRest(t *testing.T) {
	f := newFixture(t, map[string]string{"own/mine.txt": "an apple among many other words"})
	for i := range 20 {
		f.write(fmt.Sprint(i, ".txt"), "apple")
	}
	found, err := f.add().Search(t.Context(), Question{Text: "apple", Limit: 2, May: func(path string) bool { return filepath.Base(filepath.Dir(path)) == "own" }})
	if err != nil || names(found) != "mine.txt" {
		t.Error(found, err)
	}
}

func TestAPDFOpensAtItsPageInAnAppThatTakesOne(t *testing.T) {
	for entry, want := range map[string]string{
		"org.gnome.Evince.desktop\n":    "evince --page-index=3 /a #1.pdf",
		"okularApplication_pdf.desktop": "okular --page 3 /a #1.pdf",
		"firefox_firefox.desktop":       "firefox file:///a%20%231.pdf#page=3",
		"gimp.desktop":                  "",
	} {
		if got := strings.Join(atPage(entry, "/a #1.pdf", 3), " "); got != want {
			t.Errorf("%s gave %s", entry, got)
		}
	}
}
