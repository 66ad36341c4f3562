package host

import (
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/living"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/schema"
)

// Effects returns the stats and effects of living entities, once [Open] has returned.
// Systems may read it, and change it with [Do]. Between ticks, change it directly.
func (h *Host) Effects() *effects.Engine { return h.game.Living.Engine }

// Do records, from a system, one of package abi's commands for effects, stats or
// tags, such as [abi.ApplyEffect]. An invalid one fails the run, as it would a mod's.
func Do[Command any](h *Host, t *ecs.Tick, command Command) { living.Do(h.game.Living, t, command) }

// AddCondition lets effect files use a condition written in Go. Call it from [Options.Setup].
// Files fill in Params, a struct of plain data, starting from defaults. Judge sets
// holds[i] for entities[i] with params[i], and may read the world but not change it.
func AddCondition[Params any](h *Host, id string, defaults Params, judge func(entities []ecs.Entity, params []Params, holds []bool)) error {
	layout, err := schema.Of(id, defaults)
	if err != nil {
		return err
	}
	var params []Params
	h.game.Conditions[id] = pack.Condition{Params: layout, Judge: func(entities []ecs.Entity, rows [][]byte, holds []bool) effects.Judgement {
		params = slices.Grow(params[:0], len(rows))[:len(rows)]
		for i, row := range rows {
			copy(schema.Bytes(&params[i]), row)
		}
		judge(entities, params, holds)
		return effects.Judged
	}}
	return nil
}

// ExplainStat tells why a stat has its value: the effects, modifiers and mods behind it.
func (h *Host) ExplainStat(e ecs.Entity, stat string) (string, error) {
	return h.game.Living.ExplainStat(e, schema.AssetOf(stat))
}

// ExplainApply tells what an application would do now, and so why one was just
// refused: the effects, conditions and mods behind it. Call it between ticks.
func (h *Host) ExplainApply(a effects.Application) (string, error) {
	return h.game.Living.ExplainApply(a)
}

// DeathMessage returns how an entity died, in a locale such as "en-US", from the mods' language files.
func (h *Host) DeathMessage(e ecs.Entity, locale string) (message string, dead bool) {
	death, dead := h.Effects().Death(e)
	if !dead {
		return "", false
	}
	return h.game.Assets.Languages.DeathMessage(locale, death.Message, death.Reason), true
}
