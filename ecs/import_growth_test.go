package ecs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

func TestEmptyValuesFromAbroadCannotGrowWithoutBound(t *testing.T) {
	w := ecs.NewWorld(ecs.Options{})
	ecs.NewEvent[struct{ Cells [2048]uint64 }](w, "Large")
	empty := &schema.Schema{Name: "Large"}
	if err := empty.Check(); err != nil {
		t.Fatal(err)
	}
	values := slices.Repeat([]ecs.PackedValue{{PackedLayout: ecs.PackedLayout{Schema: empty, Event: true}}}, 100_000)
	if in := w.Import(values[:100]); in.Loss != nil || len(in.Strange) > 0 {
		t.Fatalf("a few gave %v, and %d are strange", in.Loss, len(in.Strange))
	}
	if in := w.Import(values); len(in.Misfits) < 95_000 || !strings.Contains(in.Loss.Error(), "would grow") || len(in.Loss.Error()) > 1000 {
		t.Errorf("%d do not fit: %.200v", len(in.Misfits), in.Loss)
	}
}
