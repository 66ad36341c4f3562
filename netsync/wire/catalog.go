package wire

import (
	"errors"
	"fmt"

	"github.com/modhost/modhost/schema"
)

// Catalog numbers the types and assets of one version of a server's mods. It does not change once it is in use.
type Catalog struct {
	Version uint32
	Types   []*Type

	byName   map[string]*Type
	assetIDs []string
	assets   []schema.Asset
	numbers  map[schema.Asset]uint64
}

// Asset number 0 is none, 1 stands before a reference that the catalog lacks, and the catalog's follow.
const (
	unlistedAsset = 1
	firstAsset    = 2
)

// NewCatalog returns a catalog with these ids of assets, and no types.
func NewCatalog(version uint32, assets []string) *Catalog {
	c := &Catalog{Version: version, assetIDs: assets, byName: map[string]*Type{}, numbers: map[schema.Asset]uint64{}}
	for i, id := range assets {
		c.assets = append(c.assets, schema.AssetOf(id))
		c.numbers[c.assets[i]] = uint64(firstAsset + i)
	}
	return c
}

// Add gives a type the next number.
func (c *Catalog) Add(s *schema.Schema, role Role) (*Type, error) {
	t, err := newType(s, role, len(c.Types))
	if err != nil {
		return nil, err
	}
	c.Types, c.byName[s.Name] = append(c.Types, t), t
	return t, nil
}

// Type finds a type by its full name, or returns nil.
func (c *Catalog) Type(name string) *Type { return c.byName[name] }

// AssetID returns the id behind a reference, or "".
func (c *Catalog) AssetID(asset schema.Asset) string {
	if number, listed := c.numbers[asset]; listed {
		return c.assetIDs[number-firstAsset]
	}
	return ""
}

// TypeDescription is a [Type] in a [Schemas] packet.
type TypeDescription struct {
	Name        string
	Role        Role
	FromClients bool `json:",omitempty"`
	Fields      []FieldDescription
}

// FieldDescription is a field that travels. Kind is as [schema.Kind] spells itself.
type FieldDescription struct {
	Name, Kind string
	Count      int
	AssetKind  string  `json:",omitempty"`
	Precision  float64 `json:",omitempty"`
}

// Describe returns the part of a [Schemas] packet that the catalog knows.
func (c *Catalog) Describe() Schemas {
	packet := Schemas{Version: c.Version, Assets: c.assetIDs}
	for _, t := range c.Types {
		d := TypeDescription{Name: t.Schema.Name, Role: t.Role, FromClients: t.Schema.FromClients, Fields: []FieldDescription{}}
		for _, f := range t.Schema.Fields {
			if f.Secrecy != schema.ServerOnly {
				d.Fields = append(d.Fields, FieldDescription{f.Name, f.Kind.String(), f.Count, f.AssetKind, f.Precision})
			}
		}
		packet.Types = append(packet.Types, d)
	}
	return packet
}

// Catalog is the inverse of [Catalog.Describe]. It lays rows out as it likes.
func (s *Schemas) Catalog() (*Catalog, error) {
	c := NewCatalog(s.Version, s.Assets)
	for _, d := range s.Types {
		layout, err := d.layOut()
		if err == nil {
			_, err = c.Add(layout, d.Role)
		}
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (d *TypeDescription) layOut() (*schema.Schema, error) {
	s := &schema.Schema{Name: d.Name, Handling: schema.Handling{FromClients: d.FromClients}}
	widest := 1
	for _, described := range d.Fields {
		f := schema.Field{Name: described.Name, Count: described.Count, AssetKind: described.AssetKind, Wire: schema.Wire{Precision: described.Precision}}
		for f.Kind = schema.KindText; f.Kind > 0 && f.Kind.String() != described.Kind; {
			f.Kind--
		}
		if f.Kind == 0 || f.Count > schema.MaxSize {
			return nil, fmt.Errorf("field %q of %s is %d of %q, which this client does not know", f.Name, d.Name, f.Count, described.Kind)
		}
		f.Offset, widest = alignUp(s.Size, f.Kind.Size()), max(widest, f.Kind.Size())
		s.Fields, s.Size = append(s.Fields, f), f.Offset+f.Size()
	}
	if d.Role == Entry && len(s.Fields) == 0 {
		return nil, errors.New(d.Name + " has no field to tell its entries apart")
	}
	s.Size = alignUp(s.Size, widest)
	return s, s.Check()
}

func alignUp(n, to int) int { return (n + to - 1) / to * to }

func (c *Catalog) writeCell(w *Writer, how coding, was, now int64) {
	switch how {
	case asMotion, asDifference:
		w.Signed(now - was)
	case as32Bits:
		w.Bits(uint64(uint32(now)), 32)
	case as64Bits:
		w.Bits(uint64(now), 64)
	case asNumber:
		w.Number(uint64(now))
	case asAsset:
		if number, listed := c.numbers[schema.Asset(now)]; listed || now == 0 {
			w.Number(number)
		} else {
			w.Number(unlistedAsset)
			w.Bits(uint64(now), 64)
		}
	}
}

func (c *Catalog) readCell(r *Reader, how coding, was int64) int64 {
	switch how {
	case as32Bits:
		return int64(r.Bits(32))
	case as64Bits:
		return int64(r.Bits(64))
	case asNumber:
		return int64(r.Below(MaxNetworkID + 1))
	case asAsset:
		switch number := r.Below(firstAsset + len(c.assets)); number {
		case 0:
			return 0
		case unlistedAsset:
			return int64(r.Bits(64))
		default:
			return int64(c.assets[number-firstAsset])
		}
	}
	return was + r.Signed()
}

// readType returns nil after an error.
func (c *Catalog) readType(r *Reader) *Type {
	if number := r.Below(len(c.Types)); r.Err() == nil {
		return c.Types[number]
	}
	return nil
}
