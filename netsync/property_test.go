package netsync_test

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

// history plays at random, and keeps a simple model of who sees what.
type history struct {
	*server
	dice     *rapid.T
	dir      string
	entities []ecs.Entity
	speeds   map[ecs.Entity]abi.Position
	// views goes by name, as a second connection goes on from the first.
	views map[string]*view
	// audiences holds who may hear each shout, by its volume.
	audiences []map[string]bool
	// roomy says that the budget never makes anything wait.
	roomy bool
}

type view struct {
	inView    map[ecs.Entity]bool
	disguises map[ecs.Entity]*gear
	blocks    map[terrain.Pos]*shownBlock
}

// shownBlock is sure until the real block changes or goes out of the radius. It may outlast either by a little.
type shownBlock struct {
	real terrain.Block
	sure bool
}

var glass = terrain.Block{Type: schema.AssetOf("Glass")}

var names = []string{"ann", "bob", "cy"}

func pick[T any](h *history, from ...T) T { return rapid.SampledFrom(from).Draw(h.dice, "pick") }

func (h *history) number(low, high int) int { return rapid.IntRange(low, high).Draw(h.dice, "number") }

func (h *history) online() (players []*player) {
	for _, p := range h.players {
		if _, closed := p.Outbox.Closed(); !closed && h.Sync().Viewer(p.entity) != nil {
			players = append(players, p)
		}
	}
	return players
}

func (h *history) anyone() ecs.Entity {
	all := append([]ecs.Entity{ecs.Nobody}, h.entities...)
	for _, p := range h.online() {
		all = append(all, p.entity)
	}
	return pick(h, all...)
}

func (h *history) place() ecs.Value {
	if h.number(0, 30) == 30 {
		return h.at(pick(h, float32(math.NaN()), 4096, 1e30), 0) // 4096 is where the grid wraps
	}
	return h.at(float32(h.number(-500, 500))/10.3, float32(h.number(-300, 300))/10.3)
}

func (h *history) newGear() gear {
	return gear{
		Heat: pick(h, 0, 1.3, -77.7, float32(math.Inf(1)), float32(math.NaN())), Exact: pick[float32](h, 0, 0.1, -3e20), Wide: pick(h, 0, 12.26, -1e300),
		Big: pick[int64](h, 0, 5, math.MinInt64, math.MaxInt64), Ammo: pick[int16](h, 0, -9, 300), Secret: 4242, Lit: pick(h, false, true),
		Label: schema.TextOf[[16]byte](pick(h, "", "né", "sixteen letters!")), Slots: [3]uint8{uint8(h.number(0, 255)), 0, 7},
		Effect: abi.EffectID(pick(h, 0, schema.AssetOf("Venom"), 12345)),
	}
}

func (h *history) component() ecs.Value {
	switch h.number(0, 7) {
	case 0:
		return h.gear.Value(h.newGear())
	case 1:
		return h.aim.Value(aim{h.anyone(), h.anyone()})
	case 2:
		return h.purse.Value(purse{uint32(h.number(0, 99))})
	case 3:
		return h.owner.Value(abi.OwnedBy{Player: identity(pick(h, names...)).PlayerID()})
	case 4:
		return h.Living.Value(abi.Living{})
	case 5:
		return pick(h, h.concealed.Value(abi.Concealed{}), h.model.Value(abi.Model{Model: 77, Scale: 2}), h.sight.Value(abi.EntityViewer{Radius: uint32(h.number(0, 2))}))
	}
	return h.place()
}

func (h *history) act() {
	e := h.anyone()
	switch h.number(0, 15) {
	case 0, 1:
		for range h.number(1, 12) {
			h.entities = append(h.entities, h.world.Spawn(h.place(), h.component(), h.component()))
		}
	case 2:
		if slices.Contains(h.entities, e) {
			_ = h.world.Despawn(e)
		}
	case 3, 4, 5:
		_ = h.world.Put(e, h.component())
	case 6:
		_ = h.world.Remove(e, pick[ecs.Typed](h, h.gear, h.aim, h.purse, h.owner, h.concealed, h.Living, h.model, h.Position))
	case 7:
		h.speeds[e] = abi.Position{X: float32(h.number(-30, 30)) / 17, Z: float32(h.number(-9, 9)) / 17}
	case 8, 9:
		_, _ = h.Effects().Apply(effects.Application{Target: e, Effect: schema.AssetOf(pick(h, slices.Sorted(maps.Keys(effectFiles))...))})
	case 10:
		h.world.Set(h.weather.Value(weather{float32(h.number(0, 9)) / 3}))
		h.editTerrain()
		h.shoutAbout(e)
	case 11:
		h.connect(pick(h, names...)) // which ends any session that the player has
	case 12:
		if h.number(0, 3) == 0 {
			must(h.t, os.WriteFile(filepath.Join(h.dir, "m", "Server/Entity/Stats/Focus.json"), fmt.Appendf(nil, `{"InitialValue": 50, "Shared": %v}`, pick(h, false, true)), 0o666))
			must(h.t, h.Reload())
		}
	default:
		if online := h.online(); len(online) > 0 {
			h.actOn(pick(h, online...), e)
		}
	}
}

