package tags

import "github.com/modhost/modhost/tags/diagnose"

// maxPatternDepth bounds the path to a node: And and Or add two steps, Not one.
const maxPatternDepth = 128

// Matcher is a compiled [Pattern].
type Matcher struct {
	tag      Tag
	children []Matcher
	// A node looks for its tag, or for a child whose answer is seek, and
	// answers ifFound if there is one. That covers And, Or and Not alike.
	seek, ifFound bool
}

// Matches tests the union of the sets, such as an entity's own and granted tags.
func (m *Matcher) Matches(sets ...*Set) bool {
	if m.tag != 0 {
		for _, set := range sets {
			if set.Has(m.tag) {
				return true
			}
		}
		return false
	}
	for i := range m.children {
		if m.children[i].Matches(sets...) == m.seek {
			return m.ifFound
		}
	}
	return !m.ifFound
}

func compilePattern(p Pattern, registry *Registry, at diagnose.Place) Matcher {
	if at.Depth() > maxPatternDepth {
		at.Errorf("the pattern is nested too deeply; flatten it")
		return Matcher{}
	}
	switch p.Op {
	case Equals:
		tag, err := registry.GetOrCreate(p.Tag)
		at.At("Tag").Check(err)
		return Matcher{tag: tag}
	case And, Or:
		m := Matcher{seek: p.Op == Or, ifFound: p.Op == Or}
		if len(p.Patterns) == 0 {
			at.At("Patterns").Warnf("%s has no Patterns, so its answer never changes", p.Op)
		}
		for i, child := range p.Patterns {
			m.children = append(m.children, compilePattern(child, registry, at.At("Patterns").Item(i)))
		}
		return m
	case Not:
		if p.Pattern != nil {
			return Matcher{seek: true, children: []Matcher{compilePattern(*p.Pattern, registry, at.At("Pattern"))}}
		}
		at.Errorf("Not needs a Pattern")
	case "":
		if p.Tag == "" && p.Pattern == nil && len(p.Patterns) == 0 {
			at.Warnf("the pattern is empty, so it matches nothing")
			return Matcher{ifFound: true}
		}
		at.Errorf("the pattern needs an Op: Equals, And, Or or Not")
	default:
		at.At("Op").Errorf("unknown Op %q; use Equals, And, Or or Not", p.Op)
	}
	return Matcher{}
}
