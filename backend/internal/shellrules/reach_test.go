package shellrules

import (
	"slices"
	"strings"
	"testing"
)

var inWork = Place{Home: "/home/u", Folder: "/home/u/work"}

// plainDisk has one link, "alias", to the large file.
type plainDisk struct{}

func (plainDisk) Resolve(name string) (string, error) {
	return strings.Replace(name, "/work/alias", "/work/films/big.iso", 1), nil
}
func (plainDisk) IsTemp(path string) bool { return strings.HasPrefix(path+"/", "/tmp/") }

func TestOnlyCommandsThatCannotWriteSkipTheCheckpoint(t *testing.T) {
	for _, command := range []string{
		"echo hi", "ls -la | grep x | wc -l", "cat a 2>/dev/null || echo no >&2", "cd sub && git status && git log -3",
		`for f in *.txt; do stat "$f"; done`, "find . -name '*.go' -exec grep -l x {} +", "sed -n '1,20p' a", "sed 's/a/b/g' a",
		"awk '{print $1}' a | sort | uniq -c", "du -sh $(ls)", "timeout 5 cat a", "x=1; [[ $x = 1 ]] && echo y", "ls | xargs -n1 basename",
		"python3 --version", "ls -l | awk '$5 > 1000 {print $9}'", "unzip -l a.zip", "tar tzf a.tgz", "sed -e s/a/b/ -e s/c/d/ a",
	} {
		if reach := analyseBash(command, inWork); reach.Writes {
			t.Errorf("%s is taken to write: %+v", command, reach)
		}
	}
	for _, command := range []string{
		"echo a > f", "echo a >> f", "ls &> f", "cat <> f", "echo a >& f", "ls; rm f", "echo $(rm f)", "cat <(rm f)", "cat <<E\n$(rm f)\nE",
		"sort -o f a", "sort --output=f a", "uniq a b", "sed -i s/a/b/ f", "sed 's/a/b/w f' a", "sed -n 'w f' a", "sed -e p -e 'w f' a", "sed 1e\\ ls a",
		`awk '{print > "f"}' a`, `awk 'BEGIN{system("x")}'`, "find . -delete", "find . -exec rm {} +", "find . -fprint f", "ls | xargs rm",
		"./ls", "/opt/cat a", "$x", "eval $x", "sh script", "cat x | sh", "sh -c 'rm f'", "source f", ". f", "ls() { rm f; }; ls", "PATH=. ls", "env PATH=. ls",
		"git add .", "git diff --output=f", "git -c core.pager=x log", "sleep 9 &", "coproc cat", "setsid sleep 9", "command time -o f ls", "trap 'rm f' DEBUG", "rg --pre x y",
		"if true; then rm f; fi", "while read x; do touch $x; done < a", "echo 'unclosed", "alias ls=rm",
		"echo x >&3", "tar xf a", "tar tf a --to-command=x", "./x --version", "for f in $(rm f); do ls; done", "sed -ewf a",
	} {
		if !analyseBash(command, inWork).Writes {
			t.Errorf("%s is taken not to write", command)
		}
	}
	for _, place := range []Place{{Defined: []string{"ls"}}, {ChangedPath: true}} {
		if !analyseBash("ls", place).Writes {
			t.Errorf("ls is trusted in %+v", place)
		}
	}
}

func TestWhatACommandMayDoToALargeFile(t *testing.T) {
	const neither, overwrite, remove, both = 0, 1, 2, 3
	for command, want := range map[string]int{
		"mkdir -p a && mv films a/":                                    neither,
		"mv *.jpg Images/":                                             neither,
		`for f in films/*; do mv "$f" Videos/; done`:                   neither,
		`for f in *; do d=${f##*.}; mv -n "$f" "$d/"; done`:            neither,
		"find . -name '*.iso' -exec mv {} ~/Documents/ \\;":            neither,
		"echo x > notes.txt; cp a films/":                              neither,
		"rm *.tmp; rm -r other":                                        neither,
		"cp films/big.iso copy.iso; git add .":                         neither,
		`for f in *.jpg; do cp "$f" "$f.bak"; done`:                    neither,
		`find . -name '*.jpg' -exec cp {} {}.bak \;`:                   neither,
		"find . -name '*.tmp' -delete; find . -empty -delete; rmdir *": neither,
		`put() { mkdir -p "$2"; mv -n "$1" "$2"; }; put a b`:           neither,
		`for f in *.tmp films/*; do rm "$f"; done`:                     remove,
		`for f in films.x*; do rm -r "${f:0:5}"; done`:                 remove,
		`d=other; f() { rm -r $d; }; d=films; f`:                       remove,
		"find . -name '*.tmp' -o -size +1G -delete":                    remove,
		"gzip films/big.iso":                                           remove,
		"mv films/big.iso t; mv t w; cp n w":                           overwrite,
		`cp a "$x.iso"`:                                                overwrite,
		"rm -r films":                                                  remove,
		"rm films/*.ISO":                                               remove,
		"rm films/[a-c]ig.iso":                                         remove,
		"cd films && rm big.iso":                                       remove,
		"cd missing; rm -r films":                                      remove,
		"find . -size +1G -delete":                                     remove,
		"mv other/big.iso films":                                       remove,
		"mv small films/big.iso":                                       remove,
		"mv -t films other/big.iso":                                    remove,
		"mv films/big.iso /tmp/":                                       remove,
		"mv films old && rm -r old":                                    remove,
		"d=other; if test -e x; then d=films; fi; rm -r $d":            remove,
		"d=films; test -e x || d=other; rm -r $d":                      remove,
		"d=films; test -e x && d=other; rm -r $d":                      remove,
		"d=other; for i in 1 2; do rm -r $d; d=films; done":            remove,
		"d=other; read d; rm -r $d":                                    remove,
		"ls | xargs -I@ rm @":                                          remove,
		"git clean -fdx":                                               remove,
		"echo > films/big.iso":                                         overwrite,
		"echo >> alias":                                                overwrite,
		"cp small films/big.iso":                                       overwrite,
		"cp -r other/films .":                                          overwrite,
		"truncate -s 0 films/*":                                        overwrite,
		"mv films/big.iso x && echo > x":                               overwrite,
		"ln -s films y && echo > y/big.iso":                            overwrite,
		"python3 tidy.py":                                              both,
	} {
		overwrites, removes := analyseBash(command, inWork).Threats(plainDisk{})
		got := neither
		if overwrites("/home/u/work/films/big.iso") {
			got |= overwrite
		}
		if removes("/home/u/work/films/big.iso") {
			got |= remove
		}
		if got != want {
			t.Errorf("%s: %d, want %d", command, got, want)
		}
	}
}

