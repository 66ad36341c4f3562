package tests_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit/browser"
)

func open(page *browser.Page, view string) { page.Click("nav [name=" + view + "]") }

// retype replaces what a field holds, and presses Enter.
func retype(page *browser.Page, name, text string) {
	field := fmt.Sprintf("input[name=%q]", name)
	page.Wait(fmt.Sprintf("document.querySelector(%q)", field))
	browser.Eval[bool](page, fmt.Sprintf("(e => (e.focus(), e.value = '', true))(document.querySelector(%q))", field))
	page.Type(field, text+"\r")
}

func TestThePage(t *testing.T) {
	b := browser.Start(t)
	s := serve(t, stormMods(), host.Options{}).run()
	const player = "<b>Ada</b>"
	s.watch(player)
	// Without its slash, the link is redirected, and keeps the prefix and the secret.
	page := b.Open(t, s.root+"/inspector#"+s.Secret, browser.Laptop)

	page.WaitText("#in-view", "1 entity in view")
	page.Click(".map canvas")
	page.WaitText("#detail h2", player)
	open(page, "Network")
	page.WaitText("td", player)
	open(page, "Logs")
	page.WaitText(".line", "<img src=x onerror=alert(1)> brews")
	page.Type("[name=command]", "list\r")
	page.WaitText("#reply", player)

	page.Click("#pause")
	page.WaitText("#state", "paused")
	open(page, "Entities")
	page.Type("[name=prefab]", "Cloud\r")
	page.WaitText("#detail h2", "Cloud")
	cloud := browser.Eval[string](page, `document.querySelector("#detail .top code").textContent`)
	retype(page, "Position.Y", "7")
	eventually(t, "the edit lands", func() bool { return s.field(cloud, "Position", "Y") == "7" })
	at := s.status().Tick
	page.Click("#step")
	page.Wait(`document.querySelector("[name='Position.Y']").value === "7.25"`)
	if now := s.status(); now.Tick != at+1 || !now.Paused {
		t.Errorf("after one step from tick %d, it is %+v", at, now)
	}
	page.Type("[name=effect]", "Swollen\r")
	page.WaitText(".effect", "Swollen")
	page.Type("[name=under]", "Swollen\r")
	page.WaitText("#found", "1–1 of 1")

	retype(page, "acme:storm/Cloud.Charge", "101")
	page.Click("#pause")
	page.WaitText("#banner", "acme:storm")
	open(page, "Problems")
	for _, text := range []string{"acme:storm / strike", "<i>lightning</i>", "at main.strike"} {
		page.WaitText(".fault", text)
	}
	s.do("despawn", `{"Entity": "`+cloud+`"}`)
	page.Click(".lift")
	page.Wait(`document.getElementById("banner").hidden`)
	open(page, "Lag")
	page.WaitText("td", "drift")
	if browser.Eval[bool](page, `document.querySelector("b, i, img") !== null`) {
		t.Error("text has become markup")
	}

	t.Run("the secret is in no address or storage, and lasts through a refresh", func(t *testing.T) {
		if kept := browser.Eval[string](page, "JSON.stringify([location.href, document.cookie, localStorage, sessionStorage])"); strings.Contains(kept, s.Secret) {
			t.Errorf("the secret is in %s", kept)
		}
		page.Do(chromedp.Reload())
		page.WaitText("td", "drift")
	})

	t.Run("it is locked without the secret", func(t *testing.T) {
		b.Open(t, s.URL, browser.Phone).WaitText("#locked", "modhost ctl link")
		wrong := b.Open(t, s.URL+"#WRONG", browser.Phone)
		wrong.WaitText("#locked", "modhost ctl link")
		eventually(t, "the refusal is logged", func() bool { return strings.Contains(strings.Join(wrong.TakeErrors(), ""), "401") })
	})

	t.Run("another site can neither call nor frame it, even with the secret", func(t *testing.T) {
		other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html><p>Another site") }))
		defer other.Close()
		site := b.Open(t, other.URL, browser.Phone)
		outcome := browser.Eval[string](site, fmt.Sprintf(`(async () => {
			const post = (options) => fetch(%[1]q + "api/pause", {method: "POST", headers: {Authorization: "Bearer %[2]s"}, ...options});
			await post({mode: "no-cors"});
			await new Promise((onload) => document.body.append(Object.assign(document.createElement("iframe"), {src: %[1]q, onload})));
			return post().then(() => "read", () => "refused");
		})()`, s.URL, s.Secret))
		if outcome != "refused" || s.status().Paused {
			t.Errorf("the call was %s, and the world is %+v", outcome, s.status())
		}
		logged := ""
		eventually(t, "the frame and the call are blocked", func() bool {
			logged += strings.Join(site.TakeErrors(), "\n")
			return strings.Contains(logged, "frame-ancestors") && strings.Contains(logged, "ERR_FAILED")
		})
	})
}
