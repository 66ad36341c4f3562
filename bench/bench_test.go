package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/modhost/modhost/host/wasmtime"
)

func TestEverySubjectAgrees(t *testing.T) {
	var out, missing bytes.Buffer
	if err := run(options{JSON: true, Size: 67, Archetypes: 5, Rounds: 1}, &out, &missing); err != nil {
		t.Fatal(err)
	}
	measured := map[string]bool{}
	for line := range bytes.Lines(out.Bytes()) {
		var f figure
		err := json.Unmarshal(line, &f)
		// At this size, the heap's noise can outweigh what is measured.
		plausible := f.Value > 0 || strings.HasPrefix(f.Unit, "bytes/")
		if err != nil || f.Size != 67 || !plausible || f.Unit == "" {
			t.Errorf("bad line %s: %v", line, err)
		}
		measured[f.Workload+" "+f.Subject] = true
	}
	for _, w := range workloads {
		for _, s := range w.subjects {
			if name := w.name + " " + s.name; measured[name] == strings.Contains(missing.String(), name+":") {
				t.Errorf("%s must be either measured or reported missing", name)
			}
		}
	}
	_, noCgo := wasmtime.New()
	if missing.Len() > 0 && os.Getenv("CI") == "true" && noCgo == nil {
		t.Errorf("with cgo, CI must run every subject:\n%s", &missing)
	} else if missing.Len() > 0 {
		t.Skipf("the others agree, but:\n%s", &missing)
	}
}

func fixed(name string, result ...float64) subject {
	return subject{name: name, start: func(t *trial) error {
		t.step = func() error { return nil }
		t.result = func() ([]float64, error) { return result, nil }
		return nil
	}}
}

func TestADifferentResultEndsTheRun(t *testing.T) {
	for want, result := range map[string][]float64{
		"b: number 1 of its result is 2.001, and a has 2":  {1, 2.001},
		"b: number 0 of its result is NaN, and a has 1":    {math.NaN(), 2},
		"b: its result has 1 numbers, and that of a has 2": {1},
	} {
		w := workload{size: 1, unit: perEntity, subjects: []subject{fixed("a", 1, 2), fixed("b", result...)}}
		if _, err := measure(w, 1, 1); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTableComparesWithPAndTheBestPeer(t *testing.T) {
	row := func(name string, r role, value float64) figure {
		return figure{Workload: "move", Subject: name, Size: 9, Value: value, Unit: "ns", subject: subject{role: r}, perItem: value}
	}
	absent := row("absent", peer, 0)
	absent.missing = fmt.Errorf("%w: no library", errMissing)
	var out bytes.Buffer
	err := printTable([]figure{row("go-loop", yardstick, 2), row("native", ours, 3), row("slow", peer, 900), absent, row("quick", peer, 60)}, &out)
	table := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{"native 9 3.00 ns 1.50 20.0× as fast as quick", "absent 9 - not available: no library"} {
		if err != nil || !strings.Contains(table, want) {
			t.Errorf("no %q in:\n%s%v", want, &out, err)
		}
	}
}

func TestChartPlacesFiguresOnALogarithmicAxis(t *testing.T) {
	row := func(name string, value float64) figure { return figure{Workload: "move", Subject: name, Value: value} }
	var out bytes.Buffer
	err := drawChart([]figure{{Workload: "earlier", Subject: "other", Value: 5}, row("slow", 1000), row("absent", 0), row("<quick>", 10), row("middling", 100)}, &out)
	var chart struct {
		Rows []struct {
			Texts []string `xml:"text"`
			Dot   struct {
				X int `xml:"cx,attr"`
			} `xml:"circle"`
		} `xml:"g"`
	}
	err = errors.Join(err, xml.Unmarshal(out.Bytes(), &chart))
	if got, want := fmt.Sprint(chart.Rows), "[{[<quick> 10.0] {363}} {[middling 100] {536}} {[slow 1000] {710}}]"; err != nil || got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}
