package bindgen

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/modhost/modhost/schema"
)

// node is one part of the dotted names of a schema's fields: a field, or else a struct or an array.
type node struct {
	name     string
	leaf     *schema.Field
	children []*node
	// elements is the tree of a list's element.
	elements *node
}

func (n *node) child(name string) *node {
	for _, c := range n.children {
		if schema.Key(c.name) == schema.Key(name) {
			return c
		}
	}
	return nil
}

func (n *node) add(f schema.Field) (whyNot string) {
	for part := range strings.SplitSeq(f.Name, ".") {
		if n.leaf != nil {
			return "it lies inside another field"
		}
		if n.child(part) == nil {
			n.children = append(n.children, &node{name: part})
		}
		n = n.child(part)
	}
	if len(n.children) > 0 {
		return "other fields lie inside it"
	}
	n.leaf = &f
	return ""
}

// prune leaves only what code can spell: arrays of equal elements, and structs
// whose fields have identifiers. The root is never an array.
func (n *node) prune(isRoot bool, omit func(*schema.Field, string)) {
	for _, c := range n.children {
		c.prune(false, omit)
	}
	n.children = slices.DeleteFunc(n.children, func(c *node) bool { return c.leaf == nil && len(c.children) == 0 })
	if !isRoot && n.isArray() {
		return
	}
	n.children = slices.DeleteFunc(n.children, func(c *node) bool {
		_, ok := fieldIdent(c.name)
		if !ok {
			c.eachLeaf(func(f *schema.Field) { omit(f, "code cannot spell its name") })
		}
		return !ok
	})
}

func (n *node) eachLeaf(visit func(*schema.Field)) {
	if n.leaf != nil {
		visit(n.leaf)
	}
	for _, c := range n.children {
		c.eachLeaf(visit)
	}
}

func (n *node) isArray() bool {
	for i, c := range n.children {
		if c.name != strconv.Itoa(i) || i > 0 && !sameShape(c, n.children[0]) {
			return false
		}
	}
	return len(n.children) > 0
}

func sameShape(a, b *node) bool {
	if a.leaf != nil && b.leaf != nil {
		return a.leaf.TypeName() == b.leaf.TypeName()
	}
	return slices.EqualFunc(a.children, b.children, func(a, b *node) bool {
		return schema.Key(a.name) == schema.Key(b.name) && sameShape(a, b)
	})
}

func (n *node) isVec3() bool {
	return slices.EqualFunc(n.children, []string{"x", "y", "z"}, func(c *node, axis string) bool {
		return schema.Key(c.name) == axis && c.leaf != nil && c.leaf.TypeName() == "float32"
	})
}

// holdsArray reports whether a leaf of scalars is an array. One that is an element
// must be, even if short: an SDK would declare an array of scalars as one field.
func (n *node) holdsArray() bool {
	_, notIndex := strconv.Atoi(n.name)
	return n.leaf.Count > 1 || notIndex == nil
}

// value reads the node's part of a row.
func (n *node) value(row []byte) value {
	var items []value
	switch f := n.leaf; {
	case f == nil:
		for _, c := range n.children {
			items = append(items, c.value(row))
		}
	case f.Kind == schema.KindText:
		text, _, _ := bytes.Cut(f.In(row), []byte{0})
		return value{zero: len(text) == 0, text: strings.ToValidUTF8(string(text), "")}
	case !n.holdsArray():
		return scalarValue(f.Kind, f.In(row))
	default:
		for element := range slices.Chunk(f.In(row), f.Kind.Size()) {
			items = append(items, scalarValue(f.Kind, element))
		}
	}
	return value{zero: !slices.ContainsFunc(items, func(v value) bool { return !v.zero }), items: items}
}

func scalarValue(kind schema.Kind, data []byte) value {
	var wide [8]byte
	copy(wide[:], data)
	v := value{bits: binary.LittleEndian.Uint64(wide[:])}
	v.zero = v.bits == 0
	switch spare := 64 - 8*len(data); kind {
	case schema.KindBool:
		v.literal = strconv.FormatBool(!v.zero)
	case schema.KindInt8, schema.KindInt16, schema.KindInt32, schema.KindInt64:
		v.literal = strconv.FormatInt(int64(v.bits)<<spare>>spare, 10)
	case schema.KindUint8, schema.KindUint16, schema.KindUint32, schema.KindUint64:
		v.literal = strconv.FormatUint(v.bits, 10)
	case schema.KindFloat32:
		v.literal = floatLiteral(float64(math.Float32frombits(uint32(v.bits))), 32)
	case schema.KindFloat64:
		v.literal = floatLiteral(math.Float64frombits(v.bits), 64)
	}
	return v
}

func floatLiteral(f float64, bits int) string {
	if math.IsNaN(f) || math.IsInf(f, 0) || f == 0 && math.Signbit(f) {
		return ""
	}
	literal := strconv.FormatFloat(f, 'g', -1, bits)
	if !strings.ContainsAny(literal, ".e") {
		literal += ".0"
	}
	return literal
}

// dimensions returns how deeply arrays nest directly in one another to hold a field, which itself counts as one.
func dimensions(f schema.Field) int {
	depth, deepest := 0, 0
	for part := range strings.SplitSeq(f.Name+".0", ".") {
		depth++
		if _, err := strconv.Atoi(part); err != nil {
			depth = 0
		}
		deepest = max(deepest, depth)
	}
	return deepest
}
