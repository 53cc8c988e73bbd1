package chrome

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// Print makes a PDF of a page, with no network, files or scripts, so pictures must be data: URLs.
// The page's own CSS sets the paper and the margins.
func (p Place) Print(ctx context.Context, html []byte) (pdf []byte, err error) {
	profile, err := os.MkdirTemp("", "osagent-print-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = Discard(profile) }()
	b, err := p.Launch(ctx, Options{Profile: profile})
	if err != nil {
		return nil, err
	}
	defer b.Kill()
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	defer context.AfterFunc(ctx, b.end)()
	tab, _ := chromedp.NewContext(b.Context)
	if pdf, err = printIn(tab, string(html)); err != nil {
		return nil, fmt.Errorf("the browser could not print it: %w", cmp.Or(ctx.Err(), err))
	}
	return pdf, nil
}

func printIn(tab context.Context, html string) ([]byte, error) {
	if _, err := chromedp.Call(tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}); err != nil {
		return nil, err
	}
	frame := chromedp.FromContext(tab).Target.TargetID
	if _, err := chromedp.Call(tab, page.SetDocumentContent, page.SetDocumentContentParams{FrameID: cdp.FrameID(frame), HTML: html}); err != nil {
		return nil, err
	}
	for {
		if loaded, err := chromedp.Run(tab, chromedp.Evaluate[bool](`document.readyState == "complete" && document.fonts.status == "loaded"`)); err != nil {
			return nil, err
		} else if loaded {
			return chromedp.Run(tab, chromedp.PrintToPDF(chromedp.PDFPreferCSSPageSize(), chromedp.PDFPrintBackground(), chromedp.PDFOutlineAndTagged()))
		}
		time.Sleep(20 * time.Millisecond)
	}
}
