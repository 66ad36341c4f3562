package rust_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/schema"
)

type slot struct {
	Item  schema.Asset
	Count uint16
}

// everything is Everything of testdata/types.rs, as Go lays it out.
type everything struct {
	Flag     bool
	I8       int8
	U8       uint8
	I16      int16
	U16      uint16
	I32      int32
	U32      uint32
	I64      int64
	U64      uint64
	F32      float32
	F64      float64
	Friend   schema.Entity
	Effect   abi.EffectID
	Type     schema.Text[[8]byte]
	Home     schema.Vec3
	LongList [40]uint8
	Slots    [2]slot
	Grid     [2][2]int16
}

func TestMacrosDescribeTypesAsGoDoes(t *testing.T) {
	want, err := schema.Of("Everything", everything{
		true, -8, 8, -16, 16, -32, 32, -64, 64, 0.5, 0.25, schema.Nobody, abi.EffectID(schema.AssetOf("Poison")),
		schema.TextOf[[8]byte]("abcdefg"), schema.Vec3{X: 1, Y: 2, Z: 3}, [40]uint8(bytes.Repeat([]byte{7}, 40)),
		[2]slot{{Count: 1}, {Count: 1}}, [2][2]int16{{1, 2}, {3, 4}},
	})
	testkit.Must(t, err)
	dir := modsDir(t, "types")
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		w := play(t, engine, dir, 0).World()
		spec := func(name string) ecs.TypeSpec { return w.Type("test:types/" + name).Spec() }
		got := spec("Everything").Schema
		link, err := schema.NewLink(want, got)
		testkit.Must(t, err)
		if !link.Identical() || !want.Equal(want.Default, got.Default) {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
		marker, rank, offer := spec("Marker"), spec("Rank"), spec("Offer")
		if marker.Schema.Size != 0 || marker.ReadOnly || !rank.ReadOnly || rank.Cancellable || !offer.ReadOnly || !offer.Cancellable {
			t.Errorf("wrong options: %+v, %+v, %+v", marker, rank, offer)
		}
	})
}

func TestTheOperatorFillsInSettings(t *testing.T) {
	dir := modsDir(t, "types")
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "modhost.json"), []byte(`{"Settings": {"test:types": {"Step": 7}}}`), 0o644))
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		play(t, engine, dir, 1).wantLog(t, `Clock { ticks: 107 } Purse { gold: 10, silver: 20, owner: "nobody" }`)
	})
}

const golden = 0x9e3779b97f4a7c15

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// unmix undoes mix, to learn a run's seed from its first number.
func unmix(z uint64) uint64 {
	z = (z ^ z>>31 ^ z>>62) * 0x319642b2d24d8ec3
	z = (z ^ z>>27 ^ z>>54) * 0x96de1b173f119089
	return z ^ z>>30 ^ z>>60
}

// draws works out a line of testdata/random.rs by the formulas in docs/abi.md.
func draws(label any, seed, key uint64) string {
	state := seed ^ mix(key)
	next := func() uint64 {
		state += golden
		return mix(state)
	}
	f32 := func() float32 { return float32(next()>>40) * 0x1p-24 }
	return fmt.Sprintln(label, next(), math.Float32bits(f32()), math.Float64bits(float64(next()>>11)*0x1p-53),
		(next()>>32)*1000>>32, math.Float32bits(-2+float32(8*f32())), f32() < 0.5)
}

func TestRandomStreamsFollowTheABI(t *testing.T) {
	dir := modsDir(t, "random")
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		g := play(t, engine, dir, 1)
		var seeds []uint64
		for _, line := range g.Lines() {
			var first uint64
			if _, err := fmt.Fscanf(strings.NewReader(line), "0 %d", &first); err == nil {
				seeds = append(seeds, unmix(first)-golden)
			}
		}
		if len(seeds) != 2 {
			t.Fatalf("the log is %q", g.Lines())
		}
		want := draws(0, seeds[0], 0) + draws(1, seeds[0], 1) + draws(0, seeds[1], 0)
		for chunk := range g.World().Query(ecs.Any()).Chunks {
			want += draws(chunk.Entities()[0], seeds[1], uint64(chunk.Entities()[0]))
		}
		g.wantLog(t, want)
	})
}
