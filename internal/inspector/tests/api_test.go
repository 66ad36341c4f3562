package tests_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"math"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/inspector"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

func TestCallsNeedTheSecretAndThePagesOwnOrigin(t *testing.T) {
	s, other := serve(t, stormMods(), host.Options{}), host.NewInspector()
	right := "Bearer " + s.Secret
	for name, c := range map[string]struct {
		method string
		header http.Header
		want   int
	}{
		"no secret":             {"POST", http.Header{}, 401},
		"no secret, by GET":     {"GET", http.Header{}, 401},
		"a preflight":           {"OPTIONS", http.Header{"Origin": {"http://other.test"}}, 401},
		"another host's secret": {"POST", http.Header{"Authorization": {"Bearer " + other.Secret()}}, 401},
		"a part of the secret":  {"POST", http.Header{"Authorization": {right[:len(right)-1]}}, 401},
		"another origin":        {"POST", http.Header{"Authorization": {right}, "Origin": {"http://other.test"}}, 403},
		"another port":          {"POST", http.Header{"Authorization": {right}, "Sec-Fetch-Site": {"same-site"}}, 403},
		"GET":                   {"GET", http.Header{"Authorization": {right}}, 405},
	} {
		request, err := http.NewRequest(c.method, s.URL+"api/pause", nil)
		testkit.Must(t, err)
		request.Header = c.header
		response, err := http.DefaultClient.Do(request)
		testkit.Must(t, err)
		response.Body.Close()
		if response.StatusCode != c.want || response.Header.Get("Access-Control-Allow-Origin") != "" || s.status().Paused {
			t.Errorf("%s: got %s with %v, want %d and no effect", name, response.Status, response.Header, c.want)
		}
	}
}

func TestChangesTakeHoldAndAreReplayed(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		s, file := serve(t, stormMods(), host.Options{Engine: engine}), filepath.Join(t.TempDir(), "run")
		testkit.Must(t, s.Record(file))
		s.do("step", "{}")
		cloud := s.do("spawn", `{"Prefab": "Cloud", "Components": {"Position": [1, 2, 3], "Cloud": {"Strikes": 18446744073709551615}}}`)
		doomed := s.do("spawn", `{"Components": {"Velocity": {}}}`)
		on := func(call, rest string) { s.do(call, fmt.Sprintf(`{"Entity": %q, %s}`, cloud, rest)) }
		on("set", `"Component": "Cloud", "Field": "Motto", "Value": "a \"b\""`)
		on("set", `"Component": "acme:storm/Cloud", "Field": "Chases", "Value": "`+doomed+`"`)
		on("set", `"Component": "Nameplate", "Value": "{}"`)
		on("set", `"Component": "Nameplate", "Value": "null"`)
		on("apply", `"Effect": "Swollen"`)
		on("apply", `"Effect": "Poison", "Duration": 9`)
		on("apply", `"Effect": "Slow"`)
		on("remove", `"Effect": "Slow"`)
		on("stat", `"Stat": "Health", "Value": 120`)
		shown := ask[inspector.Entity](s, "show", `{"Entity": "`+cloud+`"}`)
		if health := shown.Stats[0]; health.Value != 120 || !strings.Contains(health.Why, "Swollen is from acme:storm") ||
			len(shown.Effects) != 2 || *shown.Effects[1].SecondsLeft != 9 || !slices.Contains(shown.Tags, "Wet") {
			t.Errorf("got %+v", shown)
		}
		s.do("despawn", `{"Entity": "`+doomed+`"}`)
		s.do("set", `{"Entity": "world", "Component": "Weather", "Field": "Wind", "Value": "0.1"}`)

		on("set", `"Component": "Cloud", "Field": "Charge", "Value": "101"`)
		s.do("step", `{"Ticks": 8}`)
		if report := ask[inspector.ProblemReport](s, "problems", "{}"); report.TotalFaults != 5 || len(report.Quarantined) != 1 {
			t.Errorf("got %+v, want five faults and a quarantine", report)
		}
		s.do("lift", `{"Mod": "acme:storm"}`)
		s.do("step", `{"Ticks": 2}`)
		got := []any{
			s.field(cloud, "Position", "Y"), s.field(cloud, "Cloud", "Strikes"), s.field(cloud, "Cloud", "Motto"), s.field(cloud, "Cloud", "Chases"),
			s.field(cloud, "Nameplate", "Text"), s.field("world", "Weather", "Wind"), s.status().Entities, len(s.status().Quarantined),
		}
		if want := []any{"3.75", "18446744073709551615", `a "b"`, doomed, "absent", "0.1", 1, 0}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}

		testkit.Must(t, s.StopRecording())
		replayed, err := host.Replay(t.Context(), file, "", host.ReplayOptions{Options: quiet(host.Options{Engine: engine})})
		if testkit.Must(t, err); replayed.Difference != nil || replayed.Hash != s.Hash() {
			t.Errorf("the replay gave %+v, want the hash %s", replayed, s.Hash())
		}
	})
}

