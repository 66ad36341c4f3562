package mod

// SystemOption says when a system runs, on what, or what else it uses.
// A [Filter] and an [Order] are options too.
type SystemOption interface{ apply(*system) }

type optionFunc func(*system)

func (f optionFunc) apply(s *system) { f(s) }

func (a access) apply(s *system) { s.accesses = append(s.accesses, a) }

// Reads lets a system read T: a resource or settings with [ReadResource], or any
// entity's component with [Get].
func Reads[T any]() SystemOption { return access{key: keyOf[T](), use: abiUseLookup} }

// Writes lets a system read the resource T, and change it with [WriteResource].
// Commands such as [Put] need no option.
func Writes[T any]() SystemOption { return access{key: keyOf[T](), use: abiUseResource, write: true} }

// Changed narrows the query to entities whose component T has changed since the system last ran.
func Changed[T any]() SystemOption { return access{key: keyOf[T](), use: abiUseChanged} }

// Spatial lets a system call [Within], [Nearest] and [InBox].
func Spatial() SystemOption { return optionFunc(func(s *system) { s.Spatial = true }) }

// Every runs a system only on ticks that are a multiple of ticks. [Tick.Delta] grows to match.
func Every(ticks uint32) SystemOption { return optionFunc(func(s *system) { s.Every = ticks }) }

// Serial gives a system one row at a time, and lets it see its own commands at once.
// It is slower, and is what keeps two players from picking up the same sword.
func Serial() SystemOption { return optionFunc(func(s *system) { s.Serial = true }) }

// Parallel lets the host split a system's rows among several instances of the mod.
func Parallel() SystemOption { return optionFunc(func(s *system) { s.Parallel = true }) }

// FailClosed cancels a handler's events if it faults, or if its mod is quarantined.
func FailClosed() SystemOption { return optionFunc(func(s *system) { s.FailClosed = true }) }

// Startup runs a [System] or [Task] only on the world's first tick.
func Startup() SystemOption {
	return retrigger(abiTriggerTick, abiTriggerStartup, "mod.Startup is for mod.System and mod.Task")
}

// OwnEvents narrows an [Outcome] to the events that this mod sent.
func OwnEvents() SystemOption {
	return retrigger(abiTriggerOutcome, abiTriggerOwnOutcome, "mod.OwnEvents is for mod.Outcome")
}

func retrigger(from, to abiTrigger, rule string) SystemOption {
	return optionFunc(func(s *system) {
		if s.Trigger != from && s.Trigger != to {
			misuse("%s; remove it from %s", rule, s.title)
		}
		s.Trigger = to
	})
}

// Order places a system or group relative to another, which is named as a type is:
// "move" in this mod, "acme:core/move" in a dependency, or "host/Late".
type Order struct {
	relation abiRelation
	other    string
}

// In puts a system or group inside a group.
func In(group string) Order { return Order{abiRelationIn, group} }

// Before runs a system or group before another, which then sees its writes and commands.
func Before(other string) Order { return Order{abiRelationBefore, other} }

// After runs a system or group after another, whose writes and commands it then sees.
func After(other string) Order { return Order{abiRelationAfter, other} }

func (o Order) apply(s *system) { s.order = append(s.order, o) }

func (o Order) declare() {
	declaration(kindDeclareOrder, abiDeclareOrder{Relation: o.relation}, o.other)
}
