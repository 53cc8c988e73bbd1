//go:build libreoffice

package artifact

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

func (w *world) run(program string, arguments ...string) string {
	w.Helper()
	output, err := exec.Command(program, arguments...).CombinedOutput()
	if err != nil {
		w.Fatalf("%s: %v\n%s", program, err, output)
	}
	return string(output)
}

func (w *world) convert(format, folder string, patterns ...string) {
	arguments := []string{"-env:UserInstallation=file://" + w.path("profile"), "--headless", "--convert-to", format, "--outdir", w.path(folder)}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(w.path(pattern))
		arguments = append(arguments, paths...)
	}
	w.run("soffice", arguments...)
}

// TestLibreOffice needs it, Poppler, a browser, and fonts for Chinese, Arabic and Hindi. OSAGENT_SCREENSHOTS gets a picture of each page.
func TestLibreOffice(t *testing.T) {
	w := newWorld(t)
	w.makeSamples()
	w.reviseTheirs()
	for name, content := range map[string]string{"report": report, "east": eastAsian, "leftward": rightToLeft} {
		w.does("create", arguments{"path": "pdf/" + name + ".pdf", "content": content, "data": "sales.csv", "totals": true})
	}

	// What LibreOffice itself has saved can be revised too.
	for _, format := range []string{"docx", "xlsx", "pptx"} {
		w.convert(format, "saved", "report."+format, "budget."+format)
	}
	w.does("revise", arguments{"path": "saved/report.docx", "replace": "Next steps", "content": "1. Hire a driver"})
	w.does("revise", arguments{"path": "saved/report.pptx", "after": "2", "content": "## Hiring\n- A driver"})
	w.does("revise", arguments{"path": "saved/budget.xlsx", "after": "Budget", "content": "Lamps, 2, 41"})
	for _, name := range []string{"report.docx", "report.pptx", "budget.xlsx"} {
		w.write("saved-"+name, w.read("saved/"+name))
	}

	for _, format := range []string{"docx", "xlsx", "pptx"} {
		w.convert("pdf", format, "*."+format)
	}
	pictures := cmp.Or(os.Getenv("OSAGENT_SCREENSHOTS"), t.TempDir())
	testenv.Must(t, os.MkdirAll(pictures, 0o755))
	for names, parts := range map[string][]string{
		"docx/report pptx/report pdf/report":                     {"Sales report", "Русский", "$17,249.50", "Revenue by month", "Book the van", "The shop front"},
		"docx/east pptx/east xlsx/east pdf/east":                 {"销售报告", "华南"},
		"docx/leftward pptx/leftward xlsx/leftward pdf/leftward": {"OSagent", "950"},
		"xlsx/sales":        {"Revenue by Region", "$17,249.50", "2025-06-22"},
		"xlsx/budget":       {"€1,918.00", "007"},
		"docx/theirs":       {"1,350 euros", "By train", "Revenue by Region"},
		"pptx/theirs":       {"New plan", "Revenue by Month", "not Old plan"},
		"xlsx/theirs":       {"Honey", "48.50", "58.2", "8.73", "not #"},
		"docx/saved-report": {"Hire a driver", "not Book the van", "The shop front"},
		"pptx/saved-report": {"Hiring", "Book the van"},
		"xlsx/saved-budget": {"Lamps", "€2,000.00"},
	} {
		for name := range strings.FieldsSeq(names) {
			w.has(w.run("pdftotext", w.path(name+".pdf"), "-"), parts...)
			w.run("pdftoppm", "-r", "60", "-png", w.path(name+".pdf"), filepath.Join(pictures, strings.ReplaceAll(name, "/", "-")))
		}
	}
}
