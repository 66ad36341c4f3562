package guest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/suggest"
	"github.com/modhost/modhost/schema"
)

// linkedType is one of a module's type numbers, joined to what the host stores.
type linkedType struct {
	role abi.Role
	// typ is nil for parameters and for a kind of asset, which has kind.
	typ  *ecs.Type
	kind *AssetKind
	link *schema.Link
	// size is that of the module's own layout.
	size     int
	writable bool
	// verbatim says that any bytes of that layout are a valid stored value.
	verbatim bool
}

var roleNames = [...]string{
	abi.RoleComponent: "a component", abi.RoleEvent: "an event", abi.RoleResource: "a resource",
	abi.RoleSettings: "settings", abi.RoleParameters: "a condition's parameters", abi.RoleAsset: "a kind of asset",
}

var ecsRoles = [...]ecs.Role{
	abi.RoleComponent: ecs.RoleComponent, abi.RoleEvent: ecs.RoleEvent, abi.RoleResource: ecs.RoleResource, abi.RoleSettings: ecs.RoleResource,
}

// DefineBuiltins adds the components and events of [abi.Builtins] that the world lacks.
func DefineBuiltins(world *ecs.World) error {
	for _, b := range abi.Builtins() {
		if world.Type(b.Type.Name()) != nil {
			continue
		}
		layout, err := schema.OfType(b.Type.Name(), b.Type)
		if err != nil {
			return err
		}
		layout.Audience = schema.Audience(b.Audience)
		if _, err := world.Define(ecs.TypeSpec{Schema: layout, Role: ecsRoles[b.Role], ReadOnly: b.ReadOnly, Cancellable: b.Cancellable}); err != nil {
			return err
		}
	}
	return nil
}

// splitName parts "acme:core/Energy" into its owner and the rest. A plain name has no owner.
func splitName(name string) (owner, local string) {
	i := strings.LastIndex(name, "/")
	return name[:max(i, 0)], name[i+1:]
}

func (m *Mod) qualify(local string) string { return m.ID + "/" + local }

func checkOwnName(name string) error {
	if len(name) > maxOwnNameBytes || strings.Contains(name, "/") {
		return fmt.Errorf("the name %q must have at most %d bytes, and no slash", name, maxOwnNameBytes)
	}
	return nil
}

func (m *Mod) mayWrite(typ *ecs.Type) bool {
	spec := typ.Spec()
	if spec.Owner == m.owner {
		return !slices.Contains(m.Settings, typ)
	}
	visible := spec.Owner.Name == "" || slices.Contains(m.Dependencies, spec.Owner.Name)
	return visible && !spec.ReadOnly && spec.Schema != nil
}

func (m *Mod) linkTypes(d *declarations) error {
	m.qualifyAssetKinds(d)
	m.types = make([]linkedType, 1, 1+len(d.types))
	m.types[0].role = abi.RoleParameters // which nothing accepts by number
	var problems []error
	owned, limit := 0, m.rt.config.Limits.Types
	for _, t := range d.types {
		if m.owns(t) && t.Role != abi.RoleParameters {
			owned++
		}
	}
	for _, t := range d.tables {
		if m.owns(&t.declaredType) {
			owned++
		}
	}
	if owned > limit {
		return fmt.Errorf("it owns more than %d types; split the mod up, or raise the limit Types", limit)
	}
	for _, t := range d.types {
		linked, err := m.linkType(t, m.owns(t))
		m.types, problems = append(m.types, linked), append(problems, err)
	}
	for _, t := range d.tables {
		linked, err := m.linkTable(t, m.owns(&t.declaredType))
		m.tables, problems = append(m.tables, linked), append(problems, err)
	}
	return errors.Join(problems...)
}

// owns reports whether a type is the mod's own, or stands in for one of an absent dependency.
func (m *Mod) owns(t *declaredType) bool {
	owner, local := splitName(t.layout.Name)
	return local == t.layout.Name || slices.Contains(m.Absent, owner)
}

