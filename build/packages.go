package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/term"
)

// need is something from a Linux distribution, with its packages for each manager.
type need struct {
	// check is a command that succeeds if it is installed.
	check            string
	apt, dnf, pacman string
}

var runPackages = []need{
	{"command -v gcc", "build-essential", "gcc", "gcc"},
	{"pkg-config --exists gtk+-3.0 webkit2gtk-4.1", "pkg-config libgtk-3-dev libwebkit2gtk-4.1-dev", "pkgconf gtk3-devel webkit2gtk4.1-devel", "pkgconf gtk3 webkit2gtk-4.1"},
	{"command -v bwrap", "bubblewrap", "bubblewrap", "bubblewrap"},
	{"command -v ps", "procps", "procps-ng", "procps-ng"},
}

var testPackages = []need{
	{"command -v Xvfb", "xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"},
	{"command -v openbox", "openbox", "openbox", "openbox"},
	{"command -v xdotool", "xdotool", "xdotool", "xdotool"},
	{"command -v dbus-daemon", "dbus", "dbus-daemon", "dbus"},
	{"command -v import && command -v convert", "imagemagick", "ImageMagick", "imagemagick"},
	{"tesseract --list-langs | grep -qx eng", "tesseract-ocr", "tesseract tesseract-langpack-eng", "tesseract tesseract-data-eng"},
	{"fc-list | grep -q DejaVuSans", "fontconfig fonts-dejavu-core", "fontconfig dejavu-sans-fonts", "fontconfig ttf-dejavu"},
	{"command -v chromium || command -v chromium-browser || command -v google-chrome", "chromium", "chromium", "chromium"},
	{"command -v gnome-keyring-daemon", "gnome-keyring", "gnome-keyring", "gnome-keyring"},
	{"command -v tmux && command -v zsh && command -v fish", "tmux zsh fish", "tmux zsh fish", "tmux zsh fish"},
	{"command -v git", "git", "git", "git"},
	{"command -v curl && command -v openssl && command -v lsof", "curl openssl lsof", "curl openssl lsof", "curl openssl lsof"},
	{"command -v xclip", "xclip", "xclip", "xclip"},
	{"command -v xdg-open && command -v gio", "xdg-utils libglib2.0-bin", "xdg-utils glib2", "xdg-utils glib2"},
	{"python3 -c 'import ensurepip'", "python3-venv", "python3", "python"},
}

func ensurePackages(needs []need) error {
	if runtime.GOOS == "darwin" && exec.Command("xcode-select", "-p").Run() != nil {
		return errors.New("a C compiler is missing; run `xcode-select --install`, then this again")
	}
	if runtime.GOOS != "linux" {
		return nil
	}
	missing := slices.DeleteFunc(slices.Clone(needs), func(n need) bool { return exec.Command("sh", "-c", n.check).Run() == nil })
	if len(missing) == 0 {
		return nil
	}
	steps, names := installSteps(missing, onPath)
	if steps == nil {
		return fmt.Errorf("install your system's equivalents of these Debian packages, then run this again: %s", names)
	}
	if os.Geteuid() != 0 && !onPath("sudo") {
		return fmt.Errorf("there is no sudo; have root install these packages, then run this again: %s", names)
	}
	if err := consent("these system packages: " + names); err != nil {
		return err
	}
	for i := range steps {
		if os.Geteuid() != 0 {
			steps[i].argv = append([]string{"sudo"}, steps[i].argv...)
		}
	}
	return runAll(steps...)
}

// installSteps returns no steps on a system whose package manager is unknown.
func installSteps(missing []need, has func(program string) bool) (steps []step, names string) {
	list := func(column func(need) string) []string {
		var packages []string
		for _, n := range missing {
			packages = append(packages, strings.Fields(column(n))...)
		}
		names = strings.Join(packages, " ")
		return packages
	}
	install := func(prefix string, packages []string) step { return do(append(strings.Fields(prefix), packages...)...) }
	debian := list(func(n need) string { return n.apt })
	switch {
	case has("apt-get"):
		steps = []step{do("apt-get", "update", "-q"), install("env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends", debian)}
	case has("dnf"):
		steps = []step{install("dnf install -y", list(func(n need) string { return n.dnf }))}
	case has("pacman"):
		steps = []step{install("pacman -S --needed --noconfirm", list(func(n need) string { return n.pacman }))}
	}
	return steps, names
}

var typed = bufio.NewReader(os.Stdin)

// consent says what is about to be installed and, if a person is there, asks.
func consent(what string) error {
	if !term.IsTerminal(int(os.Stdin.Fd())) || os.Getenv("CI") != "" {
		say("Installing %s", what)
		return nil
	}
	fmt.Fprintf(os.Stderr, "==> Install %s? [Y/n] ", what)
	line, err := typed.ReadString('\n')
	if err != nil || !slices.Contains([]string{"", "y", "yes"}, strings.ToLower(strings.TrimSpace(line))) {
		return fmt.Errorf("not installed: %s", what)
	}
	return nil
}