func TestABadRequestSaysWhyAndChangesNothing(t *testing.T) {
	s := serve(t, stormMods(), host.Options{})
	cloud, rock := s.do("spawn", `{"Prefab": "Cloud"}`), s.do("spawn", `{"Components": {"Position": {}}}`)
	before := s.Hash()
	for request, want := range map[string]string{
		`spawn {}`:                 "give a prefab",
		`spawn {"Prefab": "Clod"}`: `did you mean "Cloud"`,
		`spawn {"Prefabs": []}`:    "unknown field",
		`spawn {"Prefab": "Cloud", "Components": {"Position": {"W": 1}}}`:                            `"W"`,
		`spawn {"Components": {"Account": {}}}`:                                                      "only the host",
		`set {"Entity": "CLOUD", "Component": "Cloud", "Value": "{\"Charge\": 5, \"Strikes\": -1}"}`: "Strikes",
		`set {"Entity": "CLOUD", "Component": "Position", "Field": "X", "Value": "1e99"}`:            "X",
		`set {"Entity": "CLOUD", "Component": "Position", "Field": "X", "Value": "east"}`:            "not JSON",
		`set {"Entity": "CLOUD", "Component": "Position", "Field": "X", "Value": ""}`:                "not JSON",
		`set {"Entity": "CLOUD", "Component": "Cloud", "Field": "Chases", "Value": "9v9"}`:           "9v9",
		`set {"Entity": "CLOUD", "Component": "Positiom", "Value": "{}"}`:                            `did you mean "Position"`,
		`stat {"Entity": "CLOUD", "Stat": "Health", "Value": 1e300}`:                                 "",
		`apply {"Entity": "ROCK", "Effect": "Poison"}`:                                               "Living",
		`apply {"Entity": "CLOUD", "Effect": "Poison", "Duration": -1}`:                              "",
		`apply {"Entity": "CLOUD", "Effect": "Winded"}`:                                              "Sprinting",
		`remove {"Entity": "CLOUD", "Effect": "Poison"}`:                                             "does not have",
		`despawn {"Entity": "4294967295v1"}`:                                                         "4294967295v1",
		`show {"Entity": "Nobody"}`:                                                                  "neither",
		`lift {"Mod": "acme:storm"}`:                                                                 "not quarantined",
		`lift {"Mod": "acme:strom"}`:                                                                 "did you mean",
		`step {"Ticks": 10001}`:                                                                      "10000",
		`find {"Effect": "Poisom"}`:                                                                  `did you mean "Poison"`,
		`find {"Tag": "Wat"}`:                                                                        "unknown tag",
		`find {"Offset": -1}`:                                                                        "offset",
		`map {"X1": 1e300, "Z1": 1}`:                                                                 "area",
		`terrain {}`:                                                                                 "area",
		`save {}`:                                                                                    "no save",
		`conjure {}`:                                                                                 "no such call",
	} {
		call, body, _ := strings.Cut(strings.NewReplacer("CLOUD", cloud, "ROCK", rock).Replace(request), " ")
		if err := s.Call(t.Context(), call, json.RawMessage(body), new(any)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "EOF") {
			t.Errorf("%s: got %v, want an error with %q", request, err, want)
		}
		if s.Hash() != before {
			t.Fatalf("%s changed the world", request)
		}
	}
}

// crowd fills a world with a square of living entities, a block apart, every third of which is slowed.
func (s *server) crowd(side int) {
	s.Between(func() {
		for i := range side * side {
			e := s.World().Spawn(s.Position.Value(abi.Position{X: float32(i % side), Z: float32(i / side)}), s.Living.Value(abi.Living{}))
			if i%3 == 0 {
				_, err := s.Effects().Apply(effects.Application{Target: e, Effect: schema.AssetOf("Slow")})
				testkit.Must(s.t, err)
			}
		}
	})
}

func TestACrowdIsPagedAndCounted(t *testing.T) {
	s := serve(t, stormMods(), host.Options{})
	s.crowd(150)
	lost := s.World().Spawn(s.Position.Value(abi.Position{X: float32(math.NaN()), Z: float32(math.Inf(1))}))
	s.do("spawn", `{"Prefab": "Cloud"}`)

	page := ask[inspector.Found](s, "find", `{"Components": ["Position", "Living"], "Effect": "Slow", "Offset": 7490}`)
	if page.Total != 7500 || len(page.Entities) != 10 || page.Entities[9].Entity != "22497v1" {
		t.Errorf("got %+v", page)
	}
	if wet := ask[inspector.Found](s, "find", `{"Tag": "Wet"}`); wet.Total != 1 || wet.Entities[0].Model != "Cloud" {
		t.Errorf("got %+v", wet)
	}
	whole, counted := ask[inspector.Map](s, "map", `{"X0": -1, "Z0": -1, "X1": 200, "Z1": 200}`), 0
	for _, count := range whole.Grid.Counts {
		counted += count
	}
	if whole.InView != 22501 || counted != 22501 || len(whole.Dots) != 0 || *whole.Bounds != (inspector.Area{X1: 149, Z1: 149}) {
		t.Errorf("%d in view, %d counted and %d named, within %v", whole.InView, counted, len(whole.Dots), whole.Bounds)
	}
	if corner := ask[inspector.Map](s, "map", `{"X0": 140, "Z0": 148, "X1": 149, "Z1": 149}`); corner.Grid != nil || len(corner.Dots) != 20 {
		t.Errorf("got %+v", corner)
	}
	if x := s.field(lost.String(), "Position", "X"); x != "NaN" {
		t.Errorf("X is %s", x)
	}
}

