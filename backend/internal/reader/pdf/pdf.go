// Package pdf reads and draws pages with PDFium, which runs as WebAssembly with no files and bounded memory.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	failures "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

var (
	// ErrPassword means that the file cannot be opened without one.
	ErrPassword = errors.New("it needs a password")
	// ErrExhausted means that the engine was stopped, and can read no more of the file.
	ErrExhausted = errors.New("a page takes more than 256 MB of memory or a minute to read")
	// ErrEngine is no fault of the file.
	ErrEngine = errors.New("the PDF engine cannot start")
)

const (
	memoryPages = 256 << 20 >> 16
	stepLimit   = time.Minute
	// mostOpen bounds the memory of all files together.
	mostOpen = 4
)

// engine is compiled once for the process, in the background, so that whoever waits for it can stop.
var engine struct {
	start sync.Once
	ready chan struct{}
	pool  pdfium.Pool
	err   error
}

func instance(ctx context.Context, cacheDir string) (pdfium.Pdfium, error) {
	engine.start.Do(func() {
		engine.ready = make(chan struct{})
		go func() {
			defer close(engine.ready)
			if engine.pool, engine.err = compile(cacheDir); engine.err != nil && cacheDir != "" { // the cache is damaged or full
				engine.pool, engine.err = compile("")
				os.RemoveAll(cacheIn(cacheDir))
			}
			debug.FreeOSMemory()
		}()
	})
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-engine.ready:
	}
	if engine.err != nil {
		return nil, engine.err
	}
	return engine.pool.GetInstanceWithContext(ctx)
}

func cacheIn(folder string) string { return filepath.Join(folder, "pdf-engine") }

func compile(cacheDir string) (pdfium.Pool, error) {
	config := newRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(memoryPages).WithCloseOnContextDone(true).WithDebugInfoEnabled(false)
	if cacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheIn(cacheDir))
		if err != nil {
			return nil, err
		}
		config = config.WithCompilationCache(cache)
	}
	ctx := experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return new(memory) }))
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(ctx, min(runtime.NumCPU(), 4)),
		MaxTotal: mostOpen, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
}

// memory grows in few steps, since each leaves a copy behind. With wazero's many, a bomb takes four times its limit.
type memory struct{ bytes []byte }

func (m *memory) Reallocate(size uint64) []byte {
	const usual = 32 << 20
	if size > uint64(cap(m.bytes)) {
		room := map[bool]uint64{true: usual, false: memoryPages << 16}[size <= usual]
		m.bytes = append(make([]byte, 0, room), m.bytes...)
	}
	m.bytes = m.bytes[:size]
	return m.bytes
}

func (*memory) Free() {}

// File is an open PDF. Its pages count from 1.
type File struct {
	Pages int

	ctx      context.Context
	engine   pdfium.Pdfium
	document references.FPDF_DOCUMENT
	form     references.FPDF_FORMHANDLE
	killed   bool
	// sizes counts the characters of each size on the pages so far, to tell headings from the body.
	sizes map[int]int
}

// Open opens a file, for use until ctx ends. The first call's cacheDir holds for the process.
func Open(ctx context.Context, file *io.SectionReader, cacheDir string) (*File, error) {
	engine, err := instance(ctx, cacheDir)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrEngine, err)
	}
	f := &File{ctx: ctx, engine: engine, sizes: map[int]int{}}
	err = f.step(func() {
		opened, err := engine.OpenDocument(&requests.OpenDocument{FileReader: file, FileReaderSize: file.Size()})
		f.document = must(opened, err).Document
		f.Pages = must(engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: f.document})).PageCount
		f.openForm()
	})
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Close frees the file's memory.
func (f *File) Close() {
	if !f.killed && f.engine.Close() != nil {
		_ = f.engine.Kill()
	}
}

// failure carries an error up from one of the many calls that a step makes.
type failure struct{ error }

func must[Response any](response *Response, err error) *Response {
	if err != nil {
		panic(failure{err})
	}
	return response
}

// step runs work, which calls the engine through must, and ends it if it takes too long.
func (f *File) step(work func()) (err error) {
	ctx, cancel := context.WithTimeout(f.ctx, stepLimit)
	defer cancel()
	spare := context.AfterFunc(ctx, func() { _ = f.engine.Kill() })
	defer func() {
		cause := recover()
		failed, expected := cause.(failure)
		switch f.killed = f.killed || !spare(); {
		case cause != nil && !expected:
			panic(cause)
		case f.killed:
			err = ErrExhausted
		case cause == nil:
		case errors.Is(failed.error, failures.ErrPassword) || errors.Is(failed.error, failures.ErrSecurity):
			err = ErrPassword
		case errors.Is(failed.error, failures.ErrPage) || errors.Is(failed.error, failures.ErrFormat) || errors.Is(failed.error, failures.ErrFile) || f.document == "":
			err = errors.New("its structure is broken or cut short")
		default: // PDFium traps when it is refused memory
			err = ErrExhausted
		}
	}()
	work()
	return nil
}

func (f *File) page(number int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: f.document, Index: number - 1}}
}

// Text returns a page as Markdown, and whether it is a picture with little or no text.
func (f *File) Text(number int) (markdown string, scanned bool, err error) {
	const stamp = 100 // a scanner's name, a date and a page number
	err = f.step(func() {
		page := f.page(number)
		pieces, length := f.pieces(page), 0
		for _, piece := range pieces {
			length += len(piece.text)
			f.sizes[piece.points()] += len(piece.text)
		}
		out := layOut(pieces, f.bodySize())
		f.fields(page, out)
		markdown, scanned = out.String(), length < stamp && f.isPicture(page, length == 0)
	})
	return markdown, scanned, err
}

func (f *File) bodySize() (body int) {
	for size, count := range f.sizes {
		if count > f.sizes[body] || count == f.sizes[body] && size < body {
			body = size
		}
	}
	return body
}

// isPicture reports whether images cover much of a page or, on one without text, whether there is anything to see.
func (f *File) isPicture(page requests.Page, textless bool) bool {
	const manyShapes = 50 // text that was turned into outlines
	count := must(f.engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})).Count
	size, covered := must(f.engine.GetPageSize(&requests.GetPageSize{Page: page})), 0.0
	for i := range min(count, 500) {
		object := must(f.engine.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})).PageObject
		if kind := must(f.engine.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})).Type; kind == enums.FPDF_PAGEOBJ_IMAGE || kind == enums.FPDF_PAGEOBJ_FORM && textless {
			if box, err := f.engine.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object}); err == nil {
				covered += float64((box.Right - box.Left) * (box.Top - box.Bottom))
			}
		}
	}
	return covered > size.Width*size.Height/2 || textless && (covered > 0 || count > manyShapes)
}

// Draw returns a page as a PNG image.
func (f *File) Draw(number int) (data *bytes.Buffer, err error) {
	const side = 1600
	data = new(bytes.Buffer)
	err = f.step(func() {
		drawn := must(f.engine.RenderPageInPixels(&requests.RenderPageInPixels{Page: f.page(number), Width: side, Height: side, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT}))
		defer drawn.Cleanup()
		must(data, (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(data, drawn.Result.RenderedImage))
	})
	return data, err
}
