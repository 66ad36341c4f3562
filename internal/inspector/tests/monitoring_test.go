package tests_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/inspector"
	"github.com/modhost/modhost/internal/testkit"
)

func (s *server) get(path string) string {
	response, err := http.Get(s.root + path)
	testkit.Must(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	testkit.Must(s.t, err)
	return string(body)
}

func TestMetricsAndProblemsFollowTheWorldAndItsMods(t *testing.T) {
	mods := t.TempDir()
	testkit.Must(t, os.CopyFS(mods, os.DirFS(stormMods())))
	s := serve(t, mods, host.Options{Save: t.TempDir()}).run()
	expect := func(lines ...string) {
		t.Helper()
		for _, line := range lines {
			eventually(t, line, func() bool { return strings.Contains(s.get("/metrics"), "\nmodhost_"+line+"\n") })
		}
	}
	s.watch("Ada")
	s.do("spawn", `{"Prefab": "Cloud", "Components": {"Cloud": {"Charge": 101}}}`)
	s.do("save", "{}")
	expect("players 1", "joins_total 1", "accounts 1", "entities 2", "save_seconds_count 1", `mod_quarantined{mod="acme:storm"} 1`, `mod_faults_total{mod="acme:storm"} 5`)
	s.do("pause", "{}")
	expect("paused 1")
	for line := range strings.Lines(s.get("/metrics")) {
		if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "modhost_") || strings.Contains(line, "Ada") || strings.Contains(line, "127.0.0.1") ||
			line == "modhost_sent_bytes_total 0\n" || line == "modhost_tick_seconds_count 0\n" || line == "modhost_save_bytes 0\n" {
			t.Errorf("there is a line %q", line)
		}
	}

	config := filepath.Join(mods, "modhost.json")
	testkit.Write(t, config, `{"Disabel": []}`)
	err := s.Call(t.Context(), "reload", nil, new(any))
	if report := ask[inspector.ProblemReport](s, "problems", "{}"); err == nil || len(report.Errors) != 1 || report.Errors[0].File != config {
		t.Errorf("got %v and %+v", err, report.Errors)
	}
	testkit.Write(t, config, `{"Disable": ["acme:storm"]}`)
	testkit.Write(t, filepath.Join(mods, "calm/manifest.json"), `{"Group": "acme", "Name": "calm", "Version": "1.0.0"}`)
	ask[any](s, "lag", "{}")
	s.do("reload", "{}")
	s.do("step", "{}")
	expect("reloads_total 1", "reload_failures_total 1")
	eventually(t, "the mod's series go", func() bool { return !strings.Contains(s.get("/metrics"), "acme:storm") })
	if lag := ask[inspector.Lag](s, "lag", "{}"); s.status().Errors != 0 || len(lag.Mods) != 1 {
		t.Errorf("got %+v and %+v", s.status(), lag.Mods)
	}
}
