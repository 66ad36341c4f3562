package guest

import (
	"bytes"
	"errors"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/schema"
)

// Limits on what one module declares. The types that it owns have a limit of their own.
const (
	maxDeclarationBytes = 16 << 20
	maxNameBytes        = 400
	maxOwnNameBytes     = 100
)

var maxRecords = map[abi.Kind]int{
	abi.KindDeclareType: 4096, abi.KindDeclareSystem: 512, abi.KindDeclareGroup: 128, abi.KindDeclareOrder: 4096,
	abi.KindDeclareRename: 4096, abi.KindDeclareWire: 16384, abi.KindDeclareDiscard: 4096, abi.KindDeclareAccess: 16384, abi.KindDeclareFilter: 4096, abi.KindDeclareBundle: 1024, abi.KindDeclareBundleValue: 16384,
	abi.KindDeclareTable: 1024, abi.KindDeclareTableAccess: 16384,
}

// declarations is a module's records sorted into what they describe. Numbers in
// them are known to be in range; nothing else has been checked.
type declarations struct {
	types   []*declaredType
	filters []abi.DeclareFilter
	bundles [][]bundleValue
	systems []*declaredSystem
	groups  []*placement
	assets  []AssetUse
	tables  []*declaredTable
	// residence is nil unless columns may stay in the module's memory.
	residence *abi.DeclareResidence

	table   *declaredTable // the latest, unless a type has followed it
	placing *placement     // the latest system or group
	scratch []byte
	counts  map[abi.Kind]int
	bytes   int
}

type declaredType struct {
	abi.DeclareType
	layout schema.Schema
	folder string
	// former is the type's old name, and renames maps fields' present names to their old ones.
	former   string
	renames  map[string]string
	discards []string
}

type bundleValue struct {
	typ   uint32
	value []byte
}

type declaredSystem struct {
	abi.DeclareSystem
	placement
	access []abi.DeclareAccess
	tables []abi.DeclareTableAccess
}

type placement struct {
	name, group   string
	before, after []string
}

// AssetUse is an asset that a mod's code names.
type AssetUse struct{ Kind, ID string }

func (d *declarations) submit(rt *Runtime, stream []byte) error {
	if d.bytes += len(stream); d.bytes > maxDeclarationBytes {
		return fmt.Errorf("declared more than %d bytes; split the mod up", maxDeclarationBytes)
	}
	for len(stream) > 0 {
		r, content, rest, err := rt.next(stream, abi.Declaration)
		if err != nil {
			return err
		}
		d.counts[r.Kind]++
		if limit, limited := maxRecords[r.Kind]; limited && d.counts[r.Kind] > limit {
			return fmt.Errorf("gave more than %d %s records; split the mod up", limit, r.body.Name)
		}
		body, tail := r.read(content, &d.scratch)
		if err := d.add(r.Kind, body, tail); err != nil {
			return fmt.Errorf("gave a bad %s record: %w", r.body.Name, err)
		}
		stream = rest
	}
	return nil
}

func (d *declarations) add(kind abi.Kind, body, tail []byte) error {
	switch kind {
	case abi.KindDeclareRename, abi.KindDeclareHandling, abi.KindDeclareDefault, abi.KindDeclareBundleValue, abi.KindDeclareBundle, abi.KindDeclareFilter, abi.KindDeclareAccess:
		return d.addUnnamed(kind, body, bytes.Clone(tail))
	case abi.KindDeclareResidence:
		d.residence = new(*as[abi.DeclareResidence](body))
		return nil
	case abi.KindDeclareKey:
		return d.table.addKey(as[abi.DeclareKey](body))
	case abi.KindDeclareTableAccess:
		return d.addTableAccess(*as[abi.DeclareTableAccess](body))
	}
	if len(tail) == 0 || len(tail) > maxNameBytes || !utf8.Valid(tail) || bytes.ContainsFunc(tail, unicode.IsControl) {
		return fmt.Errorf("its name %.40q must be 1 to %d bytes of printable UTF-8", tail, maxNameBytes)
	}
	return d.addNamed(kind, body, string(tail))
}

