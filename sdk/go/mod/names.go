package mod

import "slices"

// checkNames refuses a type that would take the place of another wherever a plain name is written.
func checkNames(own, builtins []*dataType) {
	for _, d := range own {
		if d.Role == abiRoleParameters {
			continue
		}
		if slices.ContainsFunc(builtins, func(b *dataType) bool { return b.name == "host/"+d.name }) {
			misuse("%q is the name of a built-in type; use mod.%[1]s, or declare %s under another name", d.name, d.key.name())
		}
		if d.Role == abiRoleAsset && slices.Contains(builtinAssetKinds, d.name) {
			misuse("%q is the name of a built-in kind of asset; declare %s under another name", d.name, d.key.name())
		}
		if slices.ContainsFunc(own, func(p *dataType) bool { return p.Role == abiRoleParameters && p.name == d.name }) {
			misuse("%q is the name of a condition's parameters; declare %s under another name", d.name, d.key.name())
		}
	}
}
