package release

import (
	"context"
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"osagent/internal/fetch"
)

// SumsName lists a location's files as sha256sum does. SignatureName is its bare Ed25519 signature.
const (
	SumsName      = "SHA256SUMS"
	SignatureName = SumsName + ".sig"
)

const mostSumsBytes = 1 << 20

// Location is where a release's files are: a web address, or a folder's full path.
type Location string

func (l Location) isWeb() bool { return strings.Contains(string(l), "://") }

// Check refuses a location from which a stranger on the network could supply a program.
func (l Location) Check() error {
	if !l.isWeb() {
		if !filepath.IsAbs(string(l)) {
			return fmt.Errorf("%q is neither an https:// address nor a folder's full path", string(l))
		}
		return nil
	}
	address, err := url.Parse(string(l))
	switch {
	case err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http":
		return errors.New("a release location is an https:// address, or a folder's full path")
	case address.User != nil || strings.ContainsAny(string(l), "?#"):
		return errors.New("a release location holds no user name, ? or #")
	case address.Scheme == "http" && address.Hostname() != "localhost" && !net.ParseIP(address.Hostname()).IsLoopback():
		return fmt.Errorf("%s is not encrypted, so a download from it could be swapped on the way; use https://, or copy its files to a folder", l)
	}
	return nil
}

func (l Location) address(name string) string {
	return strings.TrimRight(string(l), "/") + "/" + url.PathEscape(name)
}

func (l Location) read(ctx context.Context, name string) ([]byte, error) {
	var content io.ReadCloser
	if l.isWeb() {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		response, err := fetch.Client{}.Do(ctx, http.MethodGet, l.address(name))
		if err != nil {
			return nil, err
		}
		content = response.Body
	} else if file, err := os.Open(filepath.Join(string(l), name)); err != nil {
		return nil, errors.Unwrap(err)
	} else {
		content = file
	}
	defer content.Close()
	data, err := io.ReadAll(io.LimitReader(content, mostSumsBytes+1))
	if len(data) > mostSumsBytes {
		return nil, errors.New("it is larger than 1 MB")
	}
	return data, err
}

// Offer is an archive at a location.
type Offer struct {
	Location              Location
	Version, Name, SHA256 string
}

// Newest finds the latest release for the same edition and computer as have.
func (l Location) Newest(ctx context.Context, have Manifest) (Offer, error) {
	if err := l.Check(); err != nil {
		return Offer{}, err
	}
	sums, err := l.read(ctx, SumsName)
	if err != nil {
		return Offer{}, fmt.Errorf("cannot read %s at %s: %w", SumsName, l, err)
	}
	if len(have.PublicKey) > 0 {
		signature, err := l.read(ctx, SignatureName)
		if err != nil {
			return Offer{}, fmt.Errorf("this copy takes only signed updates, and cannot read %s at %s: %w", SignatureName, l, err)
		} else if !ed25519.Verify(have.PublicKey, sums, signature) {
			return Offer{}, fmt.Errorf("the release at %s is not signed with the same key as this one. If you trust it all the same, run its install script", l)
		}
	}
	offer := newestIn(string(sums), have)
	if offer.Location = l; offer.Name == "" {
		have.Version = "VERSION"
		return Offer{}, fmt.Errorf("%s at %s lists no %s; check that it is a release location", SumsName, l, have.Archive())
	}
	return offer, nil
}

// newestIn passes over lines that it does not understand, which a later release may add.
// Only a release candidate is offered other candidates.
func newestIn(sums string, have Manifest) (newest Offer) {
	takesCandidates := strings.Contains(have.Version, "-")
	for line := range strings.Lines(strings.TrimPrefix(sums, "\ufeff")) {
		digest, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		name = strings.TrimPrefix(strings.TrimLeft(name, " *"), "./")
		_, have.Version, _ = strings.Cut(name, "_")
		have.Version, _, _ = strings.Cut(have.Version, "_")
		if !takesCandidates && strings.Contains(have.Version, "-") {
			continue
		}
		sum, err := hex.DecodeString(digest)
		if err == nil && len(sum) == 32 && name == have.Archive() && CheckVersion(have.Version) == nil && IsNewer(have.Version, newest.Version) {
			newest = Offer{Version: have.Version, Name: name, SHA256: hex.EncodeToString(sum)}
		}
	}
	return newest
}

// Fetch saves the archive as path, and fails unless it matches its checksum.
func (o Offer) Fetch(ctx context.Context, path string) error {
	file := fetch.File{URL: o.Location.address(o.Name), SHA256: o.SHA256}
	if o.Location.isWeb() {
		return fetch.Client{}.Download(ctx, file, path)
	}
	source, err := os.Open(filepath.Join(string(o.Location), o.Name))
	if err != nil {
		return err
	}
	defer source.Close()
	saved, err := os.Create(path)
	if err != nil {
		return err
	}
	if _, err = io.Copy(saved, source); errors.Join(err, saved.Close()) != nil {
		return fmt.Errorf("cannot copy it to %s; check that both disks are sound, and that there is room", path)
	}
	return fetch.Verify(ctx, file, path)
}
