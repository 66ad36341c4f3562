package effects

import (
	"slices"
	"strings"

	"github.com/modhost/modhost/tags/diagnose"
)

const maxCauseChain = 64

type cause struct {
	named
	// chain is the cause and its ancestors, nearest first.
	chain                 []*cause
	bypassResistances     bool
	bypassInvulnerability bool
	deathReason           string
}

func (c *Catalog) compileCauses(report *diagnose.Report) {
	parents := map[*cause]*cause{}
	for i, name := range c.causes.names {
		def := c.defs.Causes[name.id]
		c.causes.items[i] = cause{
			named: name, deathReason: reasonPrefix + strings.ToLower(name.id),
			bypassResistances: def.BypassResistances, bypassInvulnerability: def.BypassInvulnerability,
		}
		if def.Inherits != "" {
			parents[&c.causes.items[i]] = c.causes.resolve(def.Inherits, report.In(KindCause, name.id).At("Inherits"))
		}
	}
	for i := range c.causes.items {
		self := &c.causes.items[i]
		at := report.In(KindCause, self.id).At("Inherits")
		next := self
		for ; next != nil && len(self.chain) < maxCauseChain && !slices.Contains(self.chain, next); next = parents[next] {
			self.chain = append(self.chain, next)
		}
		if next == self {
			var ids []string
			for _, link := range self.chain {
				ids = append(ids, link.id)
			}
			at.Errorf("Inherits forms a cycle: %s → %s; break it", strings.Join(ids, " → "), self.id)
		} else if next != nil && len(self.chain) == maxCauseChain {
			at.Errorf("the chain of Inherits is longer than %d causes; shorten it", maxCauseChain)
		}
	}
}

func (c *Catalog) causeList(ids []string, at diagnose.Place) []*cause {
	var list []*cause
	for i, id := range ids {
		if found := c.causes.resolve(id, at.Item(i)); !slices.Contains(list, found) {
			list = append(list, found)
		}
	}
	return list
}

// coveredBy reports whether a shield or guard with this list of causes takes the hit.
func (c *cause) coveredBy(list []*cause) bool {
	for _, covered := range list {
		if slices.Contains(c.chain, covered) {
			return true
		}
	}
	return len(list) == 0
}
