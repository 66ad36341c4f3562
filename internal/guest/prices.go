package guest

import "github.com/modhost/modhost/ecs"

// What the host's own work costs a mod. One fuel is about one instruction.
const (
	bytesPerFuel         = 16
	fuelPerBatch         = 200
	fuelPerCommand       = 32
	fuelPerLookup        = 100
	fuelPerKey           = 12
	fuelPerRemovalSearch = 8000
)

const (
	// settleEvery is how much fuel may be owed before it is charged, so that one huge submit is stopped early.
	settleEvery = 1 << 14
	// lightEntity is the weight up to which fuelPerCommand covers moving an entity, so that it need not be looked up.
	lightEntity = 1024
)

// bill is one run's account of what its commands will cost to land.
type bill struct {
	// owed is fuel that has not been charged yet.
	owed int
	// copies counts the bytes that observers may be sent.
	copies    int
	mostBytes int64
	// attachedWeight sums the components that the run has added to anything. attachedIn
	// holds, by type number, the last run that added each, and runs counts them.
	attachedWeight int
	attachedIn     []uint64
	runs           uint64
}

func (c *Call) openBill(mostBytes int64) {
	if c.attachedIn == nil {
		c.attachedIn = make([]uint64, len(c.mod.types))
	}
	c.owed, c.copies, c.attachedWeight, c.mostBytes = 0, 0, 0, mostBytes
	c.runs++
}

func (c *Call) commandBytes() int64 { return int64(c.Tick.Footprint() + c.copies) }

// pay charges what is owed, and fails if the run's commands have grown too large.
func (c *Call) pay() error {
	if c.commandBytes() > c.mostBytes {
		return c.mod.tooManyCommands()
	}
	owed := c.owed + c.Tick.Work()
	c.owed = 0
	return c.Charge(owed)
}

func commandFuel(content []byte) int { return fuelPerCommand + len(content)/bytesPerFuel }

// A component that is added may be removed again in the same run, so each addition pays for two of observers' copies.

func (c *Call) priceSpawns(b *ecs.Bundle, count int) {
	c.owed += count * (b.Weight() / bytesPerFuel)
	c.copies += count * 2 * min(b.Weight(), c.mod.rt.observed)
	c.attachedWeight = max(c.attachedWeight, b.Weight())
}

// priceClone allows for the source having gained all that the run has added to any entity.
func (c *Call) priceClone(source ecs.Entity) {
	weight := c.Tick.Weight(source) + c.attachedWeight
	c.owed += weight / bytesPerFuel
	c.copies += 2 * min(weight, c.mod.rt.observed)
}

func (c *Call) priceDespawn(e ecs.Entity) {
	if c.mod.rt.worthWeighing() {
		weight := c.Tick.Weight(e)
		c.owed += (weight + c.attachedWeight) / bytesPerFuel
		c.copies += min(weight, c.mod.rt.observed)
	}
}

// priceChange is for adding or removing one component, which moves the entity.
func (c *Call) priceChange(e ecs.Entity, number uint32) {
	if c.mod.rt.worthWeighing() {
		c.weighChange(e, number)
	}
}

func (c *Call) weighChange(e ecs.Entity, number uint32) {
	typ := c.mod.types[number].typ
	if c.attachedIn[number] != c.runs {
		c.attachedIn[number], c.attachedWeight = c.runs, c.attachedWeight+typ.Weight()
	}
	c.owed += (c.Tick.Weight(e) + c.attachedWeight) / bytesPerFuel
	if typ.Handled() {
		c.copies += 2 * typ.Weight()
	}
}

func (rt *Runtime) worthWeighing() bool { return rt.heaviest > lightEntity || rt.observed > 0 }
