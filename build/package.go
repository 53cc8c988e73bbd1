package main

import (
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"osagent/internal/release"
)

const (
	distFolder      = "build/dist"
	signingVariable = "OSAGENT_SIGNING_KEY"
	// mostDownloadBytes bounds each file of a release.
	mostDownloadBytes = 35_000_000
)

// makePackages makes those of the named systems. Linux by default makes Windows' too.
func makePackages(systems []string) error {
	if len(systems) == 1 && systems[0] == "docker" {
		return stageForDocker()
	} else if len(systems) == 0 {
		if systems = []string{runtime.GOOS}; runtime.GOOS == "linux" && runtime.GOARCH == "amd64" {
			systems = append(systems, "windows")
		}
	}
	makers := map[string]func(release.Copy) error{"linux": packageLinux, "windows": packageWindows, "darwin": packageMac}
	for _, system := range systems {
		if makers[system] == nil {
			return fmt.Errorf("%q is not a system; name linux, windows or darwin", system)
		} else if system != runtime.GOOS && system != "windows" {
			return fmt.Errorf("the packages for %s can be made only there, since its window needs that system's libraries", system)
		}
	}
	if _, err := manifestFor(release.Desktop, runtime.GOOS); err != nil { // before the long work
		return err
	}
	// Otherwise the programs would need the macOS that they are made on.
	if err := errors.Join(os.Setenv("MACOSX_DEPLOYMENT_TARGET", oldestMacOS), buildPage(), os.RemoveAll(distFolder), os.MkdirAll(distFolder, 0o755)); err != nil {
		return err
	}
	for _, system := range systems {
		if err := packageSystem(system, makers[system]); err != nil {
			return err
		}
	}
	for _, script := range []string{"install.sh", "install.ps1"} {
		text, err := packagingText(script, "@LOCATION@", os.Getenv(locationVariable))
		if err = errors.Join(err, os.WriteFile(filepath.Join(distFolder, script), []byte(text), 0o755)); err != nil {
			return err
		}
	}
	return writeChecksums(distFolder)
}

func packageSystem(system string, makeInstallers func(release.Copy) error) error {
	desktop, err := buildRelease(system, "-trimpath")
	if err != nil {
		return err
	}
	core, err := stage(release.Core, system, programsFolder(system))
	if err != nil {
		return err
	}
	return errors.Join(writeArchive(desktop, distFolder), writeArchive(core, distFolder), makeInstallers(desktop))
}

// signingKey returns nil if none is given.
func signingKey() (ed25519.PrivateKey, error) {
	text := os.Getenv(signingVariable)
	if text == "" {
		return nil, nil
	}
	if block, _ := pem.Decode([]byte(text)); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes) // whose error could quote it
		if key, fits := parsed.(ed25519.PrivateKey); fits {
			return key, nil
		}
	}
	return nil, errors.New(signingVariable + " must hold the text that `openssl genpkey -algorithm ed25519` prints")
}

// writeChecksums lists every file in a folder, and signs the list if there is a key.
func writeChecksums(folder string) error {
	key, err := signingKey()
	entries, listErr := os.ReadDir(folder)
	if err = errors.Join(err, listErr); err != nil {
		return err
	}
	var sums strings.Builder
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), release.SumsName) {
			continue
		}
		data, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return err
		}
		say("%5.1f MB  %s", float64(len(data))/1e6, filepath.Join(folder, entry.Name()))
		if len(data) >= mostDownloadBytes {
			return fmt.Errorf("%s is not under %d MB", entry.Name(), mostDownloadBytes/1_000_000)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), entry.Name())
	}
	signature := filepath.Join(folder, release.SignatureName)
	if key == nil {
		_ = os.Remove(signature)
	} else if err := os.WriteFile(signature, ed25519.Sign(key, []byte(sums.String())), 0o644); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, release.SumsName), []byte(sums.String()), 0o644)
}

// installForUser builds a release of this clone, and has it install itself.
func installForUser(flags []string) error {
	if err := buildPage(); err != nil {
		return err
	}
	staged, err := buildRelease(runtime.GOOS)
	if err != nil {
		return err
	}
	offerLlama()
	return runAttached(staged.Path(staged.Program("osagent")), append([]string{"install"}, flags...))
}

// stageForDocker takes the page as it is built, since that stage of the Dockerfile has no Node.
func stageForDocker() error {
	if err := runAll(compile("linux", programsFolder("linux"))[0]); err != nil {
		return err
	}
	core, err := stage(release.Core, "linux", programsFolder("linux"))
	core.Manager = "docker"
	return errors.Join(err, writeManifest(core))
}
