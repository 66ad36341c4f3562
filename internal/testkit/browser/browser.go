// Package browser drives pages in headless Chromium. Its methods fail the test in place of returning errors.
package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/modhost/modhost/internal/testkit"
)

// patience bounds each action. It is long because only a failing test waits for it.
const patience = 45 * time.Second

// A Screen is the size of a page, in CSS pixels.
type Screen struct {
	Width, Height int64
	Touch         bool
}

// The screens that pages are made for.
var (
	Laptop = Screen{Width: 1280, Height: 800}
	Phone  = Screen{Width: 390, Height: 844, Touch: true}
)

// Browser is one Chromium process.
type Browser struct{ ctx context.Context }

// Start runs Chromium until the test ends. It skips the test as [testkit.OnlyExercises] does.
func Start(t testing.TB) *Browser {
	t.Helper()
	testkit.OnlyExercises(t, "chromium")
	// Chromium's sandbox refuses to run as root, and the only pages here are the project's own.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.NoSandbox, chromedp.DisableGPU, chromedp.StartTimeout(patience))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(release)
	ctx, stop := chromedp.NewContext(allocator)
	t.Cleanup(stop)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	return &Browser{ctx}
}

// Page is a window with storage and cookies of its own.
type Page struct {
	t   testing.TB
	ctx context.Context

	mutex  sync.Mutex
	errors []string
}

// Open loads a URL in a new page. An error on its console fails the test, unless [Page.TakeErrors] has taken it.
func (b *Browser) Open(t testing.TB, url string, screen Screen) *Page {
	t.Helper()
	ctx, stop := chromedp.NewContext(b.ctx, chromedp.WithNewBrowserContext())
	p := &Page{t: t, ctx: ctx}
	console := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range console {
			if err == nil && (message.Type == chromedp.ConsoleError || message.IsException()) {
				p.mutex.Lock()
				p.errors = append(p.errors, fmt.Sprintf("%s:%d: %s", message.URL, message.Line+1, message.Text))
				p.mutex.Unlock()
			}
		}
	})
	t.Cleanup(func() {
		errors := p.TakeErrors()
		stop()
		listening.Wait()
		for _, message := range slices.Compact(errors) {
			t.Errorf("the console has an error: %s", message)
		}
	})
	p.resize(screen)
	p.Do(chromedp.Navigate(url))
	return p
}

// TakeErrors returns the console's errors so far, and forgets them.
func (p *Page) TakeErrors() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	errors := p.errors
	p.errors = nil
	return errors
}

// Run runs any action of chromedp.
func Run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		p.t.Fatal(err)
	}
	return result
}

// Do runs actions that have no result.
func (p *Page) Do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	Run(p, chromedp.Steps(actions...))
}

// Eval returns the value of a JavaScript expression, or of the promise that it gives.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return Run(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Wait returns once a JavaScript expression is truthy.
func (p *Page) Wait(expression string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !Eval[bool](p, "!!("+expression+")"); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never true: %s\nThe page says:\n%s", expression, Eval[string](p, "document.body.innerText"))
		}
	}
}

// WaitText returns once a visible element that matches a CSS selector contains a text.
func (p *Page) WaitText(selector, text string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf("[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.textContent.includes(%q))", selector, text))
}

// Click waits for an element to be visible, and clicks it.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Type waits for an element to be visible, and types into it. "\r" is the Enter key.
func (p *Page) Type(selector, text string) {
	p.t.Helper()
	p.Do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

// Hold presses the key that has a code such as "KeyW", until release is called.
func (p *Page) Hold(code string) (release func()) {
	p.t.Helper()
	send := func(kind input.DispatchKeyEventType) {
		p.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code})
			return err
		}))
	}
	send(input.DispatchKeyEventTypeKeyDown)
	return func() { send(input.DispatchKeyEventTypeKeyUp) }
}

// resize gives the page another screen.
func (p *Page) resize(screen Screen) {
	p.t.Helper()
	var options []chromedp.EmulateViewportOption
	if screen.Touch {
		options = append(options, chromedp.EmulatePortrait, chromedp.EmulateMobile, chromedp.EmulateTouch)
	}
	p.Do(chromedp.EmulateViewport(screen.Width, screen.Height, options...))
}

// Screenshot writes NAME.png into the folder that MODHOST_SCREENSHOTS names, and does nothing if that is unset.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	folder := os.Getenv("MODHOST_SCREENSHOTS")
	if folder == "" {
		return
	}
	if err := os.WriteFile(filepath.Join(folder, name+".png"), Run(p, chromedp.CaptureScreenshot()), 0o600); err != nil {
		p.t.Fatal(err)
	}
}
