package bindgen

import (
	"fmt"
	"strings"

	"github.com/modhost/modhost/schema"
)

// What the emitters of several languages write alike.

// part is a field, or without a name an array's element, and its default.
type part struct {
	field
	value value
}

// parts pairs fields with their defaults. A nested struct has none, and so gets
// zeros: each place that holds it gives its own.
func (s *structure) parts(defaults []value) []part {
	parts := make([]part, len(s.fields))
	for i, f := range s.fields {
		parts[i] = part{f, value{zero: true}}
		if defaults != nil {
			parts[i].value = defaults[i]
		}
	}
	return parts
}

// list spells each part of an array, a struct or a vector, with commas between.
func (s shape) list(v value, spell func(part) string) string {
	texts := make([]string, len(v.items))
	for i, item := range v.items {
		if s.form == formArray {
			texts[i] = spell(part{field{shape: *s.element}, item})
		} else {
			texts[i] = spell(part{s.fields()[i], item})
		}
	}
	return strings.Join(texts, ", ")
}

// comments spells each note by format.
func comments(format string, notes []note) string {
	var text strings.Builder
	for _, n := range notes {
		fmt.Fprintf(&text, format, n)
	}
	return text.String()
}

var shortNumbers = strings.NewReplacer("uint", "u", "int", "i", "float", "f")

// shortScalar spells a kind as Rust, Zig and AssemblyScript do: u8, f32, or Entity after the SDK's prefix.
func shortScalar(kind schema.Kind, sdk string) string {
	switch kind {
	case schema.KindEntity:
		return sdk + "Entity"
	case schema.KindAsset:
		return sdk + "Asset"
	default:
		return shortNumbers.Replace(kind.String())
	}
}

// bracedString quotes text in ASCII as Rust and Zig do, with escapes such as \u{e9}.
func bracedString(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		if r < ' ' || r > '~' || r == '"' || r == '\\' {
			fmt.Fprintf(&quoted, `\u{%x}`, r)
		} else {
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}
