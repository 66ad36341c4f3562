// These tests of package web are kept apart, or `go mod tidy` would make embedders fetch the engines and browser drivers that they use.
package tests_test

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/browser"
	"github.com/modhost/modhost/internal/testkit/modtest"
	"github.com/modhost/modhost/schema"
)

// server is a host that runs in real time on loopback.
type server struct {
	*host.Host
	t       *testing.T
	address string
	stop    func()
}

func serve(t *testing.T, mods, address string) *server {
	h, err := host.Open(mods, host.Options{Seed: 1, CacheDir: t.TempDir(), Logger: slog.New(slog.DiscardHandler), OnFault: func(f host.Fault) { t.Error(f) }})
	testkit.Must(t, err)
	listener, err := net.Listen("tcp", address)
	testkit.Must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { h.Run(ctx) })
	running.Go(func() { _ = h.Serve(ctx, listener) })
	s := &server{h, t, listener.Addr().String(), sync.OnceFunc(func() {
		cancel()
		running.Wait()
		h.Close()
	})}
	t.Cleanup(s.stop)
	return s
}

func (s *server) join(b *browser.Browser, name string, screen browser.Screen) *browser.Page {
	page := b.Open(s.t, "http://"+s.address, screen)
	drawSeldom(page)
	page.Type("#join-name", name)
	shoot(page, "join")
	page.Click("#play")
	return page
}

// with runs work between ticks, with a player's entity.
func (s *server) with(name string, work func(e ecs.Entity) error) {
	var err error
	s.Between(func() {
		player, _ := s.FindPlayer(name)
		err = work(player.Entity)
		s.Settle()
	})
	testkit.Must(s.t, err)
}

func (s *server) apply(name string, a effects.Application) {
	s.with(name, func(e ecs.Entity) error {
		a.Target = e
		_, err := s.Effects().Apply(a)
		return err
	})
}

// waitUntilEast waits for a player to be a block east of where they were when it was called.
func (s *server) waitUntilEast(name string) {
	x := func() (x float32) {
		s.with(name, func(e ecs.Entity) error {
			at, err := s.Position.Of(s.World(), e)
			x = at.X
			return err
		})
		return x
	}
	for start, deadline := x(), time.Now().Add(time.Minute); x() < start+1; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("%s does not walk", name)
		}
	}
}

// drawSeldom spares the processor, which does all the drawing where there is no screen.
func drawSeldom(page *browser.Page) {
	browser.Eval[bool](page, `!(window.requestAnimationFrame = (draw) => setTimeout(draw, 250))`)
}

func shoot(page *browser.Page, view string) {
	page.Screenshot(fmt.Sprint(view, "-", browser.Eval[int](page, "innerWidth")))
}

func touch(page *browser.Page, kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
	page.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, points...)})
		return err
	}))
}

func TestTwoPlayTheGame(t *testing.T) {
	b := browser.Start(t)
	mods := t.TempDir()
	testkit.Must(t, modtest.Install(mods, "../../mods/meadow", "../../mods/hunt", "../../mods/venom", "../../mods/shepherd"))
	testkit.Must(t, testkit.CopySources("../../mods/witchcraft", filepath.Join(mods, "witchcraft")))
	// Nothing but the test may hurt the players, and a busy machine is no fault of a mod's.
	testkit.Write(t, filepath.Join(mods, "hunt/Server/Species/Wolf.json"), `{}`)
	testkit.Write(t, filepath.Join(mods, "venom/Server/Species/Toad.json"), `{}`)
	testkit.Write(t, filepath.Join(mods, "modhost.json"), `{"ViewRadius": 2, "Limits": {"DeadlineSeconds": 60}}`)
	s := serve(t, mods, "127.0.0.1:0")

	const markup = `<img src=x onerror=alert(1)>`
	ann, bob := s.join(b, "Ann", browser.Laptop), s.join(b, markup, browser.Phone)
	ann.WaitText("#players", markup)
	bob.WaitText("#players", "Ann")

	t.Log("they walk, by keyboard and by touch")
	release := ann.Hold("KeyD")
	s.waitUntilEast("Ann")
	release()
	touch(bob, input.DispatchTouchEventTypeTouchStart, &input.TouchPoint{X: 100, Y: 560})
	touch(bob, input.DispatchTouchEventTypeTouchMove, &input.TouchPoint{X: 160, Y: 560})
	s.waitUntilEast(markup)
	shoot(bob, "walking")
	touch(bob, input.DispatchTouchEventTypeTouchEnd)

	t.Log("one is poisoned, and the other sees it")
	s.apply("Ann", effects.Application{Effect: schema.AssetOf("Blight"), Stacks: 2})
	bob.WaitText(".player:not(.you)", "Blight")
	ann.WaitText("#effects", "×2")
	ann.Hold("Digit2")()
	ann.WaitText("#effects", "Mend")
	bob.Wait(`!document.querySelector("#players").textContent.includes("Blight")`)

	t.Log("an edited effect takes hold on the same connections")
	ann.Click(".spell:nth-child(3)")
	ann.WaitText("#effects", "60 left")
	connections := `(window.interrupted ??= (new MutationObserver(() => window.interrupted.push(1)).observe(document.querySelector("#curtain"), {attributes: true}), [])).length`
	browser.Eval[int](bob, connections)
	testkit.Write(t, filepath.Join(mods, "shepherd/Server/Entity/Effects/Ward.json"), `{"Duration": 60, "Absorb": {"Amount": 75}}`)
	testkit.Must(t, s.Reload())
	at := browser.Eval[[]float64](bob, `(r => [r.x + 20, r.y + 20])(document.querySelector(".spell:nth-child(3)").getBoundingClientRect())`)
	bob.Do(chromedp.TapXY(at[0], at[1]))
	bob.WaitText("#effects", "75 left")
	if browser.Eval[int](bob, connections) != 0 {
		t.Error("the reload interrupted the game")
	}

	t.Log("chat and commands work, and stay text")
	bob.Click("#talk")
	bob.Type("#line", "<b>hello</b>\r")
	ann.WaitText("#log", markup+": <b>hello</b>")
	ann.Do(chromedp.KeyEvent("/nonsense\r"))
	ann.WaitText("#log .error", "nonsense")
	if n := browser.Eval[int](ann, `document.querySelectorAll("img, #log b").length`); n != 0 {
		t.Errorf("text became %d elements", n)
	}
	shoot(ann, "chat")
	shoot(bob, "chat")

	t.Log("a player dies, and comes back")
	for name, page := range map[string]*browser.Page{"Ann": ann, markup: bob} {
		s.with(name, func(e ecs.Entity) error {
			_, err := s.Effects().Damage(effects.Hit{Target: e, Cause: schema.AssetOf("OutOfWorld"), Amount: 1000})
			return err
		})
		page.WaitText("#death", "You were killed by the void.")
		shoot(page, "death")
	}
	bob.WaitText("#log", "Ann died of the void")
	ann.Wait(`document.querySelector("#death").hidden`)
	ann.WaitText("#stats", "100 / 100")
}

