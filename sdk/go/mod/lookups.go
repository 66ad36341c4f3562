package mod

// Get returns an entity's component T, and whether it has one. The system needs T
// as a column, or [Reads].
func Get[T any](t *Tick, e Entity) (T, bool) { return askRow[T](t, getRequest(t, keyOf[T]()), e) }

// GetEach is [Get] for many entities.
func GetEach[T any](t *Tick, entities []Entity) ([]T, []bool) {
	return askRowEach[T](t, getRequest(t, keyOf[T]()), entities)
}

func getRequest(t *Tick, key typeKey) record[abiGet] {
	return request(kindGet, abiGet{Type: key.find(t.system.title, "Component").number})
}

// Exists reports whether an entity is still in the world. [WhyGone] tells more.
func Exists(t *Tick, e Entity) bool { return Matches(t, e, Filter{}) }

// Matches reports whether an entity exists and matches f.
func Matches(t *Tick, e Entity, f Filter) bool {
	return askWhether(t, request(kindMatches, abiMatches{Filter: f.number}), e)
}

// MatchesEach is [Matches] for many entities.
func MatchesEach(t *Tick, entities []Entity, f Filter) []bool {
	return askWhetherEach(t, request(kindMatches, abiMatches{Filter: f.number}), entities)
}

// Count counts the entities that matched f when the stage began.
func Count(t *Tick, f Filter) int {
	count, _ := askRow[uint32](t, request(kindCount, abiCount{Filter: f.number}), noKey{})
	return int(count)
}

// Select lists the entities that matched f when the stage began.
func Select(t *Tick, f Filter) []Entity {
	return askList[Entity](t, request(kindSelect, abiSelect{Filter: f.number}), noKey{})
}

// Within finds the entities that match f within radius of a point. The system needs [Spatial].
func Within(t *Tick, point Position, radius float32, f Filter) []Found {
	return WithinEach(t, []Position{point}, radius, f).All()
}

// WithinEach is [Within] for many points.
func WithinEach(t *Tick, points []Position, radius float32, f Filter) Lists[Found] {
	return askListEach[Found](t, request(kindWithin, abiWithin{Filter: f.number, Radius: radius}), points)
}

// Nearest finds up to limit entities that match f within radius of a point, nearest
// first. An entity at the point itself counts. The system needs [Spatial].
func Nearest(t *Tick, point Position, limit uint32, radius float32, f Filter) []Found {
	return NearestEach(t, []Position{point}, limit, radius, f).All()
}

// NearestEach is [Nearest] for many points.
func NearestEach(t *Tick, points []Position, limit uint32, radius float32, f Filter) Lists[Found] {
	return askListEach[Found](t, request(kindNearest, abiNearest{Filter: f.number, Limit: limit, Radius: radius}), points)
}

// InBox finds the entities that match f inside a box, edges included. The system needs [Spatial].
func InBox(t *Tick, box Bounds, f Filter) []Found { return InBoxEach(t, []Bounds{box}, f).All() }

// InBoxEach is [InBox] for many boxes.
func InBoxEach(t *Tick, boxes []Bounds, f Filter) Lists[Found] {
	return askListEach[Found](t, request(kindInBox, abiInBox{Filter: f.number}), boxes)
}

// Lists is the answer to a look-up that has any number of rows for each key.
type Lists[T any] struct {
	rows   []T
	bounds []uint32 // key i has the rows from bounds[i] to bounds[i+1]
}

// Of returns the rows for the key at index i.
func (l Lists[T]) Of(i int) []T { return l.rows[l.bounds[i]:l.bounds[i+1]:l.bounds[i+1]] }

// All returns the rows of every key in turn.
func (l Lists[T]) All() []T { return l.rows }
