package main

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"osagent/internal/release"
)

// oldestMacOS is Go's.
const oldestMacOS = "12.0"

// bundleFiles returns what makes a folder an app.
func bundleFiles(m release.Manifest) (map[string][]byte, error) {
	info, err := packagingText("Info.plist", "@VERSION@", plainVersion(), "@OLDEST@", oldestMacOS)
	small, smallErr := os.ReadFile("assets/icons/icon.png")
	large, largeErr := os.ReadFile(largeIcon)
	icons := iconChunk("icns", slices.Concat(iconChunk("ic07", small), iconChunk("ic09", large))) // PNGs of 128 and 512 pixels
	return map[string][]byte{"Contents/Info.plist": []byte(info), m.Resource("osagent.icns"): icons}, errors.Join(err, smallErr, largeErr)
}

// iconChunk's length counts its own eight bytes.
func iconChunk(kind string, content []byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte(kind), uint32(len(content)+8)), content...)
}

// signBundle signs with no identity, which is the least that Apple silicon runs. The
// signature seals the manifest, so that has to list the signature's file beforehand.
func signBundle(staged *release.Copy) error {
	staged.Files = slices.Insert(staged.Files, 0, "Contents/_CodeSignature/CodeResources")
	if err := writeManifest(*staged); err != nil {
		return err
	}
	return runAll(
		do("codesign", "--force", "--sign", "-", staged.Path(staged.Program("osagent"))),
		do("codesign", "--force", "--sign", "-", staged.Root),
		do("codesign", "--verify", "--deep", "--strict", staged.Root),
	)
}

// packageMac makes a disk image that shows the app beside a link to Applications.
func packageMac(staged release.Copy) error {
	shown := filepath.Dir(staged.Root)
	if err := os.Symlink("/Applications", filepath.Join(shown, "Applications")); err != nil {
		return err
	}
	return runAll(do("hdiutil", "create", "-volname", "OSagent", "-srcfolder", shown, "-fs", "HFS+", "-format", "ULFO", "-ov", filepath.Join(distFolder, staged.FileName(".dmg"))))
}
