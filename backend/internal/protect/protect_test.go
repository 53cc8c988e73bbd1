package protect

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

func TestPaths(t *testing.T) {
	for _, c := range []struct {
		system              system
		home                string
		protected, ordinary string
	}{
		{"linux", "/home/me", `/a/.git/config /a/.git/config.worktree /a/.git/commondir /a/.git/hooks/pre-commit /a/.git/hooks/lib/x.sh
			/a/.git/modules/m/config /a/.git/modules/x/y/modules/z/hooks/post-checkout /a/.git/worktrees/w/commondir /a/.git/x/.git/config
			~/.gitconfig ~/.config/git ~/.config/git/config ~/.bashrc ~/.config/fish/conf.d/a.fish ~/.config/autostart/a.desktop
			~/.config/systemd/user/a.service ~/.config/environment.d/a.conf ~/.local/bin/ls ~/.local/lib/osagent/osagent ~/.local/share/applications/a.desktop
			~/.config/powershell/profile.ps1 ~/data/.tools/a.lua`,
			`/a/.git /a/.git/hooks /a/.git/hooks/update.sample /a/.git/HEAD /a/.git/config.lock /a/.git/refs/heads/config /a/.GIT/config
			/a/.git/modules/config /a/.git/modules/m/refs/heads/hooks/x /a/.git/modules/src/hooks/HEAD /a/.git/modules/src/hooks/index
			/a/config /a/hooks/x /a/.bashrc ~ ~/.config ~/.bashrc.bak ~/.local/binary ~/data/skills/a /home/meow/.bashrc`},
		{"darwin", "/Users/Me", `/a/.GIT/Config /a/.git/hookſ/x /users/me/.ZSHRC ~/library/launchagents/a.plist`, `~/Library/Caches/a`},
		{"windows", `C:\Users\Me`, `D:\a\.Git\HOOKS\x D:\a\.git.\config::$DATA c:\users\me\.gitconfig ~\OneDrive\Documents\WindowsPowerShell\profile.ps1
			~\AppData\Roaming\Microsoft\Windows\Start_Menu\Programs\Startup\a.lnk ~\AppData\Local\Programs\OSagent\osagent.exe ~\data\.TOOLS\a`, `~\Documents\a.ps1 D:\a\.git\index`},
	} {
		for paths, want := range map[string]bool{c.protected: true, c.ordinary: false} {
			for path := range strings.FieldsSeq(paths) {
				path = strings.NewReplacer("~", c.home, "_", " ").Replace(path)
				if c.system.protects(path, c.home, c.home+"/data") != want {
					t.Errorf("%s on %s: protected should be %v", path, c.system, want)
				}
			}
		}
	}
	for _, place := range Places("/home/me", "/data") {
		if !Path(place, "/home/me", "/data") {
			t.Errorf("%s is listed but not protected", place)
		}
	}
}

func TestWhatGitItselfWritesIsInert(t *testing.T) {
	testenv.Program(t, "git")
	home := testenv.Folder(t)
	cmd := exec.Command("sh", "-ec", `git config --global user.name 'A "B" #1'; git config --global user.email a@example.com
		git init a; git -C a commit --allow-empty -m one; git clone a b; cd b
		git remote add up git@example.com:a/b.git; git remote add web https://example.com/b; git checkout -b x/y --track origin/HEAD`)
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=" + filepath.Dir(testenv.Program(t, "git"))}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, name := range []string{".gitconfig", "a/.git/config", "b/.git/config"} {
		path := filepath.Join(home, name)
		if data := []byte(testenv.Read(t, path)); !InertGitConfig(data) || !Harmless(path, nil, data) {
			t.Errorf("not inert:\n%s", data)
		}
	}
}

var activeConfigs = []string{
	"[core]\n\tfsmonitor = x\n", "[core] hooksPath=x", "[user]name=a\n[CORE]PAGER=x", "[alias]\nst = !x", "[core]\nworktree=/",
	"[include]\npath=x", "[includeIf \"gitdir:/\"]\npath=x", "[filter \"a\"]\nclean=x", "[remote \"a\"]\nuploadpack=x",
	"[remote \"a\"]\nurl=ext::x", "[remote \"a\"]\nurl=ext:\\\n:x", "[remote \"a\"]\nurl=e\"xt:\":x", "[remote.a]\nurl=helper://x",
	"[remote \"a\"]\nurl=ssh://-oProxyCommand=x", "[branch \"a\"]\nremote=ext::x", "[remote \"a\"]\nurl=helper://x",
	"[user]\nname=a # \\\n[core]\npager=x", "[user]\nname=a\\\\\n[core]\npager=x", "[core]\nbare=\\\n[user]\nname=x\npager=x",
	"[user]\r[core]\rpager=x", "[user]\nname=\"open", "name=a",
}

func TestSettingsThatCanRunSomethingAreNotInert(t *testing.T) {
	for _, config := range activeConfigs {
		if InertGitConfig([]byte(config)) || Harmless("/a/.git/config", nil, []byte(config)) {
			t.Errorf("%q passed", config)
		}
	}
}

func TestHarmlessJudgesOnlyWhatWasGained(t *testing.T) {
	const old = "[core]\npager = a\npager = b\n"
	for _, c := range []struct {
		path, after string
		want        bool
	}{
		{"/a/.git/config", old + "[user]\nname = me\n", true},
		{"/a/.git/config", "", true},
		{"/h/.config/git/config", old + "bare = false", true},
		{"/a/.git/config", old + "editor = x\n", false},
		{"/a/.git/config", "[core]\npager = b\npager = a\n", false},
		{"/a/.git/hooks/config", old, false},
		{"/a/.git/commondir", old, false},
		{"/h/.bashrc", old, false},
	} {
		if Harmless(c.path, []byte(old), []byte(c.after)) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

// Whatever we understand, git reads the same way, unless it refuses the file.
func FuzzGitConfig(f *testing.F) {
	git := testenv.Program(f, "git")
	for _, config := range activeConfigs {
		f.Add(config)
	}
	f.Add("\uFEFF; a\r\n[a \"B c\"] d = \" e;\" f\\t\\\n g # h\n[i]j\nk=")
	f.Fuzz(func(t *testing.T, config string) {
		settings, understood := parseGitConfig([]byte(config))
		if !understood {
			return
		}
		cmd := exec.Command(git, "config", "--file", "-", "--no-includes", "--list", "--null")
		cmd.Stdin, cmd.Env, cmd.Dir = strings.NewReader(config), []string{}, "/"
		listing, err := cmd.Output()
		if err != nil {
			return
		}
		var ours, theirs string
		for _, s := range settings {
			if s.subsection != "" {
				s.section += "." + s.subsection
			}
			ours += s.section + "." + s.name + "\n" + s.value + "\x00"
		}
		for entry := range strings.SplitAfterSeq(string(listing), "\x00") {
			if entry != "" && !strings.Contains(entry, "\n") {
				entry = strings.TrimSuffix(entry, "\x00") + "\ntrue\x00"
			}
			theirs += entry
		}
		// Older versions of git turn a tab between words into a space.
		if strings.ReplaceAll(ours, "\t", " ") != strings.ReplaceAll(theirs, "\t", " ") {
			t.Errorf("we read %q, git reads %q", ours, theirs)
		}
	})
}
