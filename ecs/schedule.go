package ecs

import (
	"errors"
	"fmt"
)

// The groups that every world has, in the order in which they run.
const (
	Early  = "Early"
	Update = "Update"
	Late   = "Late"
)

// Group lets systems be ordered together.
type Group struct {
	Name string
	// Group is the group that this one is inside. It defaults to [Update].
	Group         string
	Before, After []string
	// Owner is nil for the host's own groups.
	Owner *Owner
}

// node is a system, or a group if system is nil.
type node struct {
	name, group   string
	before, after []string
	system        *system
	outermost     bool
	// work is set for a phase; see [World.AddPhase].
	work func()
	// owned is false for the host's. Those are late if they were added after any owner.
	owned, late bool
}

type schedule struct {
	// systems are as they were added, and order as they run.
	systems, order  []*system
	nodes           []node
	nodesByName     map[string]int
	lastOutermost   string
	started         bool
	startup, stages []*stage
}

func (sc *schedule) init() {
	sc.nodes = []node{
		{name: Early, outermost: true},
		{name: Update, outermost: true, after: []string{Early}},
		{name: Late, outermost: true, after: []string{Update}},
	}
	sc.nodesByName = map[string]int{Early: 0, Update: 1, Late: 2}
	sc.lastOutermost = Late
}

// AddGroup adds a group.
func (w *World) AddGroup(g Group) error {
	if err := w.addNode(node{name: g.Name, group: g.Group, before: g.Before, after: g.After, owned: g.Owner != nil}); err != nil {
		return fmt.Errorf("group %q: %w", g.Name, err)
	}
	return nil
}

// AddPhase adds a group that follows [Late] and the phases before it. On each tick, work
// runs once the group's systems have, and may use the world as it would between ticks.
func (w *World) AddPhase(name string, work func()) error {
	if err := w.addNode(node{name: name, outermost: true, after: []string{w.lastOutermost}, work: work}); err != nil {
		return fmt.Errorf("phase %q: %w", name, err)
	}
	w.lastOutermost = name
	return nil
}

func (w *World) addNode(n node) error {
	n.late = len(w.owners) > 1
	if w.started {
		return errors.New("the world has started; add it before the first tick")
	}
	if _, taken := w.nodesByName[n.name]; taken || n.name == "" {
		return errors.New("it needs a name that no other system or group has")
	}
	w.nodesByName[n.name] = len(w.nodes)
	w.nodes = append(w.nodes, n)
	return nil
}

// Start orders the systems and cuts them into stages. No more can be added.
// It fails if an order names something unknown or forms a cycle.
func (w *World) Start() error {
	if w.started {
		return nil
	}
	if d := w.draft; d != nil {
		for _, n := range d.late {
			w.readd(n)
		}
		d.late = nil
	}
	graph, err := w.orderGraph()
	if err != nil {
		return err
	}
	order, err := graph.sort()
	if err != nil {
		return err
	}
	for _, s := range w.systems {
		if s.Spatial && w.spatial.position == nil {
			return fmt.Errorf("system %q is spatial, but no component is indexed; call IndexPositions", s.Name)
		}
	}
	for _, n := range order {
		switch s := n.system; {
		case s == nil:
			w.stages = append(w.stages, &stage{phase: n.work, name: n.name})
			continue
		case s.On.kind == onTick:
			w.stages = graph.place(w.stages, s, w.spatial.position)
		case s.On.kind == onStartup:
			w.startup = graph.place(w.startup, s, w.spatial.position)
		}
		w.order = append(w.order, n.system)
	}
	w.started = true
	if w.draft == nil {
		w.install()
	}
	return nil
}

// install connects the systems to the types that they follow.
func (w *World) install() {
	for _, typ := range w.types {
		if typ != retired { // which all worlds share
			typ.channel = nil
		}
	}
	for _, s := range w.order {
		for _, c := range s.Changed {
			s.changes = append(s.changes, changeFilter{tracker: w.track(c.Type())})
		}
		if s.On.subject != nil {
			s.On.subject.subscribe(s)
		}
		if s.Spatial {
			w.spatial.activate()
		}
	}
	for _, t := range w.tables {
		t.listWatched()
	}
}

// Stages returns the names of the systems that run on the tick, a stage at a time.
func (w *World) Stages() (stages [][]string) {
	for _, st := range w.stages {
		var names []string
		for _, s := range st.systems {
			names = append(names, s.Name)
		}
		if st.phase == nil {
			stages = append(stages, names)
		}
	}
	return stages
}
