package main

import (
	"bytes"
	"errors"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/tc-hib/winres"
	fileversion "github.com/tc-hib/winres/version"

	"osagent/internal/release"
)

const largeIcon = "assets/icons/icon-512.png"

// plainVersion has only the three numbers, as Windows and macOS want it.
func plainVersion() string {
	numbers, _, _ := strings.Cut(releaseVersion(), "-")
	return numbers
}

// addWindowsResources gives the programs in a folder their icon, version and manifest.
func addWindowsResources(folder string) error {
	const windowIcon = 3 // where Wails looks
	data, err := os.ReadFile(largeIcon)
	if err != nil {
		return err
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return err
	}
	icon, err := winres.NewIconFromResizedImage(picture, nil)
	if err != nil {
		return err
	}
	var info fileversion.Info
	info.SetFileVersion(plainVersion())
	info.SetProductVersion(releaseVersion())
	var resources winres.ResourceSet
	err = errors.Join(info.Set(0, fileversion.ProductName, "OSagent"), info.Set(0, fileversion.FileDescription, "OSagent"), resources.SetIcon(winres.ID(windowIcon), icon))
	resources.SetVersionInfo(info)
	resources.SetManifest(winres.AppManifest{Compatibility: winres.Win10AndAbove, DPIAwareness: winres.DPIPerMonitorV2, UseCommonControlsV6: true, LongPathAware: true})
	for _, name := range []string{"osagent.exe", "osagent-desktop.exe"} {
		var patched bytes.Buffer
		program, readErr := os.ReadFile(filepath.Join(folder, name))
		if err = errors.Join(err, readErr); err == nil {
			err = resources.WriteToEXE(&patched, bytes.NewReader(program))
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), patched.Bytes(), 0o755)
		}
	}
	return err
}

func packageWindows(staged release.Copy) error {
	if err := ensurePackages([]need{{"command -v makensis", "nsis", "mingw32-nsis", "nsis"}}); err != nil {
		return err
	} else if !onPath("makensis") {
		return errors.New("makensis was not found; install NSIS 3, and put it on PATH")
	}
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	return runAll(do("makensis", "-V2", "-WX",
		"-DVERSION="+staged.Version, "-DNUMBERS="+plainVersion(), "-DSTAGED="+filepath.Join(root, staged.Root),
		"-DICON="+filepath.Join(root, "assets", "icons", "icon.ico"), "-DOUTPUT="+filepath.Join(root, distFolder, staged.FileName("_setup.exe")),
		filepath.Join(packagingFolder, "installer.nsi")))
}