func (d *declarations) addNamed(kind abi.Kind, body []byte, name string) error {
	switch kind {
	case abi.KindDeclareType:
		r := *as[abi.DeclareType](body)
		d.types = append(d.types, &declaredType{DeclareType: r, layout: schema.Schema{Name: name, Size: int(r.Size)}, renames: map[string]string{}})
		d.table = nil
		return atMost(r.Role, abi.RoleAsset, "role")
	case abi.KindDeclareTable:
		d.addTable(as[abi.DeclareTable](body), name)
	case abi.KindDeclareList:
		return d.table.addList(as[abi.DeclareList](body), name)
	case abi.KindDeclareField:
		r := as[abi.DeclareField](body)
		f := schema.Field{Name: name, Kind: r.Kind, Offset: int(r.Offset), Count: int(r.Count), AssetKind: r.AssetKind.String()}
		if d.table != nil {
			return d.table.addField(f)
		}
		return withLatest(d.types, "type", func(t *declaredType) { t.layout.Fields = append(t.layout.Fields, f) })
	case abi.KindDeclareWire:
		if d.table != nil {
			return nil // it came with a nested struct, such as Position
		}
		r := as[abi.DeclareWire](body)
		var err error
		latest := withLatest(d.latest(), "type", func(t *declaredType) {
			err = t.layout.SetWire(name, schema.Wire{Precision: r.Precision, Secrecy: schema.Secrecy(r.Secrecy)})
		})
		return errors.Join(latest, err)
	case abi.KindDeclareDiscard:
		return withLatest(d.latest(), "type", func(t *declaredType) { t.discards = append(t.discards, name) })
	case abi.KindDeclareFolder:
		return withLatest(d.latest(), "type", func(t *declaredType) { t.folder = name })
	case abi.KindDeclareAsset:
		d.assets = append(d.assets, AssetUse{as[abi.DeclareAsset](body).Kind.String(), name})
	case abi.KindDeclareSystem:
		s := &declaredSystem{DeclareSystem: *as[abi.DeclareSystem](body), placement: placement{name: name}}
		d.systems, d.placing = append(d.systems, s), &s.placement
		return errors.Join(atMost(s.Trigger, abi.TriggerCondition, "trigger"),
			declared(s.Subject, 0, len(d.types), "type"), declared(s.Filter, 0, len(d.filters), "filter"))
	case abi.KindDeclareGroup:
		d.placing = &placement{name: name}
		d.groups = append(d.groups, d.placing)
	case abi.KindDeclareOrder:
		return d.placing.add(as[abi.DeclareOrder](body).Relation, name)
	}
	return nil
}

func (d *declarations) addUnnamed(kind abi.Kind, body, tail []byte) error {
	switch kind {
	case abi.KindDeclareDefault:
		return withLatest(d.latest(), "type", func(t *declaredType) { t.layout.Default = tail })
	case abi.KindDeclareHandling:
		r := as[abi.DeclareHandling](body)
		return withLatest(d.latest(), "type", func(t *declaredType) {
			t.layout.Handling = schema.Handling{Audience: schema.Audience(r.Audience), FromClients: r.FromClients, Unsaved: r.Unsaved}
		})
	case abi.KindDeclareRename:
		former := as[abi.DeclareRename](body).Former.String()
		return withLatest(d.latest(), "type", func(t *declaredType) {
			if len(tail) == 0 {
				t.former = former
			} else {
				t.renames[string(tail)] = former
			}
		})
	case abi.KindDeclareBundle:
		d.bundles = append(d.bundles, nil)
	case abi.KindDeclareBundleValue:
		typ := as[abi.DeclareBundleValue](body).Type
		if len(d.bundles) == 0 {
			return errors.New("no bundle comes before it")
		}
		d.bundles[len(d.bundles)-1] = append(d.bundles[len(d.bundles)-1], bundleValue{typ, tail})
		return declared(typ, 1, len(d.types), "type")
	case abi.KindDeclareFilter:
		f, earlier := *as[abi.DeclareFilter](body), len(d.filters)
		d.filters = append(d.filters, f)
		if f.Op == abi.FilterOpHas {
			return declared(f.A, 1, len(d.types), "type")
		}
		return errors.Join(atMost(f.Op, abi.FilterOpNot, "operator"), declared(f.A, 0, earlier, "filter"), declared(f.B, 0, earlier, "filter"))
	case abi.KindDeclareAccess:
		a := *as[abi.DeclareAccess](body)
		return errors.Join(atMost(a.Use, abi.UseChanged, "use"), declared(a.Type, 1, len(d.types), "type"),
			withLatest(d.systems, "system", func(s *declaredSystem) { s.access = append(s.access, a) }))
	}
	return nil
}

func (p *placement) add(relation abi.Relation, other string) error {
	switch {
	case p == nil:
		return errors.New("no system or group comes before it")
	case relation == abi.RelationIn && p.group != "":
		return fmt.Errorf("%q is put in two groups", p.name)
	case relation == abi.RelationIn:
		p.group = other
	case relation == abi.RelationBefore:
		p.before = append(p.before, other)
	case relation == abi.RelationAfter:
		p.after = append(p.after, other)
	}
	return atMost(relation, abi.RelationAfter, "relation")
}

func withLatest[T any](list []*T, what string, change func(*T)) error {
	if len(list) == 0 {
		return fmt.Errorf("no %s comes before it", what)
	}
	change(list[len(list)-1])
	return nil
}

func declared(number, lowest uint32, count int, what string) error {
	if number < lowest || uint64(number) > uint64(count) {
		return fmt.Errorf("%s number %d has not been declared", what, number)
	}
	return nil
}

func atMost[E ~uint8](value, last E, what string) error {
	if value > last {
		return fmt.Errorf("%s %d is unknown; if the SDK is newer than this host, upgrade modhost", what, value)
	}
	return nil
}
