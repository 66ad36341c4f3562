// Package rights says what each player may do. A [Policy] is the configuration's: it maps roles to
// permissions. A [Ledger] is the world's: it holds who has which role, and who may join, by player id.
package rights

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
)

// The roles that always exist.
const (
	Operator = "operator"
	Everyone = "everyone"
)

// PermissionRule completes "a permission must".
const PermissionRule = `be words of letters, digits, _ and -, joined by dots, in at most 64 bytes, such as "claims.bypass"`

var (
	roleForm       = regexp.MustCompile(`^[a-z0-9_-]{1,32}$`)
	permissionForm = regexp.MustCompile(`^[\pL\pN_-]+(\.[\pL\pN_-]+)*$`)
)

// IsPermission reports whether a name follows [PermissionRule].
func IsPermission(name string) bool { return len(name) <= 64 && permissionForm.MatchString(name) }

// Patterns are permissions in lower case. One may end in ".*", or be "*".
type Patterns []string

// Cover reports whether they include a permission, or all that another pattern does.
func (p Patterns) Cover(wanted string) bool {
	for _, pattern := range p {
		if prefix, wild := strings.CutSuffix(pattern, "*"); pattern == wanted || wild && strings.HasPrefix(wanted, prefix) {
			return true
		}
	}
	return false
}

// Policy is the part of the configuration that is about permissions.
type Policy struct {
	Roles    map[string]Patterns `doc:"A role to its permissions, such as modhost.kick or claims.*. Every player has the role everyone, and operator has all permissions."`
	Restrict Patterns            `doc:"Permissions that are needed although their commands are for everyone. That of plain chat is modhost.chat."`
}

// Check records the mistakes of a policy that was decoded from tree, and puts it in lower case.
func (p *Policy) Check(tree *jsonc.Node, problems *problem.List) {
	roles := map[string]Patterns{}
	for _, written := range slices.Sorted(maps.Keys(p.Roles)) {
		at, role := tree.Nearest("Roles", written).Place, strings.ToLower(written)
		if _, twice := roles[role]; twice || !roleForm.MatchString(role) {
			problems.Errorf(at, "the role %q needs a name of its own, of 1 to 32 letters, digits, _ and -", written)
		} else if role == Operator {
			problems.Errorf(at, "the role %s always has every permission; give yours another name", Operator)
		}
		roles[role] = p.Roles[written].checked(at, problems)
	}
	p.Roles, p.Restrict = roles, p.Restrict.checked(tree.Nearest("Restrict").Place, problems)
}

func (p Patterns) checked(at problem.Place, problems *problem.List) (lower Patterns) {
	for _, pattern := range p {
		if pattern != "*" && !IsPermission(strings.TrimSuffix(pattern, ".*")) {
			problems.Errorf(at, `%q is no permission; one must %s, and may end in ".*"`, pattern, PermissionRule)
		}
		lower = append(lower, strings.ToLower(pattern))
	}
	return lower
}

var all = Patterns{"*"}

// Of returns a role's permissions. One that is no longer configured has none.
func (p *Policy) Of(role string) Patterns {
	if role == Operator {
		return all
	}
	return p.Roles[role]
}

// Grantable lists the roles that a player can be given, in order.
func (p *Policy) Grantable() []string {
	roles := slices.AppendSeq([]string{Operator}, maps.Keys(p.Roles))
	slices.Sort(roles)
	return slices.DeleteFunc(roles, func(role string) bool { return role == Everyone })
}

// Gives reports whether a player with these roles has a permission, which is in lower case.
func (p *Policy) Gives(roles []string, permission string) bool {
	return p.Of(Everyone).Cover(permission) || slices.ContainsFunc(roles, func(role string) bool { return p.Of(role).Cover(permission) })
}

// Includes reports whether a player with these roles has every permission that the others give.
func (p *Policy) Includes(roles []string, others ...string) bool {
	for _, other := range others {
		if slices.ContainsFunc(p.Of(other), func(pattern string) bool { return !p.Gives(roles, pattern) }) {
			return false
		}
	}
	return true
}
