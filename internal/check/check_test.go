package check_test

import (
	"log/slog"
	"reflect"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/check"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

func TestSummaryOfAWasmMod(t *testing.T) {
	dir := t.TempDir()
	if err := modtest.Install(dir, "../scenario/testdata/arena"); err != nil {
		t.Fatal(err)
	}
	report, err := check.Run(dir, game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	arena := []string{"test:arena"}
	writes := []check.Write{{Type: "test:arena/Fuse", Role: "component", Mods: arena}, {Type: "test:arena/Score", Role: "resource", Mods: arena}}
	if len(report.Errors)+len(report.Warnings) > 0 || !reflect.DeepEqual(report.Writes, writes) {
		t.Error(report)
	}
	for _, want := range []string{"1  test:arena  1.0.0  wasm\n", "resource test:arena/Score  test:arena\n", "Stages\n  1  test:arena/burn\n", "4 scenarios"} {
		if !strings.Contains(report.String(), want) {
			t.Errorf("want %q in:\n%s", want, report)
		}
	}
}
