package tests_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/bots"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/browser"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

// TestTour shows each view of the shipped game on each screen, none of which may scroll sideways.
// The picture in docs/inspector.md is its inspector-laptop-Map.png.
func TestTour(t *testing.T) {
	if os.Getenv("MODHOST_SCREENSHOTS") == "" {
		t.Skip("set MODHOST_SCREENSHOTS to a folder for the pictures")
	}
	manifests, err := filepath.Glob("../../../mods/*/manifest.json")
	testkit.Must(t, err)
	mods := t.TempDir()
	for _, manifest := range append(manifests, "../testdata/storm/manifest.json") {
		source := filepath.Dir(manifest)
		if code, _ := filepath.Glob(source + "/*.go"); code != nil {
			testkit.Must(t, modtest.Install(mods, source))
		} else {
			testkit.Must(t, testkit.CopySources(source, filepath.Join(mods, filepath.Base(source))))
		}
	}
	s := serve(t, mods, host.Options{Seed: 1, Save: t.TempDir()}).run()
	for _, name := range []string{"Ada", "Grace"} {
		s.watch(name)
	}
	go bots.Run(t.Context(), "ws"+s.root[len("http"):]+"/", bots.Options{Count: 3, For: time.Hour, Rate: 2})
	b := browser.Start(t)
	for name, screen := range map[string]browser.Screen{"laptop": browser.Laptop, "phone": browser.Phone} {
		t.Run(name, func(t *testing.T) {
			page := b.Open(t, s.Link(), screen)
			shoot := func(picture string) {
				time.Sleep(1200 * time.Millisecond)
				page.Screenshot(fmt.Sprintf("inspector-%s-%s", name, picture))
				if browser.Eval[bool](page, `[...document.querySelectorAll("html, #views, #detail")].some(e => e.scrollWidth > e.clientWidth)`) {
					t.Errorf("%s is too wide for the %s", picture, name)
				}
			}
			page.WaitText("#in-view", "in view")
			shoot("Start")
			open(page, "Entities")
			shoot("Entities")
			open(page, "Network")
			shoot("Network")
			s.do("apply", `{"Entity": "Ada", "Effect": "Swollen"}`)
			s.do("apply", `{"Entity": "Ada", "Effect": "Poison", "Caster": "Grace"}`)
			page.Click(".halves .link")
			open(page, "Map")
			page.Click(".stat summary")
			shoot("Map")
			open(page, "Lag")
			shoot("Lag")
			browser.Eval[int](page, `document.getElementById("views").scrollTop = 560`)
			shoot("Systems")

			cloud := s.do("spawn", `{"Prefab": "Cloud", "Components": {"Cloud": {"Charge": 101}}}`)
			broken := filepath.Join(mods, "storm/Server/Entity/Effects/Hail.json")
			testkit.Write(t, broken, `{"DamageCalculator": {"BaseDamage": {"Poisom": 1}}}`)
			_ = s.Reload()
			open(page, "Problems")
			shoot("Problems")
			open(page, "Logs")
			page.Type("[name=command]", "list\r")
			shoot("Logs")
			s.do("despawn", `{"Entity": "`+cloud+`"}`)
			testkit.Must(t, os.Remove(broken))
			testkit.Must(t, s.Reload())
			page = b.Open(t, s.URL, screen)
			shoot("Locked")
		})
	}
}

func TestTheMapOfACrowdZoomsToItsEntities(t *testing.T) {
	b := browser.Start(t)
	s := serve(t, stormMods(), host.Options{})
	s.crowd(317)
	page := b.Open(t, s.Link(), browser.Laptop)
	page.WaitText("#in-view", "100,489 entities in view")
	page.Screenshot("inspector-laptop-Crowd")
	page.Type(".map canvas", "++++++++")
	page.WaitText(".key", "Other")
	page.Click(".map canvas")
	page.WaitText("#detail", "Position")
	page.Screenshot("inspector-laptop-Crowd-near")
}
