package living

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

var (
	removalBehaviors = [...]effects.RemovalBehavior{
		abi.RemovalBehaviorComplete: effects.RemoveComplete, abi.RemovalBehaviorDuration: effects.RemoveDuration,
		abi.RemovalBehaviorInfinite: effects.RemoveInfinite,
	}
	statParts = [...]effects.Target{abi.StatPartMax: effects.TargetMax, abi.StatPartMin: effects.TargetMin, abi.StatPartValue: effects.TargetValue}
)

func (b *Binding) defineActions() error {
	err := errors.Join(
		defineAction(b,
			func(c *abi.ApplyEffect) error {
				return cmp.Or(b.known(effects.KindEffect, abi.Asset(c.Effect)), b.Engine.Catalog().Check(application(c)))
			},
			func(*abi.ApplyEffect, schema.Asset) error { b.landApplication(); return nil }),
		defineAction(b,
			func(c *abi.Damage) error {
				return cmp.Or(b.known(effects.KindCause, abi.Asset(c.Cause)), b.Engine.Catalog().CheckHit(hit(c)))
			},
			func(*abi.Damage, schema.Asset) error { b.landHit(); return nil }),
		defineAction(b,
			func(c *abi.RemoveEffect) error {
				return cmp.Or(b.known(effects.KindEffect, abi.Asset(c.Effect)), choice(c.Behavior, abi.RemovalBehaviorInfinite))
			},
			func(c *abi.RemoveEffect, _ schema.Asset) error {
				return b.Engine.Remove(c.Target, abi.Asset(c.Effect), removalBehaviors[c.Behavior])
			}),
		defineAction(b, b.checkAdjustment, b.adjust),
		defineAction(b, anything, func(c *abi.ClearEffects, _ schema.Asset) error { return b.Engine.Clear(c.Target) }),
		defineAction(b,
			func(c *abi.ChangeStat) error { return b.checkAmount(c.Stat, c.Amount) },
			func(c *abi.ChangeStat, _ schema.Asset) error {
				return b.Engine.ChangeStat(c.Target, abi.Asset(c.Stat), c.Amount)
			}),
		defineAction(b,
			func(c *abi.SetStat) error { return b.checkAmount(c.Stat, c.Value) },
			func(c *abi.SetStat, _ schema.Asset) error {
				return b.Engine.SetStat(c.Target, abi.Asset(c.Stat), c.Value)
			}),
		defineAction(b, b.checkModifier, b.setModifier),
		defineAction(b, anything, func(c *abi.ClearModifier, source schema.Asset) error {
			return b.Engine.ClearModifier(c.Target, modifierKey(c.Key, source))
		}),
		defineAction(b, anything, func(c *abi.Revive, _ schema.Asset) error { return b.Engine.Revive(c.Target) }),
		defineAction(b, b.checkNewTag, b.addTag),
		defineAction(b, anything, func(c *abi.RemoveTag, _ schema.Asset) error { return b.Engine.RemoveTag(c.Target, b.tag(c.Tag)) }),
		defineAction(b, anything, func(c *abi.SetModel, _ schema.Asset) error { return b.Engine.SetModel(c.Target, abi.Asset(c.Model)) }),
	)
	b.commit.applyType, b.commit.damageType = actionOf[abi.ApplyEffect](b).typ, actionOf[abi.Damage](b).typ
	return err
}

func (b *Binding) serveCommands(rt *guest.Runtime) {
	serveCommand(b, rt, always[abi.ApplyEffect])
	serveCommand(b, rt, always[abi.SetModifier])
	serveCommand(b, rt, always[abi.AddTag])
	serveCommand(b, rt, func(c *abi.ChangeStat) bool { return abi.Asset(c.Stat) != effects.Health })
	serveCommand(b, rt, func(c *abi.SetStat) bool { return abi.Asset(c.Stat) != effects.Health })
	serveCommand(b, rt, never[abi.Damage])
	serveCommand(b, rt, never[abi.RemoveEffect])
	serveCommand(b, rt, never[abi.AdjustEffect])
	serveCommand(b, rt, never[abi.ClearEffects])
	serveCommand(b, rt, never[abi.ClearModifier])
	serveCommand(b, rt, never[abi.Revive])
	serveCommand(b, rt, never[abi.RemoveTag])
	serveCommand(b, rt, never[abi.SetModel])
}

