package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"osagent/internal/accesskey"
	"osagent/internal/datadir"
)

// secretsInHome lists credential stores, relative to the home folder.
var secretsInHome = []string{
	datadir.DefaultName,
	".ssh", ".gnupg", ".password-store", ".pki", ".Xauthority",
	".aws", ".azure", ".kube", ".oci", ".docker/config.json", ".terraform.d/credentials.tfrc.json", ".vault-token", ".s3cfg", ".boto",
	".netrc", ".git-credentials", ".pgpass", ".my.cnf",
	".npmrc", ".pypirc", ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials",
	".m2/settings.xml", ".gradle/gradle.properties", ".cache/huggingface/token", ".cache/huggingface/stored_tokens",
	".yarnrc.yml", ".config/composer/auth.json", ".config/hub", ".config/github-copilot",
	".claude/.credentials.json", ".codex/auth.json", ".gemini/oauth_creds.json",
	".bash_history", ".zsh_history", ".local/share/fish/fish_history",
	".config/gcloud", ".config/gh", ".config/glab-cli", ".config/git/credentials", ".config/op", ".config/rclone",
	".config/sops", ".config/containers/auth.json", ".config/doctl",
}

// secretsInHomeByOS adds each system's keyrings, and its browser and mail profiles.
var secretsInHomeByOS = map[string][]string{
	"linux": {
		".local/share/keyrings", ".local/share/kwalletd", ".mozilla", ".thunderbird",
		".config/mozilla", ".config/google-chrome", ".config/chromium", ".config/BraveSoftware", ".config/microsoft-edge",
		".config/1Password", ".config/Bitwarden", "snap/firefox", "snap/chromium", ".var/app",
	},
	"darwin": {
		"Library/Keychains", "Library/Cookies", "Library/Safari", "Library/Thunderbird",
		"Library/Application Support/Google/Chrome", "Library/Application Support/Chromium",
		"Library/Application Support/BraveSoftware", "Library/Application Support/Microsoft Edge",
		"Library/Application Support/Firefox", "Library/Application Support/1Password", "Library/Application Support/Bitwarden",
	},
	"windows": {
		"_netrc", "AppData/Roaming/gcloud", "AppData/Roaming/gnupg", "AppData/Roaming/GitHub CLI", "AppData/Roaming/rclone",
		"AppData/Roaming/Microsoft/Credentials", "AppData/Roaming/Microsoft/Protect", "AppData/Local/Microsoft/Credentials",
		"AppData/Roaming/Mozilla", "AppData/Roaming/Thunderbird", "AppData/Local/Google/Chrome",
		"AppData/Local/Microsoft/Edge", "AppData/Local/BraveSoftware", "AppData/Local/1Password", "AppData/Roaming/Bitwarden",
	},
}

// secretsInSystem matters when OSagent runs as root.
var secretsInSystem = []string{
	"/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssl/private", "/run/secrets",
	"/etc/ssh/ssh_host_rsa_key", "/etc/ssh/ssh_host_ecdsa_key", "/etc/ssh/ssh_host_ed25519_key",
}

// secretPathVariables move a credential store away from its usual place.
var secretPathVariables = []string{
	"GNUPGHOME", "KUBECONFIG", "AWS_SHARED_CREDENTIALS_FILE", "GOOGLE_APPLICATION_CREDENTIALS", "CLOUDSDK_CONFIG",
	"AZURE_CONFIG_DIR", "GH_CONFIG_DIR", "PASSWORD_STORE_DIR", "NETRC", "PGPASSFILE", "XAUTHORITY", accesskey.FileVariable,
}

func (p Policy) secretPaths() []string {
	paths := []string{string(p.Data), p.Data.Config()}
	configHome := os.Getenv("XDG_CONFIG_HOME")
	for _, name := range slices.Concat(secretsInHome, secretsInHomeByOS[runtime.GOOS]) {
		paths = append(paths, filepath.Join(p.Home, name))
		if rest, found := strings.CutPrefix(name, ".config/"); found && configHome != "" {
			paths = append(paths, filepath.Join(configHome, rest))
		}
	}
	if runtime.GOOS == "linux" {
		paths = append(paths, secretsInSystem...)
	}
	for _, variable := range secretPathVariables {
		paths = append(paths, filepath.SplitList(os.Getenv(variable))...)
	}
	// Dotfile managers leave links here to keys that are kept elsewhere.
	for _, store := range []string{".ssh", ".aws", ".gnupg", ".kube"} {
		paths = append(paths, linkedFiles(filepath.Join(p.Home, store))...)
	}
	return paths
}

// reserveKeyFolders creates the main credential folders where a grant would let a
// command do so, since bubblewrap can mask only what exists. It reports whether it made any.
func (v View) reserveKeyFolders() (made bool) {
	for _, name := range []string{".ssh", ".aws", ".gnupg", ".config/gcloud"} {
		if folder := filepath.Join(v.policy.Home, name); withinAny(folder, v.grants) && v.rules.match(folder).info == nil {
			made = os.MkdirAll(folder, 0o700) == nil || made // if we cannot, neither can a command
		}
	}
	return made
}

func linkedFiles(folder string) []string {
	entries, _ := os.ReadDir(folder)
	var links []string
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if entry.Type()&fs.ModeSymlink != 0 {
			if target, err := os.Stat(path); err == nil && target.Mode().IsRegular() {
				links = append(links, path)
			}
		}
	}
	return links
}

// hiddenRules covers every secret by its real path, whether or not it exists yet.
func (p Policy) hiddenRules() rules {
	var masks rules
	for _, path := range p.secretPaths() {
		mask := newRule(filepath.Clean(path), hidden)
		if mask.info != nil {
			mask.path = resolveExisting(mask.path)
			mask.source = mask.path
		}
		special := mask.info != nil && !mask.info.IsDir() && !mask.info.Mode().IsRegular() // such as a link to /dev/null
		if filepath.IsAbs(path) && !special && !Within(p.Home, mask.path) && !masks.hides(mask.path) {
			masks = append(slices.DeleteFunc(masks, func(other rule) bool { return Within(other.path, mask.path) }), mask)
		}
	}
	return masks
}
