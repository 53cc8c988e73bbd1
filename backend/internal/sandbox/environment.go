package sandbox

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"osagent/internal/accesskey"
)

// environment returns what a command inherits.
func (v View) environment(inherited []string) []string {
	kept := slices.DeleteFunc(slices.Clone(inherited), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		if name == "OSAGENT_API_KEY" || name == accesskey.Variable || name == "BASH_ENV" || name == "OLDPWD" {
			return true
		}
		return !v.policy.Off && isSecret(name, value) || v.Kind != None && slices.Contains(sessionVariables, name)
	})
	kept = append(kept, "PWD="+v.policy.Workspace, "TERM=dumb", "NO_COLOR=1", "PAGER=cat", "GIT_PAGER=cat", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0")
	if v.Kind == None {
		return kept
	}
	tmp := v.TempFolder()
	cache := filepath.Join(tmp, ".cache") // the user's own caches are read-only
	if v.Kind == RestrictedToken {
		kept = append(kept, "TEMP="+tmp, "TMP="+tmp)
	}
	return append(kept, "TMPDIR="+tmp, "XDG_CACHE_HOME="+cache,
		"npm_config_cache="+cache+"/npm", "PIP_CACHE_DIR="+cache+"/pip", "GOCACHE="+cache+"/go-build")
}

// TempFolder is the chat's temporary folder as the model sees it.
func (v View) TempFolder() string {
	if v.Kind == Bubblewrap {
		return "/tmp"
	}
	return v.policy.tmp()
}

// sessionVariables name sockets that a sandbox cannot reach. Without them,
// programs give up sooner and say why.
var sessionVariables = []string{"DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "GPG_AGENT_INFO", "TMUX"}

var (
	secretName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`TOKEN(S|_|$)|SECRET|PASSW|PASSPHRASE|CREDENTIAL|API_?KEY|ACCESS_?KEY|PRIVATE_?KEY|CONNECTION_?STRING|WEBHOOK|^(BW|OP)_SESSION|_PWD?$|PASS$|(^|_)(KEYS?|PASS|PAT|AUTH|AUTHORIZATION|BEARER|JWT|DSN|COOKIE)(_|$)`)
	})
	secretValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`://[^/@\s]*:[^/@\s]+@|(?i:password|pwd|token|secret)=|PRIVATE KEY-----|^(sk-|[sr]k_live_|gh[opsu]_|github_pat_|glpat-|xox[abp]-|hf_|AKIA|AIza|eyJ)[\w.-]{16,}`)
	})
)

func isSecret(name, value string) bool {
	// Git's settings come in numbered sets, and a set with a member missing stops it working.
	if strings.HasPrefix(name, "GIT_CONFIG_") && name != "GIT_CONFIG_GLOBAL" && name != "GIT_CONFIG_SYSTEM" {
		return true
	}
	return secretName().MatchString(strings.ToUpper(name)) || secretValue().MatchString(value)
}