func TestThePageServesAnyModsAndSaysWhatBecomesOfTheConnection(t *testing.T) {
	b := browser.Start(t)
	s := serve(t, "../testdata/lab", "127.0.0.1:0")
	ann := s.join(b, "Ann", browser.Laptop)
	ann.WaitText("#help", "These mods take no movement message")
	s.with("Ann", func(ecs.Entity) error { return exhibit(s.Host) })
	ann.WaitText("#players", "Lantern")
	s.apply("Ann", effects.Application{Effect: schema.AssetOf("Shell")})
	ann.WaitText("#effects", "Shell")
	shoot(ann, "other-mods")

	example, err := os.ReadFile("../testdata/example.js")
	testkit.Must(t, err)
	heard := browser.Eval[string](ann, fmt.Sprintf("%s new Promise((print) => greet(%q, print))", strings.Replace(string(example), "export ", "", 1), "ws://"+s.address))
	if heard != "Robin: I am at 0, 0 with 100 health" {
		t.Errorf("the docs' example heard %q", heard)
	}

	thief := s.join(b, "ann", browser.Phone)
	thief.WaitText("#problem", "belongs to another player")
	shoot(thief, "refused")

	ann.Do(chromedp.Reload())
	drawSeldom(ann)
	ann.Click("#play")
	ann.WaitText("#effects", "Shell")

	s.with("Ann", func(ecs.Entity) error {
		player, _ := s.FindPlayer("Ann")
		s.Kick(player.PlayerID(), "<i>behave</i>")
		return nil
	})
	ann.WaitText("#problem", "Disconnected. <i>behave</i>")
	shoot(ann, "disconnected")
	ann.Click("#play")
	ann.WaitText("#name", "Ann")

	s.stop()
	ann.WaitText("#waiting", "Reconnecting")
	shoot(ann, "reconnecting")
	serve(t, "../testdata/lab", s.address)
	ann.WaitText("#name", "Ann")
	for _, message := range ann.TakeErrors() {
		if !strings.Contains(message, "WebSocket connection to") {
			t.Error(message)
		}
	}
}

// exhibit spawns entities that the page has no art for.
func exhibit(h *host.Host) (err error) {
	w := h.World()
	at := func(x float32) ecs.Value { return h.Position.Value(abi.Position{X: x, Z: 3}) }
	w.Spawn(at(-6))
	w.Spawn(at(-3), builtIn(w, abi.Block{Block: abi.BlockID(schema.AssetOf("Wood"))}, &err))
	w.Spawn(at(0), h.Living.Value(abi.Living{}), builtIn(w, abi.Model{Model: abi.ModelID(schema.AssetOf("Yeti")), Scale: 2}, &err))
	w.Spawn(at(4), builtIn(w, abi.DynamicLight{Color: 0xffcc66, Radius: 3}, &err), builtIn(w, abi.Nameplate{Text: schema.TextOf[[64]byte]("Lantern")}, &err))
	return err
}

func builtIn[T any](w *ecs.World, value T, failure *error) ecs.Value {
	component, err := ecs.ComponentOf[T](w, strings.TrimPrefix(fmt.Sprintf("%T", value), "abi."))
	if err != nil {
		*failure = err
	}
	return component.Value(value)
}
