package main

import (
	"errors"
	"fmt"

	"github.com/modhost/modhost/host"
)

type simCommand struct {
	worldFlags
	recordFlags
	Ticks  uint64 `required:"" placeholder:"N" help:"How many ticks to run."`
	Save   string `placeholder:"PATH" help:"A folder from which to resume the world, and in which to save it."`
	Faults string `placeholder:"PATH" help:"A folder for files that reproduce faults, with the command replay."`
}

func (s *simCommand) Run(c *console) error {
	if err := s.checkRecord(); err != nil {
		return err
	}
	h, err := s.open(c, s.Save, s.Faults)
	if err != nil {
		return err
	}
	defer h.Close()
	if err := s.record(h); err != nil {
		return err
	}
	c.begin("running ticks")
	for tick := range s.Ticks {
		c.progress.count(tick, s.Ticks)
		h.Step()
	}
	c.begin("finishing")
	world := summarize(h)
	if err := errors.Join(h.StopRecording(), h.SaveAndClose()); err != nil {
		return err
	}
	c.setResult(world)
	fmt.Fprintf(c.out, "Tick      %d\nEntities  %d\nHash      %s\nFaults    %d\n", world.Tick, world.Entities, world.Hash, len(world.Faults))
	if len(world.Faults) > 0 {
		return errFailed
	}
	return nil
}

// summary is the state in which a command left its world.
type summary struct {
	Tick     uint64
	Entities int
	Hash     string
	Faults   []host.Fault
}

func summarize(h *host.Host) summary {
	return summary{Tick: h.World().Now(), Entities: h.World().Len(), Hash: h.Hash(), Faults: h.Faults()}
}
