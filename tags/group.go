package tags

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags/diagnose"
)

// Member is someone who may be in a [Group].
type Member struct {
	Role schema.Asset
	// Player is what $player matches.
	Player bool
	// Self is what $self matches: the member has the role of whoever asks.
	Self bool
}

// A group has one bit for each role and each combination of these. Role 0
// stands for every role that no definition names.
const (
	asPlayer = 1 << iota
	asSelf
	variants
)

// Group is a compiled [SetDefinition].
type Group struct {
	roles   map[schema.Asset]int
	members big.Int
}

// Contains reports whether m is in the group, in constant time.
func (g *Group) Contains(m Member) bool {
	bit := g.roles[m.Role] * variants
	if m.Player {
		bit += asPlayer
	}
	if m.Self {
		bit += asSelf
	}
	return g.members.Bit(bit) == 1
}

type groupCompiler struct {
	defs   map[string]SetDefinition
	index  *Index
	report *diagnose.Report
	names  []string // by role number
	roles  map[schema.Asset]int
	groups map[schema.Asset]*Group
	open   map[string]bool // groups being compiled, to find cycles
}

func compileGroups(defs map[string]SetDefinition, index *Index, report *diagnose.Report) map[schema.Asset]*Group {
	c := groupCompiler{
		defs: defs, index: index, report: report, names: []string{""},
		roles: map[schema.Asset]int{0: 0}, groups: map[schema.Asset]*Group{}, open: map[string]bool{},
	}
	for _, role := range index.All() {
		c.addRole(index.ID(role))
	}
	ids := diagnose.IDs(report, KindSet, defs)
	defined := c.names[1:]
	for _, id := range ids {
		c.addUndefinedRoles(defs[id].IncludeRoles, defined, report.In(KindSet, id).At("IncludeRoles"))
		c.addUndefinedRoles(defs[id].ExcludeRoles, defined, report.In(KindSet, id).At("ExcludeRoles"))
	}
	for _, id := range ids {
		c.group(id)
	}
	return c.groups
}

func (c *groupCompiler) addRole(id string) {
	if _, known := c.roles[schema.AssetOf(id)]; !known {
		c.roles[schema.AssetOf(id)] = len(c.names)
		c.names = append(c.names, id)
	}
}

// addUndefinedRoles lets a group hold roles that have no file, such as the base game's.
func (c *groupCompiler) addUndefinedRoles(list, defined []string, at diagnose.Place) {
	for i, id := range list {
		if variantOf(id) == 0 && !strings.Contains(id, "*") && c.index.ID(schema.AssetOf(id)) == "" {
			at.Item(i).Warnf("%s", at.Unknown(KindRole, id, slices.Values(defined)))
			c.addRole(id)
		}
	}
}

func variantOf(role string) int {
	switch strings.ToLower(role) {
	case "$player":
		return asPlayer
	case "$self":
		return asSelf
	}
	return 0
}

func (c *groupCompiler) group(id string) *Group {
	if g, done := c.groups[schema.AssetOf(id)]; done {
		return g
	}
	c.open[id] = true
	def, at := c.defs[id], c.report.In(KindSet, id)
	g := &Group{roles: c.roles}
	g.members.AndNot(
		c.union(def.IncludeRoles, def.IncludeTags, def.IncludeGroups, at.At("IncludeGroups")),
		c.union(def.ExcludeRoles, def.ExcludeTags, def.ExcludeGroups, at.At("ExcludeGroups")))
	delete(c.open, id)
	c.groups[schema.AssetOf(id)] = g
	return g
}

func (c *groupCompiler) union(roles, tags, groups []string, groupsAt diagnose.Place) *big.Int {
	members := new(big.Int)
	add := func(role, needs int) {
		for variant := range variants {
			if variant&needs == needs {
				members.SetBit(members, role*variants+variant, 1)
			}
		}
	}
	for _, role := range roles {
		needs, parts := variantOf(role), strings.Split(role, "*")
		if needs == 0 && len(parts) == 1 {
			if role != "" {
				add(c.roles[schema.AssetOf(role)], 0)
			}
			continue
		}
		for number, name := range c.names {
			if needs != 0 || matchesWildcard(name, parts) {
				add(number, needs)
			}
		}
	}
	for _, tag := range tags {
		for _, role := range c.index.With(c.index.registry.Get(tag)) {
			add(c.roles[role], 0)
		}
	}
	for i, id := range groups {
		if _, known := c.defs[id]; !known {
			groupsAt.Item(i).Warnf("%s", groupsAt.Unknown(KindSet, id, maps.Keys(c.defs)))
		} else if c.open[id] {
			groupsAt.Item(i).Errorf("group %q leads back to this one; break the cycle", id)
		} else {
			members.Or(members, &c.group(id).members)
		}
	}
	return members
}

// matchesWildcard reports whether name is parts, two or more, with any text between them.
func matchesWildcard(name string, parts []string) bool {
	rest, found := strings.CutPrefix(name, parts[0])
	for i := 1; found && i < len(parts)-1; i++ {
		_, rest, found = strings.Cut(rest, parts[i])
	}
	return found && strings.HasSuffix(rest, parts[len(parts)-1])
}
