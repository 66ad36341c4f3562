package abigen

import (
	"regexp"
	"strings"
)

// shortScalar spells a number as Rust, Zig and AssemblyScript do: u8, f32.
var shortScalar = strings.NewReplacer("uint", "u", "int", "i", "float", "f").Replace

// softID turns EffectID into EffectId.
func softID(goName string) string { return strings.ReplaceAll(goName, "ID", "Id") }

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func snake(goName string) string {
	return strings.ToLower(wordStart.ReplaceAllString(goName, "${1}_$2"))
}

func lowerFirst(name string) string { return strings.ToLower(name[:1]) + name[1:] }

func upperFirst(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
