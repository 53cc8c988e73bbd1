package knowledge

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"osagent/backend/internal/knowledge/terms"
	"osagent/backend/internal/reader"
)

// These words are as the package terms folds them, and without spaces.
var (
	passwordWords = strings.Fields("password passwd passphrase passcode passwort kennwort motdepasse contrasena senha wachtwoord losenord haslo пароль 密码 密碼 パスワード 비밀번호")
	// secretSigns count anywhere in a name.
	secretSigns = slices.Concat(passwordWords, strings.Fields("passwoerter motsdepasse пароли credential zugangsdaten keepass lastpass bitwarden dashlane nordpass protonpass enpass roboform "+
		"apikey apitoken accesskey accesstoken authtoken secretkey privatekey rootkey clientsecret recoverycode recoverykey recoveryphrase backupcode seedphrase 2facode"))
	// secretEndings are everyday words too, so they count only as a name's last.
	secretEndings = strings.Fields("secret secrets logins login creds token tokens keys pin pins pw pwd pws totp 2fa")
	// topicWords show a text about secrets, and copyWords say nothing.
	topicWords = strings.Fields("policy policies guide guidelines manual howto how tutorial richtlinie anleitung")
	copyWords  = strings.Fields("copy old new backup export list final txt")
)

// namesCredentials knows what people, browsers, password managers and websites call a file of secrets.
// A PDF is more often about them, so its name must end in the sign.
func namesCredentials(name string) bool {
	extension := filepath.Ext(name)
	words := terms.Of(strings.TrimSuffix(name, extension))
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(topicWords, word) }) {
		return false
	}
	whole := strings.Join(words, "")
	words = slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains(copyWords, word) || !strings.ContainsFunc(word, unicode.IsLetter)
	})
	if strings.EqualFold(extension, ".pdf") {
		return strings.Contains(whole, "emergencykit") && strings.Contains(whole, "password") ||
			slices.ContainsFunc(secretSigns, func(sign string) bool { return strings.HasSuffix(strings.TrimRight(whole, "s0123456789"), sign) })
	}
	return len(words) > 0 && slices.Contains(secretEndings, strings.TrimRight(words[len(words)-1], "0123456789")) ||
		slices.ContainsFunc(secretSigns, func(sign string) bool {
			return startsWord(terms.Of(name), sign) || len(sign) > 7 && strings.Contains(whole, sign)
		})
}

// startsWord reports whether a sign begins where one of the words does. It may run on into the next.
func startsWord(words []string, sign string) bool {
	for i := range words {
		if strings.HasPrefix(strings.Join(words[i:], ""), sign) {
			return true
		}
	}
	return false
}

var secretColumns = slices.Concat(passwordWords, strings.Fields("passworter pwd apikey apitoken secretkey accesskey privatekey clientsecret totp otpauth"))

// headsPasswords reports whether a header has a short name that ends in such a word, as login_password does.
func headsPasswords(names []string) bool {
	return len(names) > 1 && slices.ContainsFunc(names, func(name string) bool {
		name, _, _ = strings.Cut(name, "(")
		if len(name) > 40 {
			return false
		}
		whole := strings.TrimRight(strings.Join(terms.Of(name), ""), "s0123456789")
		return whole == "pw" || whole == "secret" || slices.ContainsFunc(secretColumns, func(word string) bool { return strings.HasSuffix(whole, word) })
	})
}

// dropPasswordTables blanks each table that has a column of passwords, and the whole of a sheet or an export that has one.
func dropPasswordTables(document *reader.Document) (dropped bool) {
	for i := range document.Sections {
		section := &document.Sections[i]
		lines, found := strings.Split(section.Text, "\n"), false
		if i == 0 && (document.Kind == reader.CSV || document.Kind == reader.Text) && isExport(lines) {
			document.Sections = nil
			return true
		}
		for at := 0; at+1 < len(lines); at++ {
			if rule := lines[at+1]; strings.Contains(rule, "-") && strings.Trim(rule, "|-: ") == "" && headsPasswords(strings.Split(lines[at], "|")) {
				for found = true; at < len(lines) && strings.Contains(lines[at], "|"); at++ {
					lines[at] = "" // the lines below keep their numbers
				}
			}
		}
		if dropped = dropped || found; found && (document.Kind == reader.CSV || document.Kind == reader.XLSX) {
			section.Text = ""
		} else if found {
			section.Text = strings.Join(lines, "\n")
		}
	}
	return dropped
}

// isExport knows a table of passwords that was read as plain text.
func isExport(lines []string) bool {
	return len(lines) > 1 && slices.ContainsFunc([]string{",", ";", "\t"}, func(separator string) bool {
		return headsPasswords(strings.Split(lines[0], separator)) && strings.Count(lines[1], separator) >= strings.Count(lines[0], separator)
	})
}
