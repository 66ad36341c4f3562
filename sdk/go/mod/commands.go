package mod

import "unsafe"

// Spawn makes an entity with the bundle's components. The handle is provisional: it
// works at once in commands and in entity fields, and is replaced when the spawn lands.
func Spawn(t *Tick, b Bundle) Entity { return spawn(t, kindSpawn, abiSpawn{Bundle: b.number}) }

// Load is [Spawn] for an entity that comes back from storage: observers are told [ReasonLoad].
func Load(t *Tick, b Bundle) Entity {
	return spawn(t, kindSpawn, abiSpawn{Bundle: b.number, Load: true})
}

// Clone spawns a copy of those of source's components that this mod may write.
// If source has gone, nothing is made.
func Clone(t *Tick, source Entity) Entity { return spawn(t, kindClone, abiClone{Source: source}) }

// LoadClone is [Clone], but observers are told [ReasonLoad].
func LoadClone(t *Tick, source Entity) Entity {
	return spawn(t, kindClone, abiClone{Source: source, Load: true})
}

// SpawnPrefab is [Spawn] with the components, stats and tags of a [Prefab].
func SpawnPrefab(t *Tick, prefab PrefabID) Entity {
	return spawn(t, kindSpawnPrefab, abiSpawnPrefab{Prefab: prefab})
}

// Despawn removes an entity. Like every command, it does nothing if the entity has gone.
func Despawn(t *Tick, e Entity) { *command[abiDespawn](t, kindDespawn) = abiDespawn{Entity: e} }

// Unload is [Despawn] for an entity that leaves for storage: observers are told [ReasonUnload].
func Unload(t *Tick, e Entity) {
	*command[abiDespawn](t, kindDespawn) = abiDespawn{Entity: e, Unload: true}
}

// Add gives an entity a component, unless it has one of that type.
func Add[T any](t *Tick, e Entity, component T) {
	*(*T)(t.typed(kindAdd, e, keyOf[T](), 0, unsafe.Sizeof(component))) = component
}

// AddDefault is [Add] with the default that the component's owner gave it.
func AddDefault[T any](t *Tick, e Entity) { t.typed(kindAdd, e, keyOf[T](), 0, 0) }

// Put gives an entity a component, or replaces its value.
func Put[T any](t *Tick, e Entity, component T) {
	*(*T)(t.typed(kindPut, e, keyOf[T](), 0, unsafe.Sizeof(component))) = component
}

// Remove takes the component T from an entity.
func Remove[T any](t *Tick, e Entity) { t.typed(kindRemove, e, keyOf[T](), 0, 0) }

// Send sends an event to an entity, or with [Nobody] to the world. It is handled
// when this stage's commands have landed.
func Send[E any](t *Tick, to Entity, event E) { SendAfter(t, 0, to, event) }

// SendAfter is [Send], that many ticks from now.
func SendAfter[E any](t *Tick, ticks uint32, to Entity, event E) {
	*(*E)(t.typed(kindSend, to, keyOf[E](), ticks, unsafe.Sizeof(event))) = event
}

const (
	commandBytes = 64 << 10
	headerBytes  = unsafe.Sizeof(abiHeader{})
)

// commands holds the records that have not been submitted. The spare word keeps
// the address of an empty body or tail inside it.
var commands [commandBytes/8 + 1]uint64

func spawn[Body any](t *Tick, kind uint32, body Body) Entity {
	*command[Body](t, kind) = body
	t.nextSpawn++
	return t.nextSpawn - 1
}

func command[Body any](t *Tick, kind uint32) *Body {
	return (*Body)(t.append(kind, unsafe.Sizeof(*new(Body))))
}

// append adds a record, and returns the place for its body and tail, which take size bytes.
func (t *Tick) append(kind uint32, size uintptr) unsafe.Pointer {
	if t.commandsUsed+headerBytes+size > commandBytes {
		t.submit()
	}
	return t.appendInRoom(kind, size)
}

// appendInRoom is apart from append so that it is inlined.
func (t *Tick) appendInRoom(kind uint32, size uintptr) unsafe.Pointer {
	at := unsafe.Add(unsafe.Pointer(&commands), t.commandsUsed)
	*(*abiHeader)(at) = abiHeader{Kind: kind, Size: uint32(headerBytes + size)}
	t.commandsUsed += (headerBytes + size + recordAlignment - 1) &^ (recordAlignment - 1)
	return unsafe.Add(at, headerBytes)
}

// typed appends an Add, Put, Remove or Send, and returns the place for its tail. The first
// three are laid out as Send is, with padding for its delay. It usually makes no further call.
func (t *Tick) typed(kind uint32, e Entity, key typeKey, delay uint32, tail uintptr) unsafe.Pointer {
	const body = unsafe.Sizeof(abiSend{})
	d := key.entry().dataType
	if d == nil {
		if kind == kindSend {
			key.undeclared(t.system.title, "Event")
		}
		key.undeclared(t.system.title, "Component")
	}
	if t.commandsUsed+headerBytes+body+tail > commandBytes {
		t.submit()
	}
	at := t.appendInRoom(kind, body+tail)
	*(*abiSend)(at) = abiSend{Entity: e, Type: d.number, Delay: delay}
	return unsafe.Add(at, body)
}

func (t *Tick) submit() {
	hostSubmit(unsafe.Pointer(&commands), uint32(t.commandsUsed))
	t.commandsUsed = 0
}
