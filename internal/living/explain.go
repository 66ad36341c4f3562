package living

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
)

// ExplainStat tells why a stat has its value, naming the effects, modifiers and mods behind it.
func (b *Binding) ExplainStat(e ecs.Entity, stat schema.Asset) (string, error) {
	why, err := b.Engine.ExplainStat(e, stat)
	if err != nil {
		return "", err
	}
	var origins []string
	for _, part := range why.Parts {
		origins = b.appendOrigin(origins, part.Effect, false)
	}
	return withOrigins(why.Text(func(key schema.Asset) string { return b.modifierName(key, why.Parts) }), origins), nil
}

// ExplainApply tells what an application would do now and why, naming the effects, conditions and mods behind it.
func (b *Binding) ExplainApply(a effects.Application) (string, error) {
	why, err := b.Engine.ExplainApply(a)
	if err != nil {
		return "", err
	}
	origins := b.appendOrigin(b.appendOrigin(nil, why.Effect, false), why.ImmuneBy, false)
	var visit func([]effects.ConditionExplanation)
	visit = func(conditions []effects.ConditionExplanation) {
		for _, c := range conditions {
			origins = b.appendOrigin(origins, c.ID, true)
			visit(c.AnyOf)
		}
	}
	visit(why.Conditions)
	return withOrigins(why.String(), origins), nil
}

func (b *Binding) modifierName(key schema.Asset, parts []effects.StatPart) string {
	for _, part := range parts {
		if name := b.config.Name(modifierKey(abi.ModifierID(key), part.Source)); part.Key == key && name != "" {
			return name
		}
	}
	return b.config.Name(key)
}

func (b *Binding) appendOrigin(origins []string, id string, isCondition bool) []string {
	mod := b.config.Definer(id, isCondition)
	if origin := fmt.Sprintf("%s is from %s", id, mod); mod != "" && !slices.Contains(origins, origin) {
		return append(origins, origin)
	}
	return origins
}

func withOrigins(text string, origins []string) string {
	if len(origins) == 0 {
		return text
	}
	return strings.TrimSuffix(text, "\n") + "\n  (" + strings.Join(origins, "; ") + ")"
}
