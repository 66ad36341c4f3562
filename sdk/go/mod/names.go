package mod

import "slices"

// checkNames refuses a type that has the name of a condition's parameters.
func checkNames(types []*dataType) {
	for _, d := range types {
		if d.Role != abiRoleParameters && slices.ContainsFunc(types, func(p *dataType) bool { return p.Role == abiRoleParameters && p.name == d.name }) {
			misuse("%q is the name of a condition's parameters; declare %s under another name", d.name, d.key.name())
		}
	}
}