func always[Command any](*Command) bool { return true }
func never[Command any](*Command) bool  { return false }

func anything[Command any](*Command) error { return nil }

func choice[Enum ~uint8](value, last Enum) error {
	if value > last {
		return fmt.Errorf("%T has no value %d", value, value)
	}
	return nil
}

func (b *Binding) known(kind tags.Kind, asset schema.Asset) error {
	if b.Engine.Catalog().ID(kind, asset) != "" {
		return nil
	}
	return b.unknown(kind, asset)
}

func (b *Binding) unknown(kind tags.Kind, asset schema.Asset) error {
	if name := b.config.Name(asset); name != "" {
		return fmt.Errorf("%q is no %s", name, kind)
	}
	return fmt.Errorf("its %s is missing or unknown", kind)
}

func (b *Binding) checkAmount(stat abi.StatID, amount float64) error {
	if !(math.Abs(amount) <= effects.MaxValue) {
		return effects.ErrAmount
	}
	return b.known(effects.KindStat, abi.Asset(stat))
}

func (b *Binding) checkAdjustment(c *abi.AdjustEffect) error {
	if c.Adjustment == abi.AdjustmentSpendCharges && !(c.Amount >= 0 && c.Amount <= effects.MaxValue) {
		return effects.ErrNegative
	}
	return cmp.Or(b.known(effects.KindEffect, abi.Asset(c.Effect)), choice(c.Adjustment, abi.AdjustmentRestartSchedule))
}

func (b *Binding) adjust(c *abi.AdjustEffect, _ schema.Asset) error {
	switch effect := abi.Asset(c.Effect); c.Adjustment {
	case abi.AdjustmentSpendCharges:
		_, err := b.Engine.SpendCharges(c.Target, effect, c.Amount)
		return err
	case abi.AdjustmentRefillCharges:
		return b.Engine.RefillCharges(c.Target, effect)
	case abi.AdjustmentRestartDuration:
		return b.Engine.RestartDuration(c.Target, effect)
	case abi.AdjustmentRestartSchedule:
		return b.Engine.RestartSchedule(c.Target, effect)
	default:
		return b.Engine.RemoveStack(c.Target, effect)
	}
}

func (b *Binding) checkModifier(c *abi.SetModifier) error {
	if c.Part == abi.StatPartValue && abi.Asset(c.Stat) == effects.Health {
		return effects.ErrHealthValue
	}
	return cmp.Or(b.checkAmount(c.Stat, c.Amount), choice(c.Part, abi.StatPartValue))
}

func (b *Binding) setModifier(c *abi.SetModifier, source schema.Asset) error {
	m := effects.Modifier{Key: modifierKey(c.Key, source), Source: source, Stat: abi.Asset(c.Stat), Target: statParts[c.Part], Amount: c.Amount}
	if c.Multiply {
		m.CalculationType = effects.Multiplicative
	}
	return b.Engine.SetModifier(c.Target, m)
}

// modifierKey keeps two mods' keys apart even if they have the same name. It is its own inverse.
func modifierKey(key abi.ModifierID, source schema.Asset) schema.Asset {
	return abi.Asset(key) ^ source
}

func (b *Binding) tag(id abi.TagID) tags.Tag {
	return b.Engine.Catalog().Registry().Find(abi.Asset(id))
}

func (b *Binding) checkNewTag(c *abi.AddTag) error {
	if b.tag(c.Tag) == 0 && b.config.Name(abi.Asset(c.Tag)) == "" {
		return b.unknown("tag", abi.Asset(c.Tag))
	}
	return nil
}

func (b *Binding) addTag(c *abi.AddTag, _ schema.Asset) (err error) {
	tag := b.tag(c.Tag)
	if tag == 0 {
		if tag, err = b.Engine.Catalog().Registry().GetOrCreate(b.config.Name(abi.Asset(c.Tag))); err != nil {
			return err
		}
	}
	return b.Engine.AddTag(c.Target, tag)
}
