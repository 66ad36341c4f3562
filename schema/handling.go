package schema

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Handling says where a type's values go, besides to systems.
type Handling struct {
	// Audience is which clients receive it.
	Audience Audience
	// FromClients lets clients send this event, which then comes from their player's entity.
	FromClients bool
	// Unsaved values are not hashed, and return to their defaults when a save is loaded.
	Unsaved bool
}

// Audience is which clients receive a type. The numbers are part of the ABI.
type Audience uint8

// The audiences, from the narrowest.
const (
	ToNobody Audience = iota
	ToOwner
	ToViewers
)

// Secrecy narrows the audience of one field. The numbers are part of the ABI.
type Secrecy uint8

// How secret a field can be.
const (
	NotSecret Secrecy = iota
	OwnerOnly
	ServerOnly
)

// Wire is how a field travels to clients.
type Wire struct {
	// Precision is the step to which a float is rounded. With 0 it is exact.
	Precision float64
	Secrecy   Secrecy
}

// The finest and coarsest [Wire.Precision].
const (
	MinPrecision = 1e-9
	MaxPrecision = 1e9
)

func (w Wire) problem() string {
	switch {
	case w.Secrecy > ServerOnly:
		return fmt.Sprintf("has unknown secrecy %d", w.Secrecy)
	case w.Precision != 0 && (math.IsNaN(w.Precision) || w.Precision < MinPrecision || w.Precision > MaxPrecision):
		return fmt.Sprintf("has a precision of %g; use %g to %g, or 0 for exact values", w.Precision, MinPrecision, MaxPrecision)
	}
	return ""
}

// SetWire applies w to the named field, or to every field of the named struct or array of
// structs, before [Schema.Check]. Its precision goes to floats only. What w leaves zero stays.
func (s *Schema) SetWire(name string, w Wire) error {
	found, rounded := false, false
	for i := range s.Fields {
		f := &s.Fields[i]
		if !f.within(name) {
			continue
		}
		found, f.Secrecy = true, max(f.Secrecy, w.Secrecy)
		if w.Precision != 0 && f.Kind.isFloat() {
			rounded = true
			if f.Precision == 0 || Key(f.Name) == Key(name) {
				f.Precision = w.Precision
			}
		}
	}
	switch {
	case !found:
		return fmt.Errorf("%s has no field %q; it has %s", s.Name, name, fieldNames(s))
	case w.Precision != 0 && !rounded:
		return fmt.Errorf("field %q of %s has a precision, but holds no float", name, s.Name)
	}
	return nil
}

// parseWire reads a struct tag such as "precision=0.01,owner". The other word is "server".
func parseWire(tag string) (w Wire, err error) {
	for word := range strings.SplitSeq(tag, ",") {
		switch name, value, _ := strings.Cut(strings.TrimSpace(word), "="); name {
		case "owner":
			w.Secrecy = max(w.Secrecy, OwnerOnly)
		case "server":
			w.Secrecy = ServerOnly
		case "precision":
			if w.Precision, err = strconv.ParseFloat(value, 64); err == nil {
				break
			}
			fallthrough
		default:
			return w, fmt.Errorf("its wire tag has %q; use precision=NUMBER, owner or server", word)
		}
	}
	return w, nil
}
