package jsonc

import (
	"encoding"
	"encoding/json"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/schema"
)

// UnknownKeys says what becomes of a key that the target has no field for.
type UnknownKeys uint8

// The choices for unknown keys.
const (
	RejectUnknown UnknownKeys = iota
	WarnUnknown
	IgnoreUnknown
)

// Decoder fills Go values and rows from nodes. It goes on after a problem, so
// that one pass finds them all. It is not safe for concurrent use.
type Decoder struct {
	Problems *problem.List
	Unknown  UnknownKeys
	// Asset resolves the id in an asset field of a row. If nil, any id will do.
	Asset func(kind, id string) (schema.Asset, error)
	// Entity resolves the name in an entity field of a row. If nil, only null will do.
	Entity func(name string) (schema.Entity, error)

	errors   int
	reported map[*Node]bool // overlaid trees share nodes, and one report of each is enough
	shapes   map[*schema.Schema]*shape
}

// label is what messages call a value.
type label struct {
	key     string
	element bool
}

func (l label) String() string {
	name := shorten(l.key)
	if name == "" {
		name = "the file"
	}
	if l.element {
		return "each entry of " + name
	}
	return name
}

func (d *Decoder) errorf(n *Node, format string, args ...any) {
	d.errors++
	if d.firstReport(n) {
		d.Problems.Errorf(n.Place, format, args...)
	}
}

func (d *Decoder) firstReport(n *Node) bool {
	if d.reported[n] {
		return false
	}
	if d.reported == nil {
		d.reported = map[*Node]bool{}
	}
	d.reported[n] = true
	return true
}

// Reported tells whether d has found fault with n, so that later checks need not.
func (d *Decoder) Reported(n *Node) bool { return d.reported[n] }

func (d *Decoder) mismatch(n *Node, name label, want string) {
	d.errorf(n, "%s must be %s, not %s", name, want, n.describe())
}

// unknownKey reports a member that is none of the known ones. Home is the key of the object in which it belongs, or "".
func (d *Decoder) unknownKey(member *Node, known iter.Seq[string], home string) {
	report := d.Problems.Warnf
	switch d.Unknown {
	case IgnoreUnknown:
		return
	case RejectUnknown:
		d.errors++
		report = d.Problems.Errorf
	}
	switch {
	case !d.firstReport(member):
	case home != "":
		report(member.Place, "unknown key %q; did you mean to put it inside %q?", shorten(member.Key), home)
	default:
		report(member.Place, "unknown key %q%s", shorten(member.Key), d.Problems.Hint(member.Key, known))
	}
}

// repeats reports whether member has the key of an earlier one, which is an
// error unless both say the same.
func (d *Decoder) repeats(earlier, member *Node) bool {
	if earlier != nil && !sameValue(earlier, member) {
		d.errorf(member, "duplicate key %q: line %d gives it another value; keep one", shorten(member.Key), earlier.Line)
	}
	return earlier != nil
}

// Decode fills the value that into points to, and reports whether it found no
// error. What is absent, null or wrong keeps the value that it had.
//
// Struct fields are named as for encoding/json. A map or a *Node tagged
// `json:",rest"` takes the keys that no field has. A *Node keeps its subtree for
// later, a json.RawMessage keeps it as standard JSON, and an [Optional] tells null
// from absent. A null in a map is left out, unless the values are pointers or Optional.
// [Enum], json.Unmarshaler and encoding.TextUnmarshaler are honoured.
func (d *Decoder) Decode(n *Node, into any) bool {
	before := d.errors
	d.value(n, reflect.ValueOf(into).Elem(), label{key: n.Key})
	return d.errors == before
}

func (d *Decoder) value(n *Node, v reflect.Value, name label) {
	if v.Type() == nodeType {
		v.Set(reflect.ValueOf(n))
		return
	}
	target := v.Addr().Interface()
	if o, ok := target.(optional); ok {
		d.value(n, reflect.ValueOf(o.give(n.Kind == Null)).Elem(), name)
		return
	}
	if n.Kind == Null {
		return
	}
	var err error
	switch target := target.(type) {
	case *json.RawMessage:
		*target = n.appendJSON(nil)
	case *any:
		err = json.Unmarshal(n.appendJSON(nil), target)
	case Enum:
		d.enum(n, v, name, target.Values())
	case json.Unmarshaler:
		err = target.UnmarshalJSON(n.appendJSON(nil))
	case encoding.TextUnmarshaler:
		if text, ok := d.text(n, name); ok {
			err = target.UnmarshalText([]byte(text))
		}
	default:
		d.byKind(n, v, name)
	}
	if err != nil {
		d.errorf(n, "%s: %v", name, err)
	}
}