// qualifyAssetKinds gives the mod's own kinds of asset their full names wherever it mentions them.
// A built-in kind may have the host's prefix, which tells it from one of the mod's that has its name.
func (m *Mod) qualifyAssetKinds(d *declarations) {
	own := map[string]bool{}
	for _, t := range d.types {
		own[t.layout.Name] = own[t.layout.Name] || t.Role == abi.RoleAsset && !strings.Contains(t.layout.Name, "/")
	}
	qualify := func(kind *string) {
		if own[*kind] {
			*kind = m.qualify(*kind)
		}
		*kind = strings.TrimPrefix(*kind, abi.HostPrefix)
	}
	schemas := d.tableSchemas()
	for _, t := range d.types {
		schemas = append(schemas, &t.layout)
	}
	for _, s := range schemas {
		for i := range s.Fields {
			qualify(&s.Fields[i].AssetKind)
		}
	}
	for _, use := range d.assets {
		qualify(&use.Kind)
		if owner, _ := splitName(use.Kind); !slices.Contains(m.Absent, owner) {
			m.Assets = append(m.Assets, use)
		}
	}
}

func (m *Mod) linkType(t *declaredType, own bool) (linked linkedType, err error) {
	view := &t.layout
	if err := view.Check(); err != nil {
		return linked, err
	}
	linked = linkedType{role: t.Role, size: view.Size}
	stored := view
	switch {
	case t.Role == abi.RoleParameters:
	case own:
		err = m.define(t, &linked)
	default:
		stored, err = m.findForeign(t, &linked)
	}
	if err != nil {
		return linked, err
	}
	if linked.link, err = schema.NewLink(view, stored); err != nil {
		owner, _ := splitName(view.Name)
		return linked, m.misfit(owner, err)
	}
	linked.verbatim = linked.link.Identical() && !view.NeedsSanitizing()
	linked.writable = linked.typ != nil && m.mayWrite(linked.typ)
	return linked, nil
}

func (m *Mod) misfit(owner string, err error) error {
	return fmt.Errorf("it does not fit this version of %s: %w; correct the field in %s, or change the version that it depends on", owner, err, m.ID)
}

// define adds a type that the mod owns, or the stand-in for one of an absent dependency.
func (m *Mod) define(t *declaredType, linked *linkedType) (err error) {
	owner, local := splitName(t.layout.Name)
	if err := checkOwnName(local); err != nil {
		return err
	}
	standIn := owner != ""
	if standIn {
		t.layout.FromClients = false
	} else if err := checkHandling(t); err != nil {
		return err
	}
	t.layout.Name = m.qualify(t.layout.Name)
	if t.Role == abi.RoleAsset {
		linked.kind = &AssetKind{Name: t.layout.Name, Folder: t.folder, Schema: &t.layout}
		if standIn {
			return nil
		}
		if m.rt.kinds[t.layout.Name] != nil {
			return fmt.Errorf("%q is declared twice; give each type its own name", t.layout.Name)
		}
		m.Kinds, m.rt.kinds[t.layout.Name] = append(m.Kinds, linked.kind), linked.kind
		return nil
	}
	linked.typ, err = m.rt.world.Define(ecs.TypeSpec{
		Schema: &t.layout, Role: ecsRoles[t.Role], Owner: m.owner,
		ReadOnly: t.ReadOnly || t.Role == abi.RoleSettings, Cancellable: t.Cancellable || standIn,
		Former: m.qualify(t.former), Renames: t.renames, Discards: t.discards,
	})
	if t.Role == abi.RoleSettings && !standIn {
		m.Settings = append(m.Settings, linked.typ)
	}
	return err
}

