package schema_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "github.com/modhost/modhost/internal/testkit/seeded"
	"github.com/modhost/modhost/schema"
)

type lootID schema.Asset

func (lootID) AssetKind() string { return "Loot" }

type everything struct {
	On    bool
	Owner schema.Entity
	Home  schema.Vec3
	Name  schema.Text[[8]byte]
	Rolls [3]uint16
	_     uint16
	Slots [2]struct {
		Item  lootID
		Count int8
	}
	Weight float64
}

func describe[T any](t *testing.T, defaults T) *schema.Schema {
	t.Helper()
	s, err := schema.Of("Thing", defaults)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestStructsFlattenIntoNamedFields(t *testing.T) {
	var fields []string
	for _, f := range describe(t, everything{}).Fields {
		fields = append(fields, fmt.Sprintf("%s %s @%d", f.Name, f.TypeName(), f.Offset))
	}
	want := []string{
		"On bool @0", "Owner entity @8", "Home.X float32 @16", "Home.Y float32 @20", "Home.Z float32 @24", "Name text[8] @28",
		"Rolls uint16[3] @36", "Slots.0.Item Loot asset @48", "Slots.0.Count int8 @56", "Slots.1.Item Loot asset @64",
		"Slots.1.Count int8 @72", "Weight float64 @80",
	}
	if !slices.Equal(fields, want) {
		t.Errorf("fields are\n%s", strings.Join(fields, "\n"))
	}
}

func TestTypesThatAreNotPlainAreRefused(t *testing.T) {
	_, withString := schema.Of("T", struct{ S string }{})
	_, withInt := schema.Of("T", struct{ Inner struct{ N int } }{})
	for _, err := range []error{withString, withInt} {
		if !errors.Is(err, schema.ErrNotPlain) {
			t.Errorf("got %v", err)
		}
	}
	if !strings.Contains(withInt.Error(), `"Inner.N"`) {
		t.Errorf("the field is not named: %v", withInt)
	}
}

func TestBadLayoutsAreRefused(t *testing.T) {
	f := func(name string, kind schema.Kind, offset, count int) schema.Field {
		return schema.Field{Name: name, Kind: kind, Offset: offset, Count: count}
	}
	for want, s := range map[string]schema.Schema{
		"does not fit":   {Size: 4, Fields: []schema.Field{f("A", schema.KindInt32, 4, 1)}},
		"not fit in the": {Size: 8, Fields: []schema.Field{f("A", schema.KindInt64, 0, math.MaxInt32)}},
		"overlaps":       {Size: 8, Fields: []schema.Field{f("A", schema.KindInt64, 0, 1), f("B", schema.KindInt32, 4, 1)}},
		"not aligned":    {Size: 8, Fields: []schema.Field{f("A", schema.KindInt32, 2, 1)}},
		"unknown kind":   {Size: 8, Fields: []schema.Field{f("A", 99, 0, 1)}},
		"declared twice": {Size: 2, Fields: []schema.Field{f("PerSecond", schema.KindInt8, 0, 1), f("per_second", schema.KindInt8, 1, 1)}},
		"split it up":    {Size: schema.MaxSize + 1},
		"the default":    {Size: 2, Default: []byte{1}},
	} {
		if err := s.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestLinkErrorsNameTheField(t *testing.T) {
	stored := describe(t, struct{ Value, Max float32 }{})
	for want, view := range map[string]*schema.Schema{
		`Thing has no field "Min"; it has Value, Max`:     describe(t, struct{ Min float32 }{}),
		`field "Max" of Thing is float32, not int32`:      describe(t, struct{ Max int32 }{}),
		`field "Max" of Thing is float32, not float32[2]`: describe(t, struct{ Max [2]float32 }{}),
	} {
		if _, err := schema.NewLink(view, stored); err == nil || err.Error() != want {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

// layOut places fields one after another, as C would.
func layOut(t *rapid.T, fields []schema.Field) *schema.Schema {
	s := &schema.Schema{Name: "Thing"}
	for _, f := range fields {
		f.Offset = (s.Size + f.Kind.Size() - 1) / f.Kind.Size() * f.Kind.Size()
		s.Fields, s.Size = append(s.Fields, f), f.Offset+f.Size()
	}
	s.Size = (s.Size + 7) &^ 7
	if err := s.Check(); err != nil {
		t.Fatal(err)
	}
	return s
}

func drawFields(t *rapid.T) []schema.Field {
	fields := make([]schema.Field, rapid.IntRange(1, 8).Draw(t, "fields"))
	for i := range fields {
		kind := rapid.Uint8Range(uint8(schema.KindBool), uint8(schema.KindText)).Draw(t, "kind")
		fields[i] = schema.Field{Name: fmt.Sprint("F", i), Kind: schema.Kind(kind), Count: rapid.IntRange(1, 5).Draw(t, "count")}
	}
	return fields
}

func drawRows(t *rapid.T, s *schema.Schema, rows int) []byte {
	return rapid.SliceOfN(rapid.Byte(), rows*s.Size, rows*s.Size).Draw(t, "rows")
}

func TestLinksCopyByNameAndLeaveOtherFieldsAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fields := drawFields(t)
		stored := layOut(t, fields)
		view := layOut(t, rapid.Permutation(fields).Draw(t, "order")[:rapid.IntRange(0, len(fields)).Draw(t, "kept")])
		link, err := schema.NewLink(view, stored)
		if err != nil {
			t.Fatal(err)
		}
		const rows = 3
		before, written, read := drawRows(t, stored, rows), drawRows(t, view, rows), make([]byte, rows*view.Size)
		after := slices.Clone(before)
		link.Read(read, before)
		link.Write(after, written)
		for row := range rows {
			for _, f := range stored.Fields {
				want := f.In(before[row*stored.Size:])
				if v, shared := view.Field(f.Name); shared {
					if !slices.Equal(v.In(read[row*view.Size:]), want) {
						t.Fatalf("%s was read wrongly", f.Name)
					}
					want = v.In(written[row*view.Size:])
				}
				if !slices.Equal(f.In(after[row*stored.Size:]), want) {
					t.Fatalf("%s is wrong after a write", f.Name)
				}
			}
		}
	})
}

func TestSanitizedRowsAreValid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := layOut(t, drawFields(t))
		before := drawRows(t, s, 1)
		row := slices.Clone(before)
		s.Sanitize(row)
		for _, f := range s.Fields {
			switch value := f.In(row); f.Kind {
			case schema.KindBool:
				if slices.Max(value) > 1 {
					t.Fatalf("booleans are %v", value)
				}
			case schema.KindText:
				text := strings.TrimRight(string(value), "\x00")
				if !utf8.ValidString(text) || strings.Contains(text, "\x00") || !strings.HasPrefix(string(f.In(before)), text) {
					t.Fatalf("%q became %q", f.In(before), value)
				}
			default:
				if !slices.Equal(value, f.In(before)) {
					t.Fatalf("a %v changed", f.Kind)
				}
			}
		}
	})
}

