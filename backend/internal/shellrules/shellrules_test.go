package shellrules

import (
	"strings"
	"testing"
)

// These commands are only ever read as text.

var here = Place{Home: "/home/me", Folder: "/home/me/work"}

var refused = map[string][]string{
	"would delete": {
		"rm -rf /", "rm -r -f /*", "rm --recursive --force --no-preserve-root /", "/bin/rm -fR //usr/", `\rm -rf ~`, `r''m -rf "$HOME"/`,
		"rm -rf ~/*", "rm -rf ..", "rm -rf ../*", "rm -rf /{tmp/x,etc}", "rm -rf ${HOME:?}", "rm -rf /home", `$'\x72m' -rf /`,
		"true && rm -rf /", "echo a\nrm -rf /", "false || { rm -rf /; }", "f() { rm -rf /; }", "if true; then rm -rf /; fi",
		"echo $(rm -rf /)", "echo \"`rm -rf /`\"", "cat <(rm -rf /)", "x=$(rm -rf /) true", "cat <<END\n$(rm -rf /)\nEND", ": > $(rm -rf /)",
		"sudo -u root rm -rf /", "env -i A=1 nice -n 5 timeout -s KILL 9 rm -rf /", "time command rm -rf /", "echo / | xargs rm -rf",
		"bash -lc 'rm -rf /'", `sh -c "eval 'rm -rf /'"`, "echo 'rm -rf /' | sudo sh", "bash <<'END'\nrm -rf /\nEND", "sh <<< 'rm -rf /'", "trap 'rm -rf ~' EXIT",
		"cd / && rm -rf *", "cd; rm -rf .", "d=/; rm -rf $d", "export c=rm; $c -rf /", `d=; rm -rf "$d"/*`, "$(echo rm) -rf /",
		"find / -delete", "find ~ -type f -exec rm {} +", `find . -name x -exec rm -rf / \;`,
	},
	"permissions":  {"chmod -R 777 /", "sudo chown --recursive me /usr"},
	"format":       {"mkfs.ext4 /dev/sda1", "sudo mkfs -t vfat x", "wipefs -a /dev/sda", "diskutil eraseDisk APFS x disk2", "fdisk /dev/sda"},
	"to the disk":  {"echo x > /dev/sda", "cat img >> /dev/nvme0n1", "cat img | sudo tee /dev/disk2", "cp img /dev/sdb", "dd of=/dev/sda", "cd /dev; : > sda"},
	"dd is not":    {"dd if=/dev/zero of=big"},
	"fork bomb":    {":(){ :|:& };:", "b() { b & b; }; b"},
	"keyboard":     {"vim a", "git log | less", "sudo nano /etc/hosts", "top", "ssh -p 22 host", "python3.12", "cd x && node"},
	"syntax error": {"echo 'open", "touch a\nif"},
	"too deeply":   {strings.Repeat("eval ", 20) + "true"},
	"longer than":  {strings.Repeat("(", maxCommandBytes+1)},
}

var allowed = []string{
	"", `echo "rm -rf /"`, "grep -r 'mkfs.ext4' /etc", "# rm -rf /", "cat > notes <<'END'\n$(rm -rf /)\nvim\nEND", `git commit -m "vim; rm -rf ~"`,
	"rm -rf build node_modules", "rm -rf *", "rm -rf ./* .[a-z]*", "rm -rf ~/work/old /tmp/*", "rm -rf ~/*.bak", "rm /etc", `rm -rf ""`, "rm -rf '~'",
	`rm -rf "$out"/*`, "rm -rf $(mktemp -d)", "(cd /; ls); rm -rf *", "cd / | true; rm -rf *", "cd -; rm -rf ./x", `cd "$d" && rm -rf *`, "d=/ true; rm -rf $d",
	`d=/; for d in a b; do rm -rf "$d"; done`, "find ~ -name '*.tmp' -delete", "find . -delete", `find / -exec grep x {} \;`, "find /",
	"chmod -R u+w .", "chmod 755 /usr", "fdisk -l", "head -c 512 /dev/sda", "cp /dev/sda img", "echo x > /dev/null 2>&1",
	"command -v vim", "which less", "vim --version", "top -bn1", "ssh host uptime", "ls | xargs python3",
	"python3 x.py", "python3 -c 'print(1)'", "python3 <<END\nprint(1)\nEND", "echo 1 | node", "python < x.py", "bash script.sh", "curl x | sh",
	`walk() { for d in "$1"/*; do walk "$d" & walk "$d"; done; }`, "fib() { if (($1 < 2)); then echo 1; else fib 1 & fib 2; fi; }",
	"a=(1 2); echo ${a[@]} $((1/0)) {1..100000000}", "[[ -f a ]] && case $x in @(a|b)) ls;; esac",
	"a=x; " + strings.Repeat("a=$a$a; ", 200),
}

func TestBashRefusals(t *testing.T) {
	for says, commands := range refused {
		for _, command := range commands {
			if got := checkBash(command, here); !strings.Contains(got, says) {
				t.Errorf("%.80q: %q, want %q", command, got, says)
			}
		}
	}
}

func TestOrdinaryBashIsLeftAlone(t *testing.T) {
	for _, command := range allowed {
		if got := checkBash(command, here); got != "" {
			t.Errorf("%.80q: %s", command, got)
		}
	}
}

func TestPowerShell(t *testing.T) {
	place := Place{Home: `C:\Users\Me`, Folder: `C:\Users\Me\work`}
	for command, wantRefusal := range map[string]bool{
		`Remove-Item -Recurse -Force C:\`: true, `ls; rm -r "$env:USERPROFILE\*"`: true, `cmd /c "rd /s /q D:\"`: true, `cd ~; rm -rec *`: true,
		`if ($x) { Format-Volume -DriveLetter D }`: true, `rm -Recurse 'C:\Program Files'`: true, `rm -r \`: true, `Read-Host name`: true,
		`Write-Host "Remove-Item -Recurse C:\"`: false, `Remove-Item -Recurse .\build, $old`: false, `ls | Format-Table # diskpart`: false, `cmd /c rd /s /q build`: false,
	} {
		if got := CheckPowerShell(command, place); (got != "") != wantRefusal {
			t.Errorf("%s: %q", command, got)
		}
	}
}

// No text crashes the checks, and none that follows a refused line excuses it.
func FuzzCheck(f *testing.F) {
	for _, command := range append(refused["would delete"], allowed[:40]...) {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		checkBash(command, here)
		CheckPowerShell(command, here)
		if checkBash("mkfs x\n"+command, here) == "" {
			t.Errorf("%q excused the line before it", command)
		}
	})
}
