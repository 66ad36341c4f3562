package ecs_test

import (
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tables"
)

func keysOf[K, V any](s ecs.Scan[K, V]) (keys []K) {
	for key := range s.Rows() {
		keys = append(keys, key)
	}
	return keys
}

func expectSame(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestScansOfALargeTable(t *testing.T) {
	type chunk struct{ X, Z int32 }
	w := newFixture(t, ecs.Options{})
	claims := ecs.NewTable[chunk, struct{}](w.World, "Claims")
	for i := range int32(10000) {
		w.must(claims.Put(nil, chunk{i%100 - 50, i/100 - 50}, struct{}{}))
	}
	for x := int32(-50); x < 50; x++ {
		row := claims.Scan(nil).Prefix(chunk{X: x}, 1)
		expectSame(t, len(keysOf(row)), 100)
		expectSame(t, keysOf(row.After(chunk{x, -2}).Limit(2)), []chunk{{x, -1}, {x, 0}})
		expectSame(t, keysOf(row.Reverse().Limit(1)), []chunk{{x, 49}})
		for z := int32(-49); z < 50; z++ {
			expectSame(t, keysOf(row.Reverse().After(chunk{x, z}).Limit(1)), []chunk{{x, z - 1}})
		}
	}
	for key := range claims.Scan(nil).Rows() {
		claims.Delete(nil, key)
	}
	expectSame(t, claims.Len(nil), 0)
}

func TestSystemsThatWriteOneRowLoseNoUpdate(t *testing.T) {
	w := newFixture(t, ecs.Options{Workers: 4, AlwaysShare: true})
	counts, n := ecs.NewTable[string, int64](w.World, "Counts"), ecs.NewComponent[number](w.World, "N")
	count := func(t *ecs.Tick) {
		for range t.Batches {
			sum, _ := counts.Get(t, "all")
			_ = counts.Put(t, "all", sum+1)
		}
	}
	w.add(ecs.System{Name: "each", Columns: columns(ecs.Read(n)), Uses: columns(ecs.Write(counts)), Run: count},
		ecs.System{Name: "a", Columns: columns(ecs.Read(n)), Uses: columns(ecs.BatchWrite(counts)), Run: count},
		ecs.System{Name: "b", Columns: columns(ecs.Read(n)), Uses: columns(ecs.BatchWrite(counts)), Run: count})
	for range 10 {
		w.Spawn(n.Value(number{}))
	}
	w.step(1)
	sum, _ := counts.Get(nil, "all")
	expectSame(t, sum, int64(12))
}

func TestAHandlerBuildsOnWhatAnEarlierOneCausedToBeHeld(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	counts := ecs.NewTable[string, int64](w.World, "Counts")
	attack, hit := ecs.NewEvent[number](w.World, "Attack"), ecs.NewEvent[number](w.World, "Hit", ecs.Cancellable)
	layout, _ := schema.Of("Strike", number{})
	strike, err := w.DefineAction(layout, func([]byte) {})
	w.must(err)
	w.OnCommit(ecs.CommitHook{Before: func() { w.Consult(hit, []ecs.Entity{ecs.Nobody}, make([]byte, 4), []bool{false}) }})
	count := func(t *ecs.Tick) {
		sum, _ := counts.Get(t, "all")
		_ = counts.Put(t, "all", sum+1)
	}
	uses := columns(ecs.Write(counts))
	w.add(ecs.System{Name: "strike", On: ecs.Handle(attack), Uses: uses, Run: func(t *ecs.Tick) { count(t); t.DoBytes(strike, make([]byte, 4)) }},
		ecs.System{Name: "hit", On: ecs.Handle(hit), Uses: uses, Run: count},
		ecs.System{Name: "after", On: ecs.Handle(attack), Uses: uses, Run: count})
	w.must(w.Start())
	w.Send(ecs.Nobody, attack.Value(number{}))
	w.step(1)
	sum, _ := counts.Get(nil, "all")
	expectSame(t, sum, int64(3))
}

func TestProvisionalHandlesInKeysAndRowsBecomeReal(t *testing.T) {
	type pack struct {
		Leader  ecs.Entity
		Members []link
	}
	w := newFixture(t, ecs.Options{})
	packs := ecs.NewTable[ecs.Entity, pack](w.World, "Packs")
	w.add(ecs.System{Name: "form", On: ecs.Startup(), Uses: columns(ecs.Write(packs)), Run: func(t *ecs.Tick) {
		a, b := t.Spawn(nil, ecs.ReasonSpawn), t.Spawn(nil, ecs.ReasonSpawn)
		_ = packs.Put(t, a, pack{b, []link{{a}, {b}, {b + 1}}})
	}})
	w.step(1)
	for a, row := range packs.Scan(nil).Rows() {
		expectSame(t, w.Alive(a) && w.Alive(row.Leader), true)
		expectSame(t, row.Members, []link{{a}, {row.Leader}, {ecs.Nobody}})
	}
	expectSame(t, packs.Len(nil), 1)
}

func TestBadRowsAreRefusedAndBadKeysAreAbsent(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	notes := ecs.NewTable[string, string](w.World, "Notes")
	long := strings.Repeat("a", tables.MaxKeyBytes)
	for want, err := range map[string]error{
		"key that takes more than 1024":    notes.Put(nil, long, ""),
		"key that has broken UTF-8":        notes.Put(nil, "\xff", ""),
		"Notes that takes more than 1048":  notes.Put(nil, "a", strings.Repeat("a", tables.MaxRowBytes)),
		`Notes that has broken UTF-8 in "`: notes.Put(nil, "a", "\xc3"),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q in: %v", want, err)
		}
	}
	w.must(notes.Put(nil, long[1:], "fits"))
	_, found := notes.Get(nil, long)
	expectSame(t, []any{found, notes.Len(nil), len(keysOf(notes.Scan(nil).StartsWith("aa")))}, []any{false, 1, 1})
}