func (h *history) blockNearby() terrain.Pos {
	return terrain.Pos{X: int32(h.number(-2, 2) * 20), Y: int32(h.number(-1, 1)), Z: int32(h.number(-1, 1))}
}

func (h *history) editTerrain() {
	at, block := h.blockNearby(), terrain.Block{Type: pick(h, 0, schema.AssetOf("Stone"), schema.AssetOf("Sand")), Rotation: uint8(h.number(0, 2))}
	h.Terrain().SetBlock(at, block)
	h.Terrain().SetFluid(h.blockNearby(), terrain.Fluid{Type: pick(h, 0, schema.AssetOf("Water"))})
}

func (h *history) shoutAbout(e ecs.Entity) {
	volume, audience := int32(len(h.audiences)), map[string]bool{}
	h.audiences = append(h.audiences, audience)
	for name, view := range h.views {
		audience[name] = view.inView[e] && !h.world.Alive(e)
	}
	h.shout.Post(h.world, e, shout{At: h.anyone(), Volume: volume})
	h.tick()
	for name, view := range h.views {
		audience[name] = audience[name] || e == ecs.Nobody || view.inView[e]
	}
	for _, p := range h.online() {
		if h.roomy && p.Tick == h.world.Now() && (e == ecs.Nobody || h.world.Alive(e)) {
			expect(h.t, "whether "+p.name+" has heard", slices.ContainsFunc(p.events, func(e heard) bool { return e.Volume == volume }), audience[p.name])
		}
	}
}

func (h *history) checkShouts() {
	for _, p := range h.players {
		had := map[int32]bool{}
		for _, e := range p.events {
			if e.name == "Shout" && (had[e.Volume] || !h.audiences[e.Volume][p.name]) {
				h.t.Fatalf("%s has heard %+v twice, or from out of view", p.name, e)
			}
			had[e.Volume] = had[e.Volume] || e.name == "Shout"
		}
	}
}

func (h *history) actOn(p *player, e ecs.Entity) {
	viewer, model := h.Sync().Viewer(p.entity), h.views[p.name]
	switch h.number(0, 9) {
	case 0:
		p.Close()
		h.tick()
	case 1:
		p.stalled = !p.stalled
	case 2, 3:
		g := h.newGear()
		viewer.Show(e, h.gear.Type(), schema.Bytes(&g))
		model.disguises[e] = &g
	case 4:
		viewer.Show(e, h.gear.Type(), nil)
		model.disguises[e] = nil
	case 5:
		viewer.ShowTruth(e, h.gear.Type())
		delete(model.disguises, e)
	case 6:
		at := h.blockNearby()
		if real, loaded := h.Terrain().Block(at); loaded {
			viewer.ShowBlock(at, glass)
			model.blocks[at] = &shownBlock{real, true}
		}
	case 7:
		h.goAndReturnUnheard(p)
	default:
		h.put(p.entity, h.place())
	}
}

// goAndReturnUnheard has everything leave the view and enter it again while a small queue is full.
func (h *history) goAndReturnUnheard(p *player) {
	for range 2000 {
		h.Sync().Viewer(p.entity).Tell(ecs.Nobody, h.whisper.Type(), schema.Bytes(&shout{Volume: math.MaxInt32}))
	}
	home, _ := h.Position.Of(h.world, p.entity)
	p.stalled = true
	for _, x := range []float32{home.X, home.X + 70, home.X} {
		_ = h.world.Put(p.entity, h.at(x, home.Z))
		h.tick()
	}
	p.stalled = false
}

func (h *history) tick() {
	for e, speed := range h.speeds {
		if at, err := h.Position.Of(h.world, e); err == nil {
			h.put(e, h.at(at.X+speed.X, at.Z+speed.Z))
		}
	}
	h.step(1)
	latest := map[string]*player{}
	for _, p := range h.players {
		latest[p.name] = p
	}
	for _, p := range latest {
		if h.Sync().Viewer(p.entity) == nil {
			delete(h.views, p.name)
		} else {
			h.updateView(p)
		}
	}
}

