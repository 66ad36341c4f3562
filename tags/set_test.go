package tags_test

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/modhost/modhost/internal/testkit/seeded"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

func TestExpand(t *testing.T) {
	got := tags.Tags{"Element": {"fire", "elemental", "fire", ""}, "fire": nil}.Expand()
	if want := []string{"Element", "Element=elemental", "Element=fire", "elemental", "fire"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRegistry(t *testing.T) {
	const name, twin = "8yn0iYCKYHlIj4-BwPqk", "GReLUrM4wMqfg9yzV3KQ" // these share a hash
	r := tags.NewRegistry()
	if r.Get(name) != 0 || r.Len() != 0 {
		t.Fatal("Get created a tag")
	}
	tag, err := r.GetOrCreate(name)
	again, _ := r.GetOrCreate(name)
	if err != nil || tag != 1 || again != tag || r.Get(name) != tag || r.Find(schema.AssetOf(name)) != tag || r.Name(tag) != name || r.Asset(tag) != schema.AssetOf(name) {
		t.Fatalf("the tag is %d, then %d (%v)", tag, again, err)
	}
	for _, bad := range []string{twin, ""} {
		if _, err := r.GetOrCreate(bad); err == nil || r.Get(bad) != 0 {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestSetFollowsAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var set tags.Set
		model := map[tags.Tag]bool{}
		for range 200 {
			switch tag, action := tags.Tag(rapid.IntRange(1, 90).Draw(t, "tag")), rapid.IntRange(0, 99).Draw(t, "action"); {
			case action == 50:
				set.Clear()
				clear(model)
			case action%3 == 0:
				set.Remove(tag)
				delete(model, tag)
			default:
				set.Add(tag)
				model[tag] = true
			}
			for tag := range tags.Tag(91) {
				if set.Has(tag) != model[tag] {
					t.Fatalf("Has(%d) is %v", tag, set.Has(tag))
				}
			}
		}
		if got, want := slices.Sorted(set.All()), slices.Sorted(maps.Keys(model)); !slices.Equal(got, want) || set.Len() != len(want) {
			t.Fatalf("got %v (%d), want %v", got, set.Len(), want)
		}
	})
}

func BenchmarkHas(b *testing.B) {
	var set tags.Set
	for tag := range tags.Tag(30) {
		set.Add(tag * 7)
	}
	var tag tags.Tag
	for b.Loop() {
		tag = (tag + 1) % 256
		set.Has(tag)
	}
}
