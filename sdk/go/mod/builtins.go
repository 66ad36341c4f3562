package mod

import (
	"reflect"
	"unsafe"
)

// builtin is one of the host's types, by name, since to mention the type itself would link it into every mod.
type builtin struct {
	goName, name string
	role         abiRole
}

// typesNamed returns the runtime's descriptors of the pointer types that are spelt so.
// Go keeps this function for other packages: see go.dev/issue/67401.
//
//go:linkname typesNamed reflect.typesByString
func typesNamed(spelling string) []unsafe.Pointer

// addBuiltins declares the built-in types that the mod uses. A command may name one at
// any time, so only the linker knows which they are: it has dropped the others.
func addBuiltins() {
	sdk := reflect.TypeFor[builtin]().PkgPath()
	for _, b := range builtins {
		for _, descriptor := range typesNamed("*mod." + b.goName) {
			key := keyAt(descriptor)
			if key.goType().PkgPath() == sdk {
				addTypeByKey(key, b.name, b.role)
			}
		}
	}
}

func keyAt(descriptor unsafe.Pointer) (key typeKey) {
	*(*unsafe.Pointer)(unsafe.Pointer(&key)) = descriptor
	return key
}
