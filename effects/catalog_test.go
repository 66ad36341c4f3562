package effects_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/tags"
)

func TestEachMistakeIsOneProblem(t *testing.T) {
	effect := func(body string) string { return `{"Effects": {"A": {` + body + `}}}` }
	condition := func(body string) string { return effect(`"ApplyConditions": [` + body + `]`) }
	for defs, want := range map[string]string{
		effect(`"DamageCalculator": {"BaseDamage": {"Poisn": 1}}`):                                   `effect "A", DamageCalculator.BaseDamage.Poisn: unknown damage cause "Poisn"; did you mean "Poison"?`,
		effect(`"StatModifiers": {"Helth": 1}`):                                                      `StatModifiers.Helth: unknown stat "Helth"; did you mean "Health"?`,
		effect(`"RawStatModifiers": {"Wit": [{"Amount": 1}]}`):                                       `RawStatModifiers.Wit: unknown stat`,
		effect(`"DamageResistance": {"Acid": []}`):                                                   `DamageResistance.Acid: unknown damage cause`,
		effect(`"Absorb": {"Amount": 1, "Causes": ["Fire", "X"]}`):                                   `Absorb.Causes.1: unknown damage cause`,
		effect(`"Duration": -1`):                                                                     `Duration: Duration is negative`,
		effect(`"Duration": 1e308`):                                                                  `Duration: 1e+308 is out of range`,
		effect(`"DamageCalculatorCooldown": -1`):                                                     `DamageCalculatorCooldown: -1 is out of range`,
		effect(`"MaxStacks": 0`):                                                                     `MaxStacks: 0 is out of range`,
		effect(`"OverlapBehavior": "Merge"`):                                                         `unknown value "Merge"; use one of Ignore, Extend`,
		effect(`"Immunity": [""]`):                                                                   `Immunity.0: a tag is needed`,
		effect(`"Deflect": {}`):                                                                      `Deflect.Charges: 0 is out of range`,
		effect(`"Absorb": {"Amount": 1}, "Deflect": {"Charges": 1}`):                                 `not both`,
		effect(`"StatModifiers": {"Luck": 1}, "ValueType": "Percent"`):                               `Luck has none`,
		effect(`"RawStatModifiers": {"Health": [{}, {"Target": "Value"}]}`):                          `RawStatModifiers.Health.1.Target: Health takes no Value`,
		effect(`"RawStatModifiers": {"Luck": [{"Amount": 1}]}`):                                      `warning: Luck has no maximum`,
		effect(`"RawStatModifiers": {"Health": [{"CalculationType": "Multiplicative"}]}`):            `warning: this multiplies Health by 0`,
		effect(`"Duration": 1, "DamageCalculatorCooldown": 2`):                                       `warning: the cooldown (2 s) is longer than the duration (1 s)`,
		effect(`"Duration": 1, "RemovalBehavior": "Infinite"`):                                       `RemovalBehavior: warning:`,
		effect(`"ApplicationEffects": {"AbilityEffects": {"Disabled": ["Primry"]}}`):                 `warning: unknown ability "Primry"; did you mean "Primary"?`,
		condition(`{"Id": "Sprintng"}`):                                                              `ApplyConditions.0.Id: unknown condition "Sprintng"; did you mean "Sprinting"?`,
		condition(`{"Id": "Stat"}`):                                                                  `0.Stat: the id of a stat is needed`,
		condition(`{}`):                                                                              `needs an Id`,
		condition(`{"Id": "AnyOf", "Conditions": [{"Id": "HasEffect", "EffectId": "B"}]}`):           `ApplyConditions.0.Conditions.0.EffectId: warning: no entity can have the unknown effect "B"`,
		condition(`{"Id": "Alive", "Params": {"Invers": true}}`):                                     `warning: Alive ignores this: unknown key "Invers"; did you mean "Inverse"?`,
		condition(`{"Id": "Bare", "Tag": "x"}`):                                                      `takes no parameters; remove Tag`,
		condition(`{"Id": "Fussy", "Amount": 2.5, "Params": {"Radius": 3}}`):                         `condition "Fussy": 2.5 and 3`,
		condition(strings.Repeat(`{"Id": "Bare"},`, 64) + `{"Id": "Bare"}`):                          `used 65 times`,
		condition(strings.Repeat(`{"Id": "AnyOf", "Conditions": [`, 99) + strings.Repeat(`]}`, 99)):  `nested too deeply`,
		`{"Causes": {"Self": {"Inherits": "Self"}}}`:                                                 `damage cause "Self", Inherits: Inherits forms a cycle: Self → Self`,
		`{"Causes": {"Ember": {"Inherits": "Fyre"}}}`:                                                `did you mean "Fire"?`,
		`{"Causes": {"": {}}}`:                                                                       `the id is empty`,
		`{"Causes": {"8yn0iYCKYHlIj4-BwPqk": {}, "GReLUrM4wMqfg9yzV3KQ": {}}}`:                       `have the same hash`,
		`{"Stats": {"S": {"Regenerating": [{"RegenType": "Percentage"}]}}}`:                          `stat "S", Regenerating.0.RegenType: Percentage`,
		`{"Stats": {"S": {"Max": 3e38}}}`:                                                            `Max: warning: 3e+38 is beyond the limit`,
		`{"Stats": {"S": {"Min": 5, "Max": 1}}}`:                                                     `warning: Max is below Min`,
		`{"Stats": {"Health": {"Max": 5}}}`:                                                          `warning: Health starts at its minimum`,
		`{"Models": {"M": {"MinScale": 2, "MaxScale": 1}}}`:                                          `model "M", MinScale: warning:`,
		`{"Stats": {"S": {"Regenerating": [` + strings.Repeat(`{"Interval": 0.001},`, 60) + `{}]}}}`: `Regenerating.50: with this rule, regeneration takes over`,
		effect(`"ApplyConditions": [` + strings.Repeat(`{"Id": "AnyOf", "Conditions": [{"Id": "Alive"}, {"Id": "Alive"}]},`, 90) + `{"Id": "Alive"}]`): `there are 271 entries`,
		`{"Conditions": {"Alive": {}}}`: `is a built-in condition`,
	} {
		parsed := parse(t, defs)
		if parsed.Conditions == nil {
			parsed.Conditions = map[string]CustomCondition{"Bare": {}, "Fussy": {Compile: func(p map[string]json.RawMessage) ([]byte, error) {
				return nil, fmt.Errorf("%s and %s", p["Amount"], p["Radius"])
			}}}
		}
		catalog, problems := NewCatalog(parsed, tags.NewRegistry())
		if len(problems) != 1 || !strings.Contains(problems[0].String(), want) || (catalog != nil) != strings.Contains(want, "warning:") {
			t.Errorf("%.200s:\n got %v\nwant %s", defs, problems, want)
		}
	}
}

