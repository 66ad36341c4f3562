package pack

import (
	"encoding/json"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/schema"
)

// Condition is a condition that a mod or the host supplies.
type Condition struct {
	// Mod registered it, and is named if its id is refused. It is nil for the host.
	Mod *Mod
	// Yields is set for one of the host's that is there only while no mod has its id.
	Yields bool
	// Params is the layout of its parameters, or nil if it has none.
	Params *schema.Schema
	// Judge is that of [effects.CustomCondition]. Each of params is a row of Params.
	Judge func(entities []schema.Entity, params [][]byte, holds []bool) effects.Judgement
}

// rowKey stands in for a custom condition's parameters. They are decoded here, where
// their lines are known, and the effects catalog is given only the number of the row.
const rowKey = "ParameterRow"

var noParams = &schema.Schema{Name: "the condition"}

func (b *builder) customConditions() map[string]effects.CustomCondition {
	compile := func(params map[string]json.RawMessage) ([]byte, error) {
		i, err := strconv.Atoi(string(params[rowKey]))
		if err != nil || i < 0 || i >= len(b.paramRows) {
			return nil, errors.New("cannot read the condition's Id")
		}
		return b.paramRows[i], nil
	}
	custom := make(map[string]effects.CustomCondition, len(b.conditions))
	for id, condition := range b.conditions {
		custom[id] = effects.CustomCondition{Compile: compile, Judge: condition.Judge}
	}
	return custom
}

// withParamRows returns n with the parameters of the custom conditions under keys
// replaced by rowKey. Each key holds a list, or one value in place of a list.
func (b *builder) withParamRows(n *jsonc.Node, keys ...string) *jsonc.Node {
	switch {
	case len(b.conditions) == 0 || len(keys) > 0 && n.Kind != jsonc.Array && n.Get(keys[0]) == nil:
		return n
	case n.Kind == jsonc.Object && len(keys) == 0:
		return b.withParamRow(n)
	}
	rewritten := *n
	rewritten.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		if n.Kind == jsonc.Array {
			rewritten.Children[i] = b.withParamRows(child, keys...)
		} else if strings.EqualFold(child.Key, keys[0]) {
			rewritten.Children[i] = b.withParamRows(child, keys[1:]...)
		}
	}
	return &rewritten
}

func (b *builder) withParamRow(use *jsonc.Node) *jsonc.Node {
	if done := b.rewritten[use]; done != nil {
		return done
	}
	written := use.Get("Id")
	id := b.conditionID(written)
	if id == "" {
		return b.withParamRows(use, "Conditions")
	}
	s := b.conditions[id].Params
	if s == nil {
		s = noParams
	}
	params, row := use.Without("Id", "Inverse"), slices.Clone(s.Default)
	b.Decoder(b.authors[use.File]).Row(params, s, row)
	rewritten := *use
	rewritten.Children = []*jsonc.Node{{Place: use.Place, Kind: jsonc.Number, Key: rowKey, Text: strconv.Itoa(len(b.paramRows))}}
	for _, member := range use.Children {
		if member == written {
			member = &jsonc.Node{Place: member.Place, Kind: jsonc.String, Key: member.Key, Text: id}
		}
		if strings.EqualFold(member.Key, "Id") || strings.EqualFold(member.Key, "Inverse") {
			rewritten.Children = append(rewritten.Children, member)
		}
	}
	b.paramRows, b.rewritten[use] = append(b.paramRows, row), &rewritten
	return &rewritten
}

// conditionID returns the custom condition that written names, in any letter case, or "".
func (b *builder) conditionID(written *jsonc.Node) string {
	if written == nil {
		return ""
	}
	if _, exact := b.conditions[written.Text]; exact {
		return written.Text
	}
	return b.lowerIDs[strings.ToLower(written.Text)]
}

// byLowerID leaves out other spellings of the built-in conditions, which stay theirs.
func byLowerID(conditions map[string]Condition) map[string]string {
	ids := make(map[string]string, len(conditions))
	for _, id := range slices.Sorted(maps.Keys(conditions)) {
		ids[strings.ToLower(id)] = id
	}
	for _, id := range effects.BuiltInConditions() {
		delete(ids, strings.ToLower(id))
	}
	return ids
}

// resolveEffectPaths accepts an effect's path under its folder, such as Status/Burn, for its id.
func (b *builder) resolveEffectPaths(conditions []effects.Condition) {
	k := b.Kind(KindEffect)
	for i, c := range conditions {
		b.resolveEffectPaths(c.Conditions)
		asset := k.byID[path.Base(c.EffectId)]
		if asset != nil && k.byID[c.EffectId] == nil && hasSuffixFold(filepath.ToSlash(asset.File), "/"+c.EffectId+".json") {
			conditions[i].EffectId = asset.ID
		}
	}
}
