package tags

import "github.com/modhost/modhost/tags/diagnose"

// Tags maps a category to its values, as assets write them.
type Tags map[string][]string

// SetDefinition is a group file: a set of roles. Exclusion wins.
type SetDefinition struct {
	IncludeRoles  []string `doc:"Role ids in the group. * matches any text; $player is any player and $self is the asker's own role."`
	ExcludeRoles  []string `doc:"Role ids kept out of the group, written as in IncludeRoles."`
	IncludeGroups []string `doc:"Groups whose members are in this group."`
	ExcludeGroups []string `doc:"Groups whose members are kept out of this group."`
	IncludeTags   []string `doc:"Roles with any of these tags are in the group."`
	ExcludeTags   []string `doc:"Roles with any of these tags are kept out of the group."`
}

// Pattern is a test on a set of tags, written as a tree.
type Pattern struct {
	Op       Op        `doc:"What this node tests."`
	Tag      string    `doc:"For Equals: the tag that must be present, such as fire or Element=fire."`
	Patterns []Pattern `doc:"For And and Or: the patterns to combine."`
	Pattern  *Pattern  `doc:"For Not: the pattern that must not match."`
}

// Op is the operator of a [Pattern] node.
type Op string

// The operators of a [Pattern].
const (
	Equals Op = "Equals"
	And    Op = "And"
	Or     Op = "Or"
	Not    Op = "Not"
)

// Values lists the valid operators.
func (Op) Values() []string { return []string{"Equals", "And", "Or", "Not"} }

// Kind names a kind of asset. Any name will do; each kind has its own ids.
type Kind = diagnose.Kind

// Problem is a mistake in a definition.
type Problem = diagnose.Problem

// The kinds that this package gives a meaning to.
const (
	KindRole    Kind = "role"
	KindSet     Kind = "group"
	KindPattern Kind = "tag pattern"
)

// Definitions is everything that a [Catalog] is built from, by id.
type Definitions struct {
	// Assets holds the tags of every asset to index, untagged ones included.
	// The members of sets are the assets of [KindRole].
	Assets   map[Kind]map[string]Tags
	Sets     map[string]SetDefinition
	Patterns map[string]Pattern
}
