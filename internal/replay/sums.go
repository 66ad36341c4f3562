package replay

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/game"
)

// What a served world hashes on one tick.
const (
	bytesPerTick   = 4 << 20
	effectsPerTick = 8192
	maxStride      = 1 << 16
)

// strides say over how many ticks the hashing of the entities, and that of their effects and stats, is spread. Each is a power of two, and this is its exponent.
type strides struct {
	Entities, Effects uint8 `json:",omitempty"`
}

func affordableStrides(g *game.Game) strides {
	c := g.Living.Engine.Counts()
	exponent := func(work, most int) uint8 { return uint8(bits.Len(uint(max(work-1, 0) / most))) }
	return strides{exponent(g.World.DigestBytes(), bytesPerTick), exponent(c.Entities+c.Instances+c.Extras, effectsPerTick)}
}

func stride(exponent uint8) int { return min(1<<min(exponent, 30), maxStride) }

// ticks is how long a difference can go unseen.
func (s strides) ticks() uint64 { return uint64(stride(max(s.Entities, s.Effects))) }

// sums holds a count and a hash for each part of a world. Those of a part that has nothing are zeros, or missing.
type sums map[string][2]uint32

// summer takes the sums of a world, tick after tick.
type summer struct{ digest ecs.Digest }

func (s *summer) take(g *game.Game, by strides, into sums) sums {
	clear(into)
	put := func(name string, sum ecs.Sum) {
		if short := [2]uint32{uint32(sum.Count), uint32(sum.Hash>>32 ^ sum.Hash)}; short != [2]uint32{} {
			into[name] = short
		}
	}
	s.digest.Take(g.World, stride(by.Entities), put)
	put("effects and stats", ecs.Sum{Hash: g.Living.Engine.Digest(stride(by.Effects))})
	put("offline players and unloaded entities", ecs.Sum{Hash: g.Shelf.Hash()})
	put("terrain", ecs.Sum{Hash: g.Terrain.Hash()})
	put("players", ecs.Sum{Hash: g.Online.Roster.Hash()})
	put("rights and bans", ecs.Sum{Hash: g.Online.Chat.Ledger.Hash()})
	put("players' travels", ecs.Sum{Hash: g.Online.Travel.Hash()})
	put("the clock", ecs.Sum{Hash: uint64(g.Now().UnixMilli())})
	return into
}

// changesFrom returns what [sums.apply] needs to make before into s.
func (s sums) changesFrom(before sums) sums {
	changes := sums{}
	for _, names := range [...]sums{s, before} {
		for name := range names {
			if s[name] != before[name] {
				changes[name] = s[name]
			}
		}
	}
	return changes
}

func (s sums) apply(changes sums) {
	for name, sum := range changes {
		if s[name] = sum; sum == [2]uint32{} {
			delete(s, name)
		}
	}
}

// differences describes those from the recorded sums.
func (s sums) differences(recorded sums) (parts []string) {
	changes := s.changesFrom(recorded)
	// Once rows are in other places, the hash of any component may differ for that alone.
	_, moved := changes[ecs.SumEntities]
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		switch got, want := s[name][0], recorded[name][0]; {
		case got != want:
			parts = append(parts, fmt.Sprintf("%s: %d, but %d in the recording", name, got, want))
		case name == ecs.SumEntities:
			parts = append(parts, name+": their handles, their order, or which components they have")
		case !moved || got == 0:
			parts = append(parts, name+": values")
		}
	}
	return parts
}
