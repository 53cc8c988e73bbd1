package window

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/pkg/browser"
)

// openerPatience is how long an opener has to fail. Some last as long as the browser does.
const openerPatience = 500 * time.Millisecond

// webAddress refuses other schemes, which could start programs, and escapes what could end an argument.
func webAddress(link string) (string, error) {
	parsed, err := url.Parse(link)
	if err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" || parsed.Host == "" {
		return "", errors.New("that link is not a web address")
	}
	return strings.NewReplacer(" ", "%20", `"`, "%22", `\`, "%5C", "`", "%60").Replace(parsed.String()), nil
}

// openLink does without Wails, which silently drops an address with a bracket or a tilde.
func openLink(link string) error {
	address, err := webAddress(link)
	if err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- browser.OpenURL(address) }()
	select {
	case err = <-ended:
	case <-time.After(openerPatience):
	}
	if err != nil {
		return fmt.Errorf("no browser took the link (%w); choose a default one in the system's settings", err)
	}
	return nil
}
