package shell

import (
	"encoding/base64"
	"regexp"
	"strings"
)

// caller is the part of a dialect that runs one program with exact arguments.
type caller interface {
	call(argv []string) string
}

func (bash) call(argv []string) string {
	line := `\builtin command`
	for _, argument := range argv {
		line += " " + quote(argument)
	}
	return line
}

// call escapes quotes itself, since Windows PowerShell 5.1 passes them on as they are.
// PowerShell 7 is told to do the same.
func (powerShell) call(argv []string) string {
	line := "$PSNativeCommandArgumentPassing = 'Legacy'; &"
	for _, argument := range argv {
		if argument == "" || strings.ContainsAny(argument, " \t\n\"") {
			argument = regexp.MustCompile(`(\\*)"`).ReplaceAllString(argument, `$1$1""`)
			argument = `"` + regexp.MustCompile(`(\\+)$`).ReplaceAllString(argument, `$1$1`) + `"`
		}
		line += " $__utf8.GetString([Convert]::FromBase64String('" + base64.StdEncoding.EncodeToString([]byte(argument)) + "'))"
	}
	return line
}