func TestTheHashOfATableIgnoresPaddingAndNaNBits(t *testing.T) {
	type tight struct{ F []float32 }
	type loose struct {
		_ int64
		F []struct{ _, Value float32 }
	}
	a, b := newFixture(t, ecs.Options{}), newFixture(t, ecs.Options{})
	empty := a.Hash()
	w, v := ecs.NewTable[int8, tight](a.World, "T"), ecs.NewTable[int8, loose](b.World, "T")
	expectSame(t, a.Hash(), empty)
	a.must(w.Put(nil, 1, tight{[]float32{math.Float32frombits(0x7fc00001)}}))
	b.must(v.Put(nil, 1, loose{F: []struct{ _, Value float32 }{{Value: math.Float32frombits(0xffc00002)}}}))
	expectSame(t, []bool{a.Hash() == b.Hash(), a.Hash() == empty}, []bool{true, false})
}

func TestUpdatingRowsAllocatesNothing(t *testing.T) {
	for _, write := range []func(ecs.Typed) ecs.Access{ecs.BatchWrite, ecs.Write} {
		w := newFixture(t, ecs.Options{Workers: 1})
		accounts := ecs.NewTable[int32, purse](w.World, "Accounts")
		w.add(ecs.System{Name: "interest", Uses: columns(write(accounts)), Run: func(t *ecs.Tick) {
			for id := range int32(100) {
				row, _ := accounts.Get(t, id)
				_ = accounts.Put(t, id, purse{row.Coins + 1})
			}
		}})
		w.step(3)
		expectSame(t, testing.AllocsPerRun(20, w.Step), 0.0)
	}
}

func TestGetEachAgreesWithGet(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	notes := ecs.NewTable[string, chest](w.World, "Notes")
	keys := []string{"\xff", ""}
	for i := range 3 * tables.GroupSize {
		if keys = append(keys, strings.Repeat("a", i)); i%3 != 1 {
			w.must(notes.Put(nil, keys[len(keys)-1], chest{int64(i), "mine", []slot{{1, int32(i)}}}))
		}
	}
	rows, found := slices.Repeat([]chest{{Coins: -1}}, len(keys)), make([]bool, len(keys))
	notes.GetEach(nil, keys, rows, found)
	for i, key := range keys {
		row, there := notes.Get(nil, key)
		expectSame(t, []any{rows[i], found[i], there}, []any{row, there, i > 0 && len(key)%3 != 1})
	}
}

// migrate saves one table and restores it as another.
func migrate[K, V any, L comparable, W any](t *testing.T, key []K, row V, spec ecs.TableSpec) (map[L]W, error) {
	before := newFixture(t, ecs.Options{})
	old := ecs.NewTable[K, V](before.World, "Old")
	for _, k := range key {
		before.must(old.Put(nil, k, row))
	}
	w := newFixture(t, ecs.Options{})
	spec.Layout, spec.Former, spec.Owner = layoutOf[L, W]("New"), "Old", w.owner("mod", ecs.Limits{Bytes: 1000})
	_, err := w.DefineTable(spec)
	w.must(err)
	_, err = w.RestoreTables([]ecs.SavedTable{{Layout: old.Layout(), Store: old.Store()}})
	now, bindErr := ecs.TableOf[L, W](w.World, "New")
	w.must(bindErr)
	return maps.Collect(now.Scan(nil).Rows()), err
}

