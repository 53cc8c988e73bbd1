package mcp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"osagent/backend/internal/config"
)

const (
	// In the settings, ${secret:ID} stands for the secret named secretPrefix+ID.
	secretMark   = "secret:"
	secretPrefix = "mcp "
)

// NamesSecret reports whether a variable, header, flag or parameter of this name is likely to hold one.
func NamesSecret(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 || slices.Contains([]string{"file", "path", "dir", "sock", "url", "type", "mode"}, words[len(words)-1]) {
		return false
	}
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"pat", "pass", "auth", "bearer", "jwt"}, word) ||
			slices.ContainsFunc([]string{"key", "token", "secret", "password", "passwd", "credentials", "cookie", "authorization"}, func(end string) bool { return strings.HasSuffix(word, end) })
	})
}

// holdsSecret reports whether text has one within it: as an address's password or parameter, in NAME=VALUE, or as a bearer token.
func holdsSecret(text string) bool {
	if address, err := url.Parse(text); err == nil && address.Host != "" {
		_, hasPassword := address.User.Password()
		return hasPassword || slices.ContainsFunc(slices.Collect(maps.Keys(address.Query())), NamesSecret)
	}
	name, value, _ := strings.Cut(strings.Replace(text, ": ", "=", 1), "=")
	return value != "" && (NamesSecret(name) || holdsSecret(value)) || strings.Contains(text, "Bearer ")
}

// field is one piece of text in a server's settings.
type field struct {
	// place is such as "env.TOKEN" or "args.2".
	place, text string
	// sensitive is for one that holds a secret, or a variable that stands for one.
	sensitive bool
}

// secret reports whether the secret itself is written there.
func (f field) secret() bool {
	return f.sensitive && f.text != "" && !strings.Contains(f.text, "${") && !strings.HasPrefix(f.text, "~/")
}

// rewrite returns a copy of the settings in which each piece of text is what change makes of it.
func rewrite(launch config.MCPLaunch, change func(field) string) config.MCPLaunch {
	each := func(kind string, values map[string]string) map[string]string {
		changed := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			changed[name] = change(field{kind + name, values[name], NamesSecret(name) || holdsSecret(values[name])})
		}
		return changed
	}
	next := launch
	next.Command, next.Cwd = change(field{"command", launch.Command, false}), change(field{"cwd", launch.Cwd, false})
	next.URL = change(field{"url", launch.URL, holdsSecret(launch.URL)})
	next.Env, next.Headers, next.Args = each("env.", launch.Env), each("headers.", launch.Headers), nil
	flag := ""
	for i, argument := range launch.Args {
		isFlag := strings.HasPrefix(argument, "-")
		next.Args = append(next.Args, change(field{"args." + strconv.Itoa(i), argument, !isFlag && NamesSecret(flag) || holdsSecret(argument)}))
		if flag = ""; isFlag && !strings.Contains(argument, "=") {
			flag = argument
		}
	}
	next.OAuth.ClientID = change(field{"oauth.clientId", launch.OAuth.ClientID, false})
	next.OAuth.ClientSecret = change(field{"oauth.clientSecret", launch.OAuth.ClientSecret, true})
	return next
}

// substitute replaces each ${...} by what value makes of its inside. What that gives is not looked at again.
func substitute(text string, value func(inside string) string) string {
	var done strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "${")
		inside, after, ended := strings.Cut(rest, "}")
		if !opened || !ended {
			return done.String() + text
		}
		done.WriteString(before + value(inside))
		text = after
	}
}

// secretsOf returns the names, in the store, of those that some settings refer to.
func secretsOf(launch config.MCPLaunch) (names []string) {
	rewrite(launch, func(f field) string {
		return substitute(f.text, func(inside string) string {
			if id, is := strings.CutPrefix(inside, secretMark); is {
				names = append(names, secretPrefix+id)
			}
			return ""
		})
	})
	return names
}

// resolve fills in the variables and secrets of the server's settings.
func (s *server) resolve(ctx context.Context) (launch config.MCPLaunch, failure error) {
	launch = rewrite(s.launch, func(f field) string {
		text := substitute(f.text, func(inside string) string {
			value, err := s.lookUp(ctx, inside)
			if err != nil && failure == nil {
				failure = fmt.Errorf("%s: %w", f.place, err)
			}
			if strings.HasPrefix(inside, secretMark) || NamesSecret(inside) {
				s.log.hide(value)
			}
			return value
		})
		if f.sensitive {
			s.log.hide(text)
		}
		return text
	})
	return launch, failure
}

func (s *server) lookUp(ctx context.Context, inside string) (string, error) {
	if id, is := strings.CutPrefix(inside, secretMark); is {
		value, err := s.pool.secrets.Get(ctx, secretPrefix+id)
		if err == nil && value == "" {
			return "", fmt.Errorf("its secret is not on this computer; put the value in place of ${%s}", inside)
		}
		return value, err
	}
	name, fallback, optional := strings.Cut(strings.TrimPrefix(inside, "env:"), ":-")
	value, set := os.LookupEnv(name)
	if name == "userHome" {
		return os.UserHomeDir()
	} else if !set && !optional {
		return "", fmt.Errorf("the variable %s is not set; set it, or put the value in place of ${%s}", name, inside)
	}
	return cmp.Or(value, fallback), nil
}

// masked returns the settings with nothing secret in them.
func masked(launch config.MCPLaunch) config.MCPLaunch {
	return rewrite(launch, func(f field) string {
		if f.secret() {
			return hidden
		}
		return f.text
	})
}

// MissingSecret stands in the settings for one that was taken out. A server that has it says what to do.
const MissingSecret = "${" + secretMark + "left-out}"

// IsSecret reports whether the value of a variable or a header is itself one.
func IsSecret(name, value string) bool {
	return field{text: value, sensitive: NamesSecret(name) || holdsSecret(value)}.secret()
}

// WrittenSecrets returns those that stand in the settings themselves.
func WrittenSecrets(launch config.MCPLaunch) (values []string) {
	rewrite(launch, func(f field) string {
		if f.secret() {
			values = append(values, f.text)
		}
		return ""
	})
	return values
}