func TestPaddingAndNaNPayloadsDoNotCount(t *testing.T) {
	s := describe(t, everything{})
	a, b := everything{Weight: math.NaN()}, everything{Weight: math.Float64frombits(0xfff0000000000123)}
	a.Home.X, b.Home.X = math.Float32frombits(0x7fc00001), math.Float32frombits(0xffc00002)
	schema.Bytes(&b)[3] = 0xee
	same := func() (bool, bool) {
		x, y := schema.Bytes(&a), schema.Bytes(&b)
		return s.Equal(x, y), slices.Equal(s.AppendCanonical(nil, x), s.AppendCanonical(nil, y))
	}
	if equal, canonical := same(); !equal || !canonical {
		t.Errorf("Equal is %v, and the canonical forms' equality is %v", equal, canonical)
	}
	b.Slots[1].Count++
	if equal, canonical := same(); equal || canonical {
		t.Error("a changed field went unseen")
	}
}

func TestTextKeepsWholeCharacters(t *testing.T) {
	for in, want := range map[string]string{"sword": "sword", "greatsword": "greatswo", "épée à": "épée ", "a\x00b": "a"} {
		if got := schema.TextOf[[8]byte](in).String(); got != want {
			t.Errorf("%q became %q, want %q", in, got, want)
		}
	}
}

func TestAssetsAreFNV1a(t *testing.T) {
	if schema.AssetOf("") != 0 || schema.AssetOf("a") != 0xaf63dc4c8601ec8c {
		t.Errorf(`"a" is %x`, schema.AssetOf("a"))
	}
}

func ExampleNewLink() {
	type energy struct{ Value, Max, Regen float32 }
	type olderEnergy struct{ Max, Value float32 }
	stored, _ := schema.Of("Energy", energy{})
	view, _ := schema.Of("Energy", olderEnergy{})
	link, _ := schema.NewLink(view, stored)

	value := energy{Value: 1, Max: 10, Regen: 2}
	link.Write(schema.Bytes(&value), schema.Bytes(&olderEnergy{Max: 20, Value: 5}))
	fmt.Printf("%+v\n", value)
	// Output: {Value:5 Max:20 Regen:2}
}
