package guest

import (
	"fmt"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
)

// HandleValueCommand is [HandleCommand] for a record that names a type which the mod may write. Target gives
// the type's number, and whether the tail is a value of it. The handler gets that in the owner's
// layout, and is not called for the stand-in of an absent dependency's type.
func HandleValueCommand[Body any](rt *Runtime, role abi.Role, target func(*Body) (number uint32, hasValue bool),
	handle func(c *Call, body *Body, typ *ecs.Type, value []byte) error,
) {
	r := recordOf[Body](rt)
	r.tailed = true
	r.command = func(c *Call, content []byte) error {
		if len(content) < r.body.Size {
			return fmt.Errorf("gave a %s record that ends inside its body", r.body.Name)
		}
		body, value := as[Body](content), content[r.body.Size:]
		number, hasValue := target(body)
		t, err := c.mod.writableType(number, role)
		switch {
		case err != nil || c.mod.standsIn(t.typ):
			return err
		case !hasValue:
			return handle(c, body, t.typ, nil)
		case len(value) != t.size:
			return t.checkSize(value)
		}
		c.owed += t.link.Stored.Size / bytesPerFuel
		return handle(c, body, t.typ, t.whole(value, &c.scratch))
	}
}

// standsIn reports whether the mod has a type only for want of the dependency that would own it.
func (m *Mod) standsIn(typ *ecs.Type) bool {
	return typ.Spec().Owner == m.owner && strings.Contains(typ.Name()[len(m.ID)+1:], "/")
}
