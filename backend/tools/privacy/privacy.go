// Package privacy holds the tools that find personal data in text files, and redact it.
package privacy

import (
	"io/fs"
	"os"

	"osagent/backend/agent"
	"osagent/backend/internal/report"
)

// FS is the file system as the model may use it. Names are as the model wrote them.
type FS interface {
	// Resolve returns the full path that a name leads to.
	Resolve(name string) (string, error)
	Open(name string) (*os.File, error)
	// WriteFile replaces a file.
	WriteFile(name string, data []byte) error
	// Lstat describes a file, or a link itself, without opening it.
	Lstat(name string) (fs.FileInfo, error)
	// Tree returns what is at and below name, with "." for name itself even if that
	// is a file. It is used from several goroutines at once.
	Tree(name string) (fs.FS, error)
}

// Options tunes the tools. The zero value is usable.
type Options struct {
	// MaxOutput is how many bytes one call gives the model. The default is 16,000.
	MaxOutput int
}

// New returns detect_pii and redact_file, for agent.Config.Findable.
func New(files FS, options Options) []agent.Tool {
	budget := report.Budget(options.MaxOutput)
	return []agent.Tool{detectTool(files, budget), redactTool(files, budget)}
}

const (
	keywords = "pii privacy personal sensitive private data information email phone credit card iban ssn ip address secret key token gdpr "
	caveat   = "Names and street addresses are not detected; custom_rules can add them."
)
