package mod

import "unsafe"

// Spawn makes an entity with the bundle's components. The handle is provisional: it
// works at once in commands and in entity fields, and is replaced when the spawn lands.
func Spawn(t *Tick, b Bundle) Entity {
	*(*abiSpawn)(place(kindSpawn, unsafe.Sizeof(abiSpawn{}), submit)) = abiSpawn{Bundle: b.number}
	lastSpawn++
	return lastSpawn
}

// Load is [Spawn] for an entity that comes back from storage: observers are told [ReasonLoad].
func Load(t *Tick, b Bundle) Entity {
	return spawn(kindSpawn, abiSpawn{Bundle: b.number, Load: true})
}

// Clone spawns a copy of those of source's components that this mod may write.
// If source has gone, nothing is made.
func Clone(t *Tick, source Entity) Entity { return spawn(kindClone, abiClone{Source: source}) }

// LoadClone is [Clone], but observers are told [ReasonLoad].
func LoadClone(t *Tick, source Entity) Entity {
	return spawn(kindClone, abiClone{Source: source, Load: true})
}

// SpawnPrefab is [Spawn] with the components, stats and tags of a [Prefab].
func SpawnPrefab(t *Tick, prefab PrefabID) Entity {
	return spawn(kindSpawnPrefab, abiSpawnPrefab{Prefab: prefab})
}

// Despawn removes an entity. Like every command, it does nothing if the entity has gone.
func Despawn(t *Tick, e Entity) {
	*(*abiDespawn)(place(kindDespawn, unsafe.Sizeof(abiDespawn{}), submit)) = abiDespawn{Entity: e}
}

// Unload is [Despawn] for an entity that leaves for storage: observers are told [ReasonUnload].
func Unload(t *Tick, e Entity) {
	*command[abiDespawn](kindDespawn) = abiDespawn{Entity: e, Unload: true}
}

// Add gives an entity a component, unless it has one of that type.
func Add[T any](t *Tick, e Entity, component T) {
	*(*T)(typed(kindAdd, e, keyOf[T](), 0, unsafe.Sizeof(component))) = component
}

// AddDefault is [Add] with the default that the component's owner gave it.
func AddDefault[T any](t *Tick, e Entity) { typed(kindAdd, e, keyOf[T](), 0, 0) }

// Put gives an entity a component, or replaces its value.
func Put[T any](t *Tick, e Entity, component T) {
	*(*T)(typed(kindPut, e, keyOf[T](), 0, unsafe.Sizeof(component))) = component
}

// Remove takes the component T from an entity.
func Remove[T any](t *Tick, e Entity) { typed(kindRemove, e, keyOf[T](), 0, 0) }

// Send sends an event to an entity, or with [Nobody] to the world. It is handled
// when this stage's commands have landed.
func Send[E any](t *Tick, to Entity, event E) {
	*(*E)(typed(kindSend, to, keyOf[E](), 0, unsafe.Sizeof(event))) = event
}

// SendAfter is [Send], that many ticks from now.
func SendAfter[E any](t *Tick, ticks uint32, to Entity, event E) {
	*(*E)(typed(kindSend, to, keyOf[E](), ticks, unsafe.Sizeof(event))) = event
}

// lastSpawn is the provisional handle before the one that the next spawn takes.
var lastSpawn Entity

func spawn[Body any](kind uint32, body Body) Entity {
	*command[Body](kind) = body
	lastSpawn++
	return lastSpawn
}

func command[Body any](kind uint32) *Body {
	return (*Body)(place(kind, unsafe.Sizeof(*new(Body)), submit))
}

// typed appends an Add, Put, Remove or Send, and returns the place for its tail. The first
// three are laid out as Send is, with padding for its delay. It usually makes no further call.
//
//go:nosplit
func typed(kind uint32, e Entity, key typeKey, delay uint32, tail uintptr) unsafe.Pointer {
	const body = unsafe.Sizeof(abiSend{})
	number := key.entry().number
	if number == 0 {
		undeclaredIn(kind, key)
	}
	at := place(kind, body+tail, submit)
	*(*abiSend)(at) = abiSend{Entity: e, Type: number, Delay: delay}
	return unsafe.Add(at, body)
}

//go:noinline
func undeclaredIn(kind uint32, key typeKey) {
	if kind == kindSend {
		key.undeclared(current.system.title, "Event")
	}
	key.undeclared(current.system.title, "Component")
}
