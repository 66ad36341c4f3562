package tests_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/inspector"
	"github.com/modhost/modhost/internal/testkit"
)

// sleeper is a host in a bubble of fake time, whose systems take as long as they sleep.
type sleeper struct {
	*host.Host
	t   *testing.T
	nap time.Duration
}

func newSleeper(t *testing.T, mods string, options host.Options) *sleeper {
	s := &sleeper{t: t}
	options.Setup = func(h *host.Host) error {
		ring := ecs.NewEvent[struct{}](h.World(), "Ring")
		testkit.Must(t, h.World().AddSystem(ecs.System{Name: "doze", Run: func(*ecs.Tick) { time.Sleep(s.nap) }}))
		testkit.Must(t, h.World().AddSystem(ecs.System{Name: "snooze", On: ecs.Handle(ring), Run: func(*ecs.Tick) { time.Sleep(2 * time.Millisecond) }}))
		return h.World().AddPhase("Alarm", func() {
			time.Sleep(time.Millisecond)
			ring.Post(h.World(), ecs.Nobody, struct{}{})
			h.World().Settle()
		})
	}
	var err error
	s.Host, err = host.Open(mods, quiet(options))
	testkit.Must(t, err)
	t.Cleanup(s.Close)
	return s
}

// request comes from a peer, with headers as names and values.
func (s *sleeper) request(method, path, peer string, headers ...string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(method, "http://localhost"+path, nil), httptest.NewRecorder()
	request.RemoteAddr = peer
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	s.Handler().ServeHTTP(answer, request)
	return answer
}

const local = "127.0.0.1:1"

func (s *sleeper) call(name string, answer any) {
	body := s.request(http.MethodPost, "/inspector/api/"+name, local, "Authorization", "Bearer "+s.InspectorSecret()).Body
	testkit.Must(s.t, json.NewDecoder(body).Decode(answer))
}

func TestTimeIsPutDownToWhatTookItOnlyWhileSomeoneLooks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSleeper(t, stormMods(), host.Options{Workers: 1})
		s.nap = 4 * time.Millisecond
		var lag inspector.Lag
		s.Step()
		s.call("lag", &lag)
		for range 400 {
			s.Step()
		}
		s.call("lag", &lag)
		want := map[string]float64{"doze": 4, "snooze": 2, "Alarm": 1}
		for _, system := range lag.Systems {
			if system.MeanMs != want[system.Name] || system.MostMs != want[system.Name] || system.Fuel > 0 != (system.Name == "acme:storm/greet") {
				t.Errorf("got %+v, want %v ms", system, want[system.Name])
			}
			delete(want, system.Name)
		}
		if storm := lag.Mods[0]; len(want) > 0 || len(lag.History) != 300 || lag.History[0].Ms != 7 || storm.Fuel == 0 || storm.MemoryBytes == 0 {
			t.Errorf("%v are missing; %d ticks, from %+v; %+v", want, len(lag.History), lag.History[0], storm)
		}

		time.Sleep(6 * time.Second)
		s.Step()
		s.Step()
		s.World().TakeCosts(func(c ecs.Cost) {
			if c.Time+time.Duration(c.Fuel) != 0 {
				t.Errorf("with nobody looking, it measured %+v", c)
			}
		})
		if s.call("lag", &lag); lag.Ticks != 0 {
			t.Errorf("with nobody looking, it kept %d ticks", lag.Ticks)
		}
	})
}

func TestHealthFailsOnlyWhileTheTickIsStalled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSleeper(t, stormMods(), host.Options{Workers: 1})
		expect := func(after time.Duration, status int, text string) {
			t.Helper()
			time.Sleep(after)
			if got := s.request(http.MethodGet, "/healthz", local); got.Code != status || !strings.HasPrefix(got.Body.String(), text) {
				t.Errorf("got %d %q, want %d %q", got.Code, got.Body, status, text)
			}
		}
		s.call("pause", new(any))
		runUntilCleanup(t, s.Host)
		expect(time.Minute, 200, "ok\n")
		s.Between(func() { s.nap = time.Minute })
		s.call("resume", new(any))
		expect(9*time.Second, 200, "ok\n")
		expect(2*time.Second, 503, "stalled")
		if got := s.request(http.MethodGet, "/metrics", local); got.Code != http.StatusOK {
			t.Errorf("while stalled, /metrics gives %d", got.Code)
		}
		expect(50*time.Second, 200, "ok\n")
	})
}

func TestWhoMayReadMetrics(t *testing.T) {
	const far = "192.0.2.1:1"
	s, public := newSleeper(t, stormMods(), host.Options{}), newSleeper(t, stormMods(), host.Options{PublicMetrics: true})
	for name, c := range map[string]struct {
		got  *httptest.ResponseRecorder
		want int
	}{
		"this machine":       {s.request(http.MethodGet, "/metrics", local), 200},
		"another":            {s.request(http.MethodGet, "/metrics", far), 403},
		"through a proxy":    {s.request(http.MethodGet, "/metrics", local, "X-Forwarded-For", "192.0.2.1"), 403},
		"with the secret":    {s.request(http.MethodGet, "/metrics", far, "Authorization", "Bearer "+s.InspectorSecret()), 200},
		"if they are public": {public.request(http.MethodGet, "/metrics", far), 200},
	} {
		if c.got.Code != c.want {
			t.Errorf("%s: got %d, want %d", name, c.got.Code, c.want)
		}
	}
}
