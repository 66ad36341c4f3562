package ecs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/suggest"
)

// orderGraph has two points for each node, its start (even) and its end (odd),
// so that a group can enclose its members.
type orderGraph struct {
	*schedule
	// earlier lists, for each point, the points that must come before it.
	earlier [][]int
}

// maxListed bounds the unknown names reported, as each suggestion searches every known one.
const maxListed = 20

func start(node int) int { return 2 * node }
func end(node int) int   { return 2*node + 1 }

func (sc *schedule) orderGraph() (*orderGraph, error) {
	g := &orderGraph{sc, make([][]int, 2*len(sc.nodes))}
	var problems []error
	find := func(from node, name string, use func(other int)) {
		if other, ok := sc.nodesByName[name]; ok {
			use(other)
			return
		}
		if len(problems) < maxListed {
			problems = append(problems, fmt.Errorf("%q is ordered by %q, which is no system or group%s",
				from.name, name, suggest.Hint(name, maps.Keys(sc.nodesByName))))
		}
	}
	for i, n := range sc.nodes {
		g.order(start(i), end(i))
		for _, name := range n.before {
			find(n, name, func(other int) { g.order(end(i), start(other)) })
		}
		for _, name := range n.after {
			find(n, name, func(other int) { g.order(end(other), start(i)) })
		}
		if n.outermost {
			continue
		}
		find(n, cmp.Or(n.group, Update), func(group int) {
			if sc.nodes[group].system != nil {
				problems = append(problems, fmt.Errorf("%q is put in %q, which is a system; use a group", n.name, n.group))
			}
			g.order(start(group), start(i))
			g.order(end(i), end(group))
		})
	}
	return g, errors.Join(problems...)
}

func (g *orderGraph) order(first, second int) { g.earlier[second] = append(g.earlier[second], first) }

// sort takes the systems and phases in the order in which they were added, each as soon as
// all that must come before it has been taken.
func (g *orderGraph) sort() (order []node, err error) {
	done, onPath := make([]bool, len(g.earlier)), make([]bool, len(g.earlier))
	var path []int
	var visit func(point int)
	visit = func(point int) {
		if onPath[point] && err == nil {
			err = g.cycle(path[slices.Index(path, point):])
		}
		if done[point] || err != nil {
			return
		}
		path, onPath[point] = append(path, point), true
		slices.Sort(g.earlier[point])
		for _, earlier := range g.earlier[point] {
			visit(earlier)
		}
		path, onPath[point], done[point] = path[:len(path)-1], false, true
		if n := g.nodes[point/2]; (n.system != nil || n.work != nil) && point == end(point/2) {
			order = append(order, n)
		}
	}
	for i := range g.nodes {
		visit(end(i))
	}
	return order, err
}

func (g *orderGraph) cycle(points []int) error {
	var names []string
	for _, point := range slices.Backward(points) {
		names = append(names, fmt.Sprintf("%q", g.nodes[point/2].name))
	}
	names = slices.Compact(append(names, names[0]))
	if len(names) == 1 {
		names = append(names, names[0])
	}
	return fmt.Errorf("systems are ordered in a cycle: %s; drop one Before or After, or change a group", strings.Join(names, " before "))
}

// place adds a system to the last stage if it can run beside all that are there, or else to a new one.
func (g *orderGraph) place(stages []*stage, s *system, position *Type) []*stage {
	precedes := make([]bool, len(g.earlier))
	g.markEarlier(start(g.nodesByName[s.Name]), precedes)
	apart := func(other *system) bool {
		return s.conflicts(other, position) || precedes[end(g.nodesByName[other.Name])]
	}
	if len(stages) == 0 || stages[len(stages)-1].phase != nil || slices.ContainsFunc(stages[len(stages)-1].systems, apart) {
		stages = append(stages, &stage{})
	}
	last := stages[len(stages)-1]
	last.systems = append(last.systems, s)
	return stages
}

func (g *orderGraph) markEarlier(point int, marked []bool) {
	for _, earlier := range g.earlier[point] {
		if !marked[earlier] {
			marked[earlier] = true
			g.markEarlier(earlier, marked)
		}
	}
}
