package travel

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/schema"
)

// MaxWorlds bounds the names that a world ever hears of.
const MaxWorlds = 1024

const (
	fuelPerTransfer = 20_000
	fuelPerWorld    = 12
)

var nameForm = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,31}$`)

// CheckName allows what is safe in a path, a URL and a broker's subject.
func CheckName(name string) error {
	if !nameForm.MatchString(name) {
		return fmt.Errorf("%q cannot be a name; use up to 32 small letters, digits, - and _, starting with a letter or digit", name)
	}
	return nil
}

// Directory is the worlds that one has heard of. A world's place in the list gives its address, and never changes.
type Directory struct {
	Here   string
	Worlds []Listing
}

// Listing is one world of a directory.
type Listing struct {
	Name string
	Up   bool
}

// News says what a world is called, and which worlds are up, itself among them.
type News struct {
	Here string
	Up   []string
}

// Hear updates the directory.
func (o *Office) Hear(news News) error {
	d := Directory{news.Here, slices.Clone(o.directory.Worlds)}
	for i := range d.Worlds {
		d.Worlds[i].Up = false
	}
	for _, name := range news.Up {
		if i := d.find(name); i >= 0 {
			d.Worlds[i].Up = true
		} else if len(d.Worlds) < MaxWorlds {
			d.Worlds = append(d.Worlds, Listing{name, true})
		}
	}
	return o.setDirectory(d)
}

func (o *Office) setDirectory(d Directory) error {
	if len(d.Worlds) > MaxWorlds || CheckName(d.Here) != nil || slices.ContainsFunc(d.Worlds, func(l Listing) bool { return CheckName(l.Name) != nil }) {
		return errors.New("the list of worlds is malformed")
	}
	if o.directory.Here != "" {
		o.sum -= hashOf(0, o.directory)
	}
	o.directory = d
	o.sum += hashOf(0, d)
	o.world.OnAbroad(o.sendAbroad)
	return nil
}

func (d *Directory) find(name string) int {
	return slices.IndexFunc(d.Worlds, func(l Listing) bool { return l.Name == name })
}

func (d *Directory) info(i int) (abi.WorldInfo, bool) {
	if i < 0 || i >= len(d.Worlds) {
		return abi.WorldInfo{}, false
	}
	l := d.Worlds[i]
	return abi.WorldInfo{Address: ecs.Abroad + ecs.Entity(i), Name: text(l.Name), Up: l.Up, Here: l.Name == d.Here}, true
}

func (d *Directory) at(address ecs.Entity) (abi.WorldInfo, bool) {
	return d.info(int(min(address-ecs.Abroad, MaxWorlds)))
}

// Worlds lists the directory.
func (o *Office) Worlds() (all []abi.WorldInfo) {
	for i := range o.directory.Worlds {
		info, _ := o.directory.info(i)
		all = append(all, info)
	}
	return all
}

func (o *Office) sendAbroad(to ecs.Entity, event ecs.PackedValue) {
	if info, known := o.directory.at(to); known && o.OnEvent != nil {
		o.OnEvent(info.Name.String(), event)
	}
}

// Mail is events from one world, in the order in which they were sent.
type Mail struct {
	From   string
	Events Values
}

// Deliver queues events for their handlers. The error says why some were dropped.
func (o *Office) Deliver(m Mail) error {
	info, known := o.directory.info(o.directory.find(m.From))
	if !known {
		return fmt.Errorf("this world has not heard of %q", m.From)
	}
	return o.world.SendFromAbroad(info.Address, m.Events)
}

func (o *Office) defineTransfer() (err error) {
	o.transfer, err = guest.DefineAction(o.world, "Transfer", func(c *abi.Transfer) {
		// A clone of a player has their Account, but is not them.
		account, _ := o.account.Of(o.world, c.Player)
		if p, known := o.roster.Player(account.Player); known && p.Entity == c.Player && o.OnTransfer != nil {
			o.OnTransfer(account.Player, c.World.String(), c.Door.String())
		}
	})
	return err
}

// Transfer records the command.
func (o *Office) Transfer(t *ecs.Tick, c abi.Transfer) { t.DoBytes(o.transfer, schema.Bytes(&c)) }

// Serve lets mods move players, and look worlds up.
func (o *Office) Serve(rt *guest.Runtime) {
	d := &o.directory
	guest.HandleCommand(rt, func(c *guest.Call, b *abi.Transfer) error {
		o.Transfer(c.Tick, *b)
		return cmp.Or(c.CheckHandle(b.Player), c.Charge(fuelPerTransfer))
	})
	guest.HandleMany(rt, func(c *guest.Call, _ *abi.ListWorlds, _ *struct{}) error {
		guest.Answer(c, o.Worlds()...)
		return c.Charge(len(d.Worlds) * 10 * fuelPerWorld)
	})
	guest.HandleOne(rt, func(c *guest.Call, _ *abi.FindWorld, names []abi.WorldName, counts []uint32, rows []abi.WorldInfo) error {
		if err := c.Charge(len(names) * (10 + len(d.Worlds)) * fuelPerWorld); err != nil {
			return err
		}
		return guest.Each(names, counts, rows, func(n abi.WorldName) (abi.WorldInfo, bool) { return d.info(d.find(n.Name.String())) })
	})
	guest.HandleOne(rt, func(_ *guest.Call, _ *abi.ReadWorld, addresses []ecs.Entity, counts []uint32, rows []abi.WorldInfo) error {
		return guest.Each(addresses, counts, rows, d.at)
	})
}