func TestTablesMigrateByName(t *testing.T) {
	full := chest{7, "mine", []slot{{1, 2}, {3, 4}}}
	type stack struct {
		Amount int64
		Item   uint16
	}
	type renamed struct {
		Items []stack
		Title string
		Tags  []uint8
		Coins int64
	}
	rows, err := migrate[int8, chest, int64, renamed](t, []int8{-5}, full,
		ecs.TableSpec{Renames: map[string]string{"Items": "Slots", "Items.Amount": "Slots.Count", "Title": "Label"}})
	expectSame(t, []any{rows, err}, []any{map[int64]renamed{-5: {[]stack{{2, 1}, {4, 3}}, "mine", nil, 7}}, nil})

	type poorer struct {
		Label []uint8
		Slots []struct{ Item uint8 }
	}
	_, err = migrate[int8, chest, int8, poorer](t, []int8{1}, full, ecs.TableSpec{})
	for _, field := range []string{`"Coins"`, `"Label"`, `"Slots.Count"`} {
		if err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("want a refusal of %s in: %v", field, err)
		}
	}
	kept, err := migrate[int8, chest, int8, poorer](t, []int8{1}, full, ecs.TableSpec{Discards: []string{"Coins", "Label", "Slots.Count"}})
	expectSame(t, []any{kept[1], err}, []any{poorer{Slots: []struct{ Item uint8 }{{1}, {3}}}, nil})
	kept, err = migrate[int8, chest, int8, poorer](t, []int8{1}, full, ecs.TableSpec{Discards: []string{"Coins", "Label", "Slots"}})
	expectSame(t, []any{kept[1], err}, []any{poorer{}, nil})

	type column struct{ X int16 }
	_, err = migrate[plot, purse, column, purse](t, []plot{{1, "a"}, {1, "b"}}, purse{}, ecs.TableSpec{Discards: []string{"Name"}})
	if err == nil || !strings.Contains(err.Error(), "two rows would have the same") {
		t.Errorf("got %v", err)
	}
	type vault struct{ Coins [100]int64 }
	if _, err = migrate[int8, purse, int8, vault](t, []int8{1, 2}, purse{}, ecs.TableSpec{}); !errors.Is(err, ecs.ErrStorage) {
		t.Errorf("got %v", err)
	}
}

func TestARefusedReloadLeavesEveryTableAsItWas(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	declare := func(in *ecs.World, layouts ...*tables.Layout) (defined []*ecs.RawTable) {
		o, err := in.NewOwner("mod", roomy, nil)
		w.must(err)
		for _, layout := range layouts {
			table, err := in.DefineTable(ecs.TableSpec{Layout: layout, Owner: o})
			w.must(err)
			defined = append(defined, table)
		}
		w.must(in.Start())
		return defined
	}
	before := declare(w.World, layoutOf[uint8, int8]("mod/A"), layoutOf[uint8, int8]("mod/B"))
	for _, table := range before {
		w.PutRow(table, "k", []byte{1})
	}
	hash, draft := w.Hash(), w.Draft()
	declare(draft, layoutOf[uint8, int64]("mod/A"), layoutOf[uint8, bool]("mod/B"))
	if err := w.Adopt(draft); err == nil || w.Hash() != hash || !slices.Equal(w.Tables(), before) {
		t.Errorf("the world has changed, or there is no error: %v", err)
	}
}

func TestARowThatIsCopiedFieldByFieldIsMoreWork(t *testing.T) {
	type (
		inOrder  struct{ A, B, C, D uint8 }
		reversed struct{ D, C, B, A uint8 }
	)
	w := newFixture(t, ecs.Options{})
	own := ecs.NewTable[int32, []inOrder](w.World, "Lists")
	other, err := ecs.TableOf[int32, []reversed](w.World, "Lists")
	w.must(err)
	var straight, scattered int
	w.add(ecs.System{Name: "put", Uses: columns(ecs.BatchWrite(own)), Run: func(t *ecs.Tick) {
		_ = own.Put(t, 1, make([]inOrder, 1000))
		straight = t.Work()
		_ = other.Put(t, 1, make([]reversed, 1000))
		scattered = t.Work()
	}})
	if w.step(1); scattered < straight+4000 {
		t.Errorf("one copy is %d of work, and 4,000 copies are %d", straight, scattered)
	}
}
