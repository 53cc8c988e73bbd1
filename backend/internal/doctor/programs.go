package doctor

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// program is one that only some tasks need.
type program struct {
	name, use, install string
	// candidates are names on PATH, or full paths.
	candidates []string
	// versionFlag is "" for a program that would open a window in place of printing its version.
	versionFlag string
	// stub is a stand-in that offers to install the program when it is run, unless one of behindStub exists.
	stub       string
	behindStub []string
}

// programs returns what to look for on a system, and how to get it there.
func programs(system string, getenv func(string) string) []program {
	node := program{name: "Node.js", use: "It runs JavaScript tools.", candidates: []string{"node", "nodejs"}, versionFlag: "--version"}
	python := program{name: "Python", use: "The model uses it for data and documents.", candidates: []string{"python3", "python"}, versionFlag: "--version"}
	git := program{name: "Git", use: "It is needed for work in repositories.", candidates: []string{"git"}, versionFlag: "--version"}
	browser := program{name: "Chrome, Chromium or Edge", use: "It is needed for tasks that drive a browser.", versionFlag: "--version"}
	switch system {
	case "darwin":
		node.install = "Get it from nodejs.org, or run `brew install node`."
		python.install = "Get it from python.org, or run `brew install python`."
		git.install = "Run `xcode-select --install` in Terminal."
		browser.install = "Get Chrome from google.com/chrome."
		tools := []string{"/Library/Developer/CommandLineTools/usr/bin", "/Applications/Xcode.app"}
		python.stub, python.behindStub, git.stub, git.behindStub = "/usr/bin/python3", tools, "/usr/bin/git", tools
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			inside := "/Applications/" + app + ".app/Contents/MacOS/" + app
			browser.candidates = append(browser.candidates, inside, getenv("HOME")+inside)
		}
	case "windows":
		node.install = "Get it from nodejs.org, or run `winget install OpenJS.NodeJS.LTS`."
		python.install, python.candidates = "Get it from python.org, or from the Microsoft Store.", []string{"python", "py", "python3"}
		git.install = "Get it from git-scm.com, or run `winget install Git.Git`."
		browser.install, browser.versionFlag = "Get Chrome from google.com/chrome, or Edge from microsoft.com/edge.", ""
		for _, app := range []string{`\Google\Chrome\Application\chrome.exe`, `\Chromium\Application\chrome.exe`, `\Microsoft\Edge\Application\msedge.exe`} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if folder := getenv(variable); folder != "" {
					browser.candidates = append(browser.candidates, folder+app)
				}
			}
		}
	default:
		node.install, python.install, git.install, browser.install = linuxPackage("nodejs"), linuxPackage("python3"), linuxPackage("git"), linuxPackage("chromium")
		browser.candidates = []string{"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "microsoft-edge-stable"}
		clipboard := program{name: "Clipboard helper", use: "It lets the model copy text for you.", candidates: []string{"xclip", "xsel"}, install: linuxPackage("xclip")}
		if getenv("WAYLAND_DISPLAY") != "" {
			if clipboard.install = linuxPackage("wl-clipboard"); getenv("DISPLAY") == "" {
				clipboard.candidates = nil
			}
			clipboard.candidates = append([]string{"wl-copy"}, clipboard.candidates...)
		}
		return []program{node, python, git, browser, clipboard}
	}
	return []program{node, python, git, browser}
}

func linuxPackage(name string) string {
	return fmt.Sprintf("Install the %s package, as in `sudo apt install %[1]s` or `sudo dnf install %[1]s`.", name)
}

func (p program) check(ctx context.Context) (detail, fix string) {
	detail = "Not found. " + p.use
	for _, candidate := range p.candidates {
		path, err := exec.LookPath(candidate)
		if err != nil || path == p.stub && !anyExists(p.behindStub) {
			continue
		}
		if p.versionFlag == "" {
			return path, ""
		}
		command := exec.CommandContext(ctx, path, p.versionFlag)
		command.WaitDelay = time.Second
		output, err := command.CombinedOutput()
		version := regexp.MustCompile(`\d+(\.\d+)+`).Find(output)
		switch {
		case err == nil && version != nil:
			return fmt.Sprintf("Version %s, at %s", version, path), ""
		case err == nil || ctx.Err() != nil:
			return path, ""
		case !strings.Contains(path, `\WindowsApps\`): // where a stand-in points to the Store
			detail = fmt.Sprintf("%s does not start (%v). %s", path, err, p.use)
		}
	}
	return detail, p.install
}

func anyExists(paths []string) bool {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return true
		}
	}
	return false
}
