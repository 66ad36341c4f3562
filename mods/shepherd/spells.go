package main

import (
	"slices"

	"github.com/modhost/modhost/sdk/go/mod"
)

// Spell is a kind of asset. Any mod can add one to Server/Spells, and shepherds know those tagged Book=shepherd.
type Spell struct {
	Effect mod.EffectID
	// Key is its place in the book, from 1.
	Key uint8
	// Cost is in mana.
	Cost          float32
	CooldownTicks uint32
	// Range is how far it reaches for the nearest menace, in blocks. With 0, the caster gets the effect.
	Range float32
}

const pages = 8

// Spellbook is what a player can cast. Their client draws its buttons from this.
type Spellbook struct {
	Spells [pages]mod.Ref[Spell]
	Costs  [pages]float32
	// ReadyAt is the tick on which each can be cast again.
	ReadyAt [pages]uint64
}

// Cast is a client's message.
type Cast struct{ Spell mod.Ref[Spell] }

// Zap shows those who see the caster where a spell went.
type Zap struct {
	Effect mod.EffectID
	Target mod.Entity
}

// Missed tells the caster that nothing was in range.
type Missed struct{}

var (
	inBook  = mod.Tag("Book=shepherd")
	mana    = mod.Stat("Mana")
	menaces = mod.And(mod.Has[Menace](), mod.Lacks[mod.Dead]())
)

func init() {
	mod.AssetKind[Spell]("Spell", "Server/Spells")
	mod.Component[Spellbook]("Spellbook", mod.ToOwner())
	mod.Event[Cast]("Cast", mod.FromClients())
	mod.Event[Zap]("Zap", mod.ToViewers())
	mod.Event[Missed]("Missed", mod.ToOwner())

	mod.System("study", study, mod.Every(10))
	mod.Handle("cast", cast, mod.Lacks[mod.Dead](), mod.Spatial())
}

// study reads the files again and again, so a spell that is added while people play reaches them at once.
func study(t *mod.Tick, q mod.Query1[mod.Write[Spellbook]]) {
	var known Spellbook
	for _, asset := range mod.AssetsWithTag(t, inBook, "Spell") {
		if spell, _ := mod.ReadAsset(t, mod.Ref[Spell](asset)); spell.Key >= 1 && spell.Key <= pages {
			known.Spells[spell.Key-1], known.Costs[spell.Key-1] = mod.Ref[Spell](asset), spell.Cost
		}
	}
	books := q.Columns()
	for i := range books {
		books[i].Spells, books[i].Costs = known.Spells, known.Costs
	}
}

// cast writes a column, so it is serial: a second message in the same tick finds the cooldown of the first.
func cast(t *mod.Tick, casts []Cast, q mod.Query2[mod.Read[mod.Position], mod.Write[Spellbook]]) {
	position, book := q.Columns()
	for i, e := range q.Entities() {
		spell, exists := mod.ReadAsset(t, casts[i].Spell)
		page := slices.Index(book[i].Spells[:], casts[i].Spell)
		energy, _ := mod.ReadStat(t, e, mana)
		if !exists || page < 0 || t.Number < book[i].ReadyAt[page] || energy.Value < float64(spell.Cost) {
			continue
		}
		target := e
		if spell.Range > 0 {
			near := mod.Nearest(t, position[i], 1, spell.Range, menaces)
			if len(near) == 0 {
				mod.Send(t, e, Missed{})
				continue
			}
			target = near[0].Entity
		}
		// A stat changes only once this handler ends, so all spells rest for a tick, or two could spend the same mana.
		for other, ready := range book[i].ReadyAt {
			book[i].ReadyAt[other] = max(ready, t.Number+1)
		}
		book[i].ReadyAt[page] += uint64(spell.CooldownTicks)
		mod.ChangeStat{Target: e, Stat: mana, Amount: -float64(spell.Cost)}.Do(t)
		mod.RemoveEffect{Target: e, Effect: sanctuary}.Do(t)
		mod.ApplyEffect{Target: target, Effect: spell.Effect, Caster: e}.Do(t)
		mod.Send(t, e, Zap{Effect: spell.Effect, Target: target})
	}
}