func TestLookingChangesNothing(t *testing.T) {
	watched, alone := serve(t, stormMods(), host.Options{}), serve(t, stormMods(), host.Options{})
	for _, s := range []*server{watched, alone} {
		s.do("spawn", `{"Prefab": "Cloud"}`)
	}
	const area = `{"X0": -200, "Z0": -100, "X1": 100, "Z1": 100}`
	for range 3 {
		for call, request := range map[string]string{"lag": "{}", "network": "{}", "catalog": "{}", "find": "{}", "map": area, "terrain": area, "show": `{"Entity": "0v1"}`} {
			ask[any](watched, call, request)
		}
		watched.Step()
		alone.Step()
	}
	if watched.Hash() != alone.Hash() {
		t.Error("the world that was looked at differs")
	}
	picture, err := png.Decode(bytes.NewReader(ask[inspector.Ground](watched, "terrain", area).PNG))
	testkit.Must(t, err)
	_, _, _, unloaded := picture.At(0, 0).RGBA()
	if red, green, _, _ := picture.At(200, 100).RGBA(); unloaded != 0 || green <= red {
		t.Errorf("the origin is %v, and the far corner %v; want grass and nothing", picture.At(200, 100), picture.At(0, 0))
	}
}

func TestBandwidthIsToldByClientAndComponent(t *testing.T) {
	s := serve(t, stormMods(), host.Options{}).run()
	s.watch("Ada")
	ask[any](s, "network", "{}")
	s.do("spawn", `{"Prefab": "Cloud"}`)
	eventually(t, "the cloud is counted", func() bool {
		n := ask[inspector.Network](s, "network", "{}")
		return n.Rate > 0 && n.Players[0].Name == "Ada" && n.Players[0].Rate > 0 &&
			slices.ContainsFunc(n.Types, func(r inspector.TypeRate) bool { return r.Name == "acme:storm/Cloud" })
	})
	if err := s.Call(t.Context(), "despawn", map[string]string{"Entity": "ada"}, new(any)); err == nil || !strings.Contains(err.Error(), "kick") {
		t.Errorf("despawning a player gave %v", err)
	}
}

func TestAClientThatKeepsSendingOutlastsAPause(t *testing.T) {
	s := serve(t, stormMods(), host.Options{}).run()
	c := s.join("Ada")
	defer c.Close()
	session := s.Connect(host.Identity{ID: "grace", Name: "Grace"}, wire.Raw, false)
	eventually(t, "both are online", func() bool { return s.status().Players == 2 })
	s.do("pause", "{}")
	at := s.status().Tick
	// Receive waits while a session's queue is full, as a connection's reader then would, deaf to pongs.
	frame, _, err := c.Message("acme:storm/Shout", struct{ Loudness uint8 }{1})
	testkit.Must(t, err)
	for range 400 {
		testkit.Must(t, session.Receive(t.Context(), frame))
	}
	if now := s.status(); now.Tick != at || now.Players != 2 {
		t.Errorf("paused at tick %d, it is now %+v", at, now)
	}
	s.do("resume", "{}")
	for range at + 5 {
		testkit.Must(t, c.Next(t.Context()))
	}
}

// With 40 clients, a third are weighed on each tick, so that the estimate is exact over three.
func TestTrafficCountsEachClientsBits(t *testing.T) {
	for _, clients := range []int{2, 40} {
		s := serve(t, stormMods(), host.Options{})
		cloud := s.do("spawn", `{"Prefab": "Cloud"}`)
		var sessions []*host.Session
		for i := range clients {
			sessions = append(sessions, s.Connect(host.Identity{ID: fmt.Sprint(i), Name: fmt.Sprint("player", i)}, wire.Zstd, false))
		}
		step := func() {
			s.Step()
			for _, session := range sessions {
				testkit.Must(t, session.Outbox.Drain(func([]byte) error { return nil }))
			}
		}
		for range 60 {
			step()
		}
		s.Sync().CountTraffic(true)
		for charge := range 3 {
			s.do("set", fmt.Sprintf(`{"Entity": %q, "Component": "Cloud", "Field": "Charge", "Value": "%d.5"}`, cloud, charge))
			step()
		}
		if got := s.Sync().Traffic(); got["acme:storm/Cloud"] != int64(3*32*clients) || got["Position"] != int64(3*clients) {
			t.Errorf("with %d clients, got %v; want 32 bits for each change of a float, and one for each steady move", clients, got)
		}
	}
}
