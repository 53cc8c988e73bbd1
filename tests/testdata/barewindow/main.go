// Command barewindow stands in for osagent-desktop in a benchmark: the least that a
// Wails window can do. It waits hidden, and each line of its input shows or hides it.
package main

import (
	"bufio"
	"context"
	"log"
	"os"
	"testing/fstest"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

const page = `<body style="background:white"><input style="border:0;font:16px sans-serif" placeholder="Ask OSagent to do something" autofocus>`

func main() {
	log.Fatal(wails.Run(&options.App{
		Title: "Ask OSagent", Width: 720, Height: 96, Frameless: true, AlwaysOnTop: true, StartHidden: true,
		AssetServer: &assetserver.Options{Assets: fstest.MapFS{"index.html": {Data: []byte(page)}}},
		Linux:       &linux.Options{WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		OnDomReady:  func(ctx context.Context) { go toggle(ctx) },
	}))
}

func toggle(ctx context.Context) {
	for lines, shown := bufio.NewScanner(os.Stdin), false; lines.Scan(); shown = !shown {
		if shown {
			runtime.WindowHide(ctx)
		} else {
			runtime.WindowShow(ctx)
		}
	}
	os.Exit(0)
}