func (h *history) updateView(p *player) {
	if h.views[p.name] == nil {
		h.views[p.name] = &view{map[ecs.Entity]bool{}, map[ecs.Entity]*gear{}, map[terrain.Pos]*shownBlock{}}
	}
	model := h.views[p.name]
	for _, e := range h.everyone() {
		model.inView[e] = h.sees(p, e, model.inView[e])
		expect(h.t, fmt.Sprintf("whether %s sees %v", p.name, e), h.Sync().Viewer(p.entity).Sees(e), model.inView[e])
	}
	eye, placed := h.eye(p)
	for at, shown := range model.blocks {
		real, _ := h.Terrain().Block(at)
		shown.sure = shown.sure && real == shown.real && placed && at.Column().Within(h.radius(p), terrain.PosOf(abi.Vec3(eye)).Column())
	}
}

func (h *history) everyone() []ecs.Entity {
	all := slices.Clone(h.entities)
	for _, p := range h.players {
		if p.entity != ecs.Nobody && !slices.Contains(all, p.entity) {
			all = append(all, p.entity)
		}
	}
	return all
}

func (h *history) owns(p *player, e ecs.Entity) bool {
	owner, err := h.owner.Of(h.world, e)
	return e == p.entity || err == nil && owner.Player == identity(p.name).PlayerID()
}

func (h *history) radius(p *player) int {
	sight, _ := h.sight.Of(h.world, p.entity)
	return int(min(sight.Radius, 1))
}

func (h *history) eye(p *player) (abi.Position, bool) {
	eye, err := h.Position.Of(h.world, p.entity)
	return eye, err == nil && math.Abs(float64(eye.X)) < 1e7
}

func (h *history) sees(p *player, e ecs.Entity, saw bool) bool {
	at, err := h.Position.Of(h.world, e)
	if e == p.entity || err != nil {
		return h.owns(p, e)
	}
	eye, placed := h.eye(p)
	reach := float32(h.radius(p) * terrain.ChunkSize)
	if saw {
		reach += netsync.Hysteresis
	}
	dx, dz := at.X-eye.X, at.Z-eye.Z
	return placed && float32(dx*dx)+float32(dz*dz) <= reach*reach && (h.owns(p, e) || !h.world.Has(e, h.concealed))
}

// truth describes an entity as the player may know it.
func (h *history) truth(p *player, e ecs.Entity) (facts []string) {
	add := func(value any) { facts = append(facts, fmt.Sprintf("%T%+[1]v", value)) }
	owns := h.owns(p, e)
	if at, err := h.Position.Of(h.world, e); err == nil {
		add(abi.Position{X: rounded(at.X, 1.0/64), Z: rounded(at.Z, 1.0/64)})
	}
	g, err := h.gear.Of(h.world, e)
	shown, disguised := h.views[p.name].disguises[e]
	if shown != nil {
		g = *shown
	}
	if shown != nil || err == nil && !disguised {
		if g.Heat, g.Wide, g.Secret = rounded(g.Heat, 0.25), rounded(g.Wide, 0.5), 0; !owns {
			g.Ammo = 0
		}
		add(g)
	}
	if a, err := h.aim.Of(h.world, e); err == nil {
		add(aim{h.idFor(p, a.Target), h.idFor(p, a.Backup)})
	}
	if coins, err := h.purse.Of(h.world, e); err == nil && owns {
		add(coins)
	}
	if model := h.Effects().Model(e); model.Effect != 0 {
		add(abi.Model{Model: abi.ModelID(model.Asset), Scale: 1})
	} else if own, err := h.model.Of(h.world, e); err == nil {
		add(own)
	}
	for id, definition := range h.Effects().Catalog().Definitions().Stats {
		if stat, err := h.Effects().Stat(e, schema.AssetOf(id)); err == nil && (owns || definition.Shared) {
			add(abi.EntityStats{Stat: abi.StatID(schema.AssetOf(id)), Value: rounded(stat.Value, 0.001), Min: rounded(stat.Min, 0.001), Max: rounded(stat.Max, 0.001)})
		}
	}
	for _, in := range h.Effects().AppendInstances(nil, e) {
		effect := abi.EntityEffects{Effect: abi.EffectID(in.Effect), Duration: in.Duration, Stacks: uint32(in.Stacks), Cycles: in.Cycles}
		if !in.Infinite {
			effect.Expires = h.world.Now() + uint64(in.TicksLeft)
		}
		if owns {
			effect.Charges = rounded(in.Charges, 0.001)
		}
		add(effect)
	}
	slices.Sort(facts)
	return facts
}