func checkHandling(t *declaredType) error {
	name, role := t.layout.Name, roleNames[t.Role]
	switch h := t.layout.Handling; {
	case h.FromClients && t.Role != abi.RoleEvent:
		return fmt.Errorf("%s is %s, and clients can send only events", name, role)
	case h.Unsaved && t.Role != abi.RoleComponent && t.Role != abi.RoleResource:
		return fmt.Errorf("%s is %s, and only a component or a resource can be unsaved", name, role)
	case h.Audience != schema.ToNobody && t.Role == abi.RoleAsset:
		return fmt.Errorf("%s is %s, and clients receive only components, resources, settings and events", name, role)
	case h.Audience == schema.ToOwner && ecsRoles[t.Role] == ecs.RoleResource:
		return fmt.Errorf("%s is %s, which has no owner; send it to viewers", name, role)
	}
	return nil
}

// foreignName returns what the world calls a type or table that the mod does not own.
func (m *Mod) foreignName(name string) (string, error) {
	switch owner, local := splitName(name); {
	case owner+"/" == abi.HostPrefix:
		return local, nil
	case owner != m.ID && !slices.Contains(m.Dependencies, owner):
		return "", fmt.Errorf("it uses %s, but does not depend on %s; add that mod to Dependencies in the manifest", name, owner)
	}
	return name, nil
}

func (m *Mod) findForeign(t *declaredType, linked *linkedType) (*schema.Schema, error) {
	owner, _ := splitName(t.layout.Name)
	name, err := m.foreignName(t.layout.Name)
	if err != nil {
		return nil, err
	}
	if linked.kind = m.rt.kinds[name]; linked.kind != nil && t.Role == abi.RoleAsset {
		return linked.kind.Schema, nil
	}
	linked.typ = m.rt.world.Type(name)
	switch {
	case linked.typ == nil || linked.typ.Schema() == nil || t.Role == abi.RoleAsset:
		return nil, fmt.Errorf("it uses %s as %s, and %s declares no such thing%s", t.layout.Name, roleNames[t.Role], owner, suggest.Hint(name, m.rt.typeNames))
	case linked.typ.Spec().Role != ecsRoles[t.Role]:
		return nil, fmt.Errorf("it uses %s as %s, but %s declares it as: %v", t.layout.Name, roleNames[t.Role], owner, linked.typ.Spec().Role)
	}
	return linked.typ.Schema(), nil
}

func (rt *Runtime) typeNames(yield func(string) bool) {
	for typ := range rt.world.Types() {
		if typ.Schema() != nil && typ.Spec().Role != ecs.RoleAction && !yield(typ.Name()) {
			return
		}
	}
}

// typeIn returns the type with a number that a running module gave, if it has the role.
func (m *Mod) typeIn(number uint32, role abi.Role) (*linkedType, error) {
	if uint64(number) < uint64(len(m.types)) && m.types[number].role == role {
		return &m.types[number], nil
	}
	return nil, m.wrongType(number, role)
}

func (m *Mod) wrongType(number uint32, role abi.Role) error {
	if number == 0 || uint64(number) >= uint64(len(m.types)) {
		return fmt.Errorf("used %s that it never declared (type number %d); declare it when the mod starts", roleNames[role], number)
	}
	t := &m.types[number]
	return fmt.Errorf("used %s as %s, and it is %s", t.link.Stored.Name, roleNames[role], roleNames[t.role])
}

// writableType is typeIn for a type that the module means to write, add, remove or send.
func (m *Mod) writableType(number uint32, role abi.Role) (*linkedType, error) {
	t, err := m.typeIn(number, role)
	if err == nil && !t.writable {
		err = fmt.Errorf("tried to write %s, which its owner has made read-only", t.typ.Name())
	}
	return t, err
}

// whole returns a value in the module's layout as the owner's, with defaults for
// the fields that the module lacks. The result may be in scratch.
func (t *linkedType) whole(view []byte, scratch *[]byte) []byte {
	t.link.View.Sanitize(view)
	if t.link.Identical() {
		return view
	}
	*scratch = append((*scratch)[:0], t.link.Stored.Default...)
	t.link.Write(*scratch, view)
	return *scratch
}

func (t *linkedType) checkSize(value []byte) error {
	if len(value) != t.size {
		return fmt.Errorf("gave %d bytes for %s, which it declared with %d", len(value), t.link.Stored.Name, t.size)
	}
	return nil
}