func TestWhatACommandNeeds(t *testing.T) {
	for command, want := range map[string]string{
		"npm install": "npm install", "cd app && sudo npm --prefix x ci": "npm ci", "yarn": "yarn", "python3 -m pip install x": "pip install",
		".venv/bin/pip3 install x": "pip install", "uv pip install x": "uv install", "go mod tidy": "go tidy", "sh -c 'git pull'": "git pull",
		"curl -s https://example.com": "curl", "git clone https://example.com/r": "git clone",
		"npm test": "", "npm install --offline": "", "echo npm install": "", "curl http://localhost:3000": "", "git clone a b": "", "go test ./...": "",
	} {
		if got := analyseBash(command, inWork).Network; got != want {
			t.Errorf("%s needs the network for %q", command, got)
		}
	}
	for command, want := range map[string]bool{"git add . && git -C x commit -m a": true, "env git commit": true, "git log --grep commit": false, `echo "git commit"`: false} {
		if analyseBash(command, inWork).Commits != want {
			t.Errorf("%s commits: %v", command, !want)
		}
	}
	if in := analyseBash("cd ~/other && git -C sub revert HEAD", inWork).CommitsIn; in != "/home/u/other/sub" {
		t.Errorf("it commits in %q", in)
	}
	for command, want := range map[string]bool{"npm ci": true, "npm test": true, "npm run build": true, "make": true, "npm run dev": false, "go run .": false} {
		if analyseBash(command, inWork).Slow != want {
			t.Errorf("%s is slow: %v", command, !want)
		}
	}
	got := analyseBash("cd ~/Downloads && mkdir a && mv *.pdf ../Documents/ && cp /etc/hosts b", inWork).Targets()
	if want := []string{"/home/u/Documents/…", "/home/u/Downloads/a", "/home/u/Downloads/b/hosts", "/home/u/Downloads/…"}; !slices.Equal(got, want) {
		t.Errorf("targets = %q", got)
	}
}

func TestPowerShellReach(t *testing.T) {
	type seen struct{ writes, overwrites, removes bool }
	for command, want := range map[string]seen{
		"Get-ChildItem | Where-Object { $_.Length -gt 5 } | Sort-Object Name": {},
		"mkdir Images; Move-Item *.jpg Images":                                {writes: true},
		"Move-Item a b -Force":                                                {true, false, true},
		"Remove-Item x -Recurse":                                              {true, false, true},
		"echo a > f":                                                          {true, true, true},
		"(gi f).Delete()":                                                     {true, true, true},
		"& $program":                                                          {true, true, true},
		"Set-Content f x":                                                     {true, true, true},
	} {
		reach := analysePowerShell(command)
		overwrites, removes := reach.Threats(plainDisk{})
		if got := (seen{reach.Writes, overwrites("C:/w/big"), removes("C:/w/big")}); got != want {
			t.Errorf("%s: %+v", command, got)
		}
	}
	if reach := analysePowerShell("npm.cmd install; git commit -m x"); reach.Network != "npm install" || !reach.Commits {
		t.Errorf("reach = %+v", reach)
	}
}

func FuzzAnalyse(f *testing.F) {
	f.Add(`for f in *; do mv -t "$d" "$f" > x; done; find . -exec sed -i s/a/b/ {} + | xargs -I`)
	f.Fuzz(func(t *testing.T, command string) {
		for _, reach := range []Reach{analyseBash(command, inWork), analysePowerShell(command)} {
			overwrites, removes := reach.Threats(plainDisk{})
			if (overwrites("/home/u/work/a") || removes("/home/u/work/a") || len(reach.Targets()) > 0) && !reach.Writes {
				t.Errorf("%q harms files without writing", command)
			}
		}
	})
}

func TestWhichFilesACommandMayMake(t *testing.T) {
	for command, want := range map[string]bool{
		"mkdir -p Docs && mv *.pdf Docs/":           false,
		`for f in *; do mv -n "$f" "$(x)/"; done`:   true,
		`for f in *; do mv -n "$f" "$to/"; done`:    false,
		"rm -f *.pdf; echo a > log.txt; cp a b.txt": false,
		"cp -n old.pdf new.pdf":                     true,
		"cp /home/other/*.pdf .":                    true,
		"mv /tmp/out/* .":                           true,
		"sort a > b && mv b c && mv c new.pdf":      true,
		"echo > log; mv *.pdf old/; mv a new.pdf":   false,
		"cp -r ../old /work":                        true,
		"git checkout other":                        true,
		"ln -s new.pdf l; echo > l":                 true,
		"gunzip *.gz":                               true,
		"python3 make.py":                           true,
	} {
		if got := analyseBash(command, Place{Home: "/home/me", Folder: "/work"}).Makes(plainDisk{})("/work/new.pdf"); got != want {
			t.Errorf("%s: %t", command, got)
		}
	}
}
