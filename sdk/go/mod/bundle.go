package mod

import (
	"reflect"
	"unsafe"
)

// Bundle is a prepared set of components to [Spawn]. The zero Bundle is empty.
type Bundle struct{ number uint32 }

// NewBundle declares a bundle of these component values. Keep it in a package variable.
func NewBundle(components ...any) Bundle {
	mustBeLoading("a bundle")
	declared.bundles = append(declared.bundles, components)
	return Bundle{uint32(len(declared.bundles))}
}

type bundleValues []any

func (b bundleValues) declare() {
	declaration(kindDeclareBundle, abiDeclareBundle{}, "")
	for _, component := range b {
		value := reflect.ValueOf(component)
		if value.Kind() != reflect.Struct {
			misuse("a bundle holds a %T; give mod.NewBundle component values, such as mod.Position{}", component)
		}
		pointer := reflect.New(value.Type())
		pointer.Elem().Set(value)
		d := typeKey{pointer.Interface()}.find("a bundle", "Component")
		declaration(kindDeclareBundleValue, abiDeclareBundleValue{Type: d.number},
			unsafe.String((*byte)(pointer.UnsafePointer()), d.Size))
	}
}