func (h *history) idFor(p *player, e ecs.Entity) ecs.Entity {
	if id, _ := h.Sync().NetworkID(e); h.views[p.name].inView[e] {
		return ecs.Entity(id)
	}
	return ecs.Nobody
}

func describe(e *client.Entity) (facts []string) {
	add := func(value any, has bool) {
		if has {
			facts = append(facts, fmt.Sprintf("%T%+[1]v", value))
		}
	}
	add(client.Get[abi.Position](e, "Position"))
	add(client.Get[gear](e, "Gear"))
	add(client.Get[aim](e, "Aim"))
	add(client.Get[purse](e, "Purse"))
	add(client.Get[abi.Model](e, "Model"))
	for _, stat := range e.Stats() {
		add(stat, true)
	}
	for _, effect := range e.Effects() {
		add(effect, true)
	}
	slices.Sort(facts)
	return facts
}

// difference says how the player's mirror differs from the truth, or "".
func (h *history) difference(p *player) string {
	count := 0
	for _, e := range h.everyone() {
		if !h.views[p.name].inView[e] {
			continue
		}
		count++
		if got, want := describe(h.seen(p, e)), h.truth(p, e); h.seen(p, e) == nil || !slices.Equal(got, want) {
			return fmt.Sprintf("%s has %v as %v\n%s\nand not\n%s", p.name, e, h.seen(p, e), strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
	if rain, _ := client.Get[weather](p.Resources(), "Weather"); len(p.Entities()) != count || rain.Rain != rounded(h.weather.Of(h.world).Rain, 0.125) {
		return fmt.Sprintf("%s has %d entities, not %d, or the wrong rain: %v", p.name, len(p.Entities()), count, rain)
	}
	return ""
}

func (h *history) terrainDifference(p *player) string {
	eye, placed := h.eye(p)
	centre := terrain.PosOf(abi.Vec3(eye)).Column()
	for _, column := range p.Terrain.Loaded() {
		if !placed || !column.Within(h.radius(p)+1, centre) {
			return fmt.Sprintf("%s still has the column %v", p.name, column)
		}
	}
	for _, x := range []int32{-40, -20, 0, 20, 40} {
		for at := range (terrain.Box{Min: terrain.Pos{X: x, Y: -1, Z: -1}, Max: terrain.Pos{X: x, Y: 1, Z: 1}}).All {
			got, has := p.Terrain.Cell(at)
			want, _ := h.Terrain().Cell(at)
			if shown := h.views[p.name].blocks[at]; shown != nil && (shown.sure || got.Block == glass && want.Block == shown.real) {
				want.Block = glass
			}
			if has && got != want || !has && placed && at.Column().Within(h.radius(p), centre) {
				return fmt.Sprintf("%s has %v (%v) at %v, and not %v", p.name, got, has, at, want)
			}
		}
	}
	return ""
}

// settle lets the traffic drain, and then compares every mirror with the server.
func (h *history) settle() {
	clear(h.speeds)
	for _, p := range h.players {
		p.stalled = false
	}
	for ticks := 0; ; ticks++ {
		h.tick()
		problem := ""
		for _, p := range h.online() {
			if p.Self() == nil {
				problem = p.name + " has had no update"
			} else if problem == "" {
				problem = h.difference(p) + h.terrainDifference(p)
			}
		}
		if problem == "" {
			return
		} else if ticks > 3000 {
			h.t.Fatalf("%s", problem)
		}
	}
}

func TestEveryMirrorComesToEqualTheServer(t *testing.T) {
	rapid.Check(t, func(dice *rapid.T) {
		h := &history{dice: dice, speeds: map[ecs.Entity]abi.Position{}, views: map[string]*view{}}
		budget := pick(h, 1<<20, 20_000, 2000)
		h.dir = writeMod(t, network(fmt.Sprintf(`"BytesPerSecond": %d`, budget)))
		h.server = open(dice, h.dir, nil)
		defer h.Close()
		if h.roomy = budget == 1<<20; h.roomy {
			h.codec = pick(h, wire.Raw, wire.Deflate)
		}
		h.connect("ann")
		h.settle()
		for range h.number(20, 80) {
			h.act()
			for range pick(h, 0, 1, 1, 2, 9, 0, 1, 1, 70) {
				h.tick()
				// With bytes to spare, a client that reads lacks nothing but a reference to what has only just come.
				for _, p := range h.online() {
					if problem := h.difference(p); h.roomy && !p.stalled && p.Tick == h.world.Now() && problem != "" && !strings.Contains(problem, "aim{") {
						dice.Fatalf("at once: %s", problem)
					}
				}
			}
		}
		h.settle()
		h.checkShouts()
	})
}