func TestAllProblemsComeAtOnceAndInOrder(t *testing.T) {
	_, problems := NewCatalog(parse(t, `{"Causes": {"P": {"Inherits": "Q"}, "Q": {"Inherits": "P"}, "R": {"Inherits": "P"}},
		"Effects": {"B": {"Duration": -1, "MaxStacks": -1}, "A": {"Dispels": [""]}}}`), tags.NewRegistry())
	var ids []string
	for _, p := range problems {
		ids = append(ids, p.ID)
	}
	expect(t, slices.Equal(ids, []string{"P", "Q", "A", "B", "B"}), true)
}

func TestEvidentMeaningsAreAccepted(t *testing.T) {
	catalog, problems := NewCatalog(parse(t, `{"Stats": {"Empty": {}}, "Effects": {"Empty": {},
		"A": {"Infinite": true, "Duration": -1, "ModelChange": "NoFile", "ApplyConditions": [{"Id": "alive"}, {"Id": "HasEffect", "EffectId": "Empty"}]}}}`), tags.NewRegistry())
	expect(t, len(problems), 0)
	expect(t, catalog.ID(KindEffect, id("A"))+catalog.ID(KindStat, Health)+catalog.ID(KindCause, id("Fire"))+catalog.ID(KindStat, id("A")), "AHealthFire")
}

func TestCooldownMustFitTheTickRate(t *testing.T) {
	f := withEffects(t, `"A": {"Infinite": true, "DamageCalculatorCooldown": 6e7}`)
	f.apply("A")
	expect(t, f.instance("A").NextCycle, 18e8)
	_, err := New(f.Catalog(), Config{TickRate: 60})
	expect(t, err != nil && !errors.Is(err, ErrInvalid), true)
}