func (d *Decoder) byKind(n *Node, v reflect.Value, name label) {
	switch v.Kind() {
	case reflect.Pointer:
		before, fresh := d.errors, v.IsNil()
		if fresh {
			v.Set(reflect.New(v.Type().Elem()))
		}
		d.value(n, v.Elem(), name)
		if fresh && d.errors > before && n.Kind != Object {
			v.SetZero()
		}
	case reflect.Struct:
		d.structure(n, v, name)
	case reflect.Map:
		d.mapping(n, v, name)
	case reflect.Slice, reflect.Array:
		d.list(n, v, name)
	default:
		d.scalar(n, v, name)
	}
}

func (d *Decoder) enum(n *Node, v reflect.Value, name label, values []string) {
	text := strings.TrimSpace(n.Text)
	if i := slices.IndexFunc(values, func(value string) bool { return strings.EqualFold(value, text) }); i >= 0 {
		v.SetString(values[i])
		return
	}
	d.errorf(n, "%s must be one of %s, not %s%s", name, strings.Join(values, ", "), n.describe(), d.Problems.Hint(text, slices.Values(values)))
}

// isObject also passes [], which some tools write for an empty object.
func isObject(n *Node) bool { return n.Kind == Object || n.Kind == Array && len(n.Children) == 0 }

func (d *Decoder) structure(n *Node, v reflect.Value, name label) {
	if !isObject(n) {
		d.mismatch(n, name, "an object")
		return
	}
	fields := fieldsOf(v.Type())
	seen := make([]*Node, len(fields.list))
	var rest []*Node
	for _, member := range n.Children {
		switch i, known := fields.byLower[strings.ToLower(member.Key)]; {
		case !known && fields.rest != nil:
			rest = append(rest, member)
		case !known:
			d.unknownKey(member, fields.keys, fields.homeOf(member.Key))
		case !d.repeats(seen[i], member):
			seen[i] = member
			d.value(member, v.FieldByIndex(fields.list[i].Index), label{key: fields.list[i].key})
		}
	}
	if rest != nil {
		d.value(&Node{Place: n.Place, Kind: Object, Key: n.Key, Children: rest}, v.FieldByIndex(fields.rest), name)
	}
}

func (d *Decoder) mapping(n *Node, v reflect.Value, name label) {
	t := v.Type()
	if !isObject(n) {
		if t.Elem().Kind() == reflect.Slice && t.Elem().Elem().Kind() == reflect.String && n.Kind == Array {
			d.errorf(n, `%s must be a map from category to values, not a flat list; write it like {"Type": %s}`, name, exampleList(n))
		} else {
			d.mismatch(n, name, "an object")
		}
		return
	}
	v.Set(reflect.MakeMapWithSize(t, len(n.Children)))
	keepsNull := t.Elem().Kind() == reflect.Pointer || reflect.PointerTo(t.Elem()).Implements(optionalType)
	seen := make(map[string]*Node, len(n.Children))
	for _, member := range n.Children {
		if d.repeats(seen[member.Key], member) {
			continue
		}
		seen[member.Key] = member
		if member.Kind != Null || keepsNull {
			element := reflect.New(t.Elem()).Elem()
			d.value(member, element, label{key: member.Key})
			v.SetMapIndex(reflect.ValueOf(member.Key).Convert(t.Key()), element)
		}
	}
}

func exampleList(list *Node) string {
	var values []string
	for _, element := range list.Children[:min(len(list.Children), 3)] {
		values = append(values, fmt.Sprintf("%q", shorten(element.Text)))
	}
	return "[" + strings.Join(values, ", ") + "]"
}

func (d *Decoder) list(n *Node, v reflect.Value, name label) {
	elements := n.Children
	if n.Kind != Array {
		elements = []*Node{n}
	}
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(elements), len(elements)))
	} else if len(elements) != v.Len() {
		d.errorf(n, "%s must be a list of %d, not of %d", name, v.Len(), len(elements))
		return
	}
	name.element = true
	for i, element := range elements {
		if element.Kind == Null && v.Type().Elem() != nodeType {
			d.errorf(element, "%s must have a value, not null", name)
		}
		d.value(element, v.Index(i), name)
	}
}
