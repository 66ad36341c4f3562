package command

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/schema"
)

func (c *compiler) arguments(cmd *Command, f *file, node *jsonc.Node) {
	list, written := node.Get("Arguments"), f.Arguments
	if list == nil {
		list, written = node.Nearest("Event"), everyField(cmd.Event, f.Fields)
	}
	for i, w := range written {
		at := list
		if list.Kind == jsonc.Array && len(list.Children) == len(written) {
			at = list.Children[i]
		}
		if err := c.addArgument(cmd, w); err != nil {
			c.problems.Errorf(at.Place, "the argument %q: %v", w.Field, err)
		}
	}
}

func everyField(event *schema.Schema, fixed *jsonc.Node) (all []argumentFile) {
	for _, f := range event.Fields {
		if fixed == nil || !slices.ContainsFunc(fixed.Children, func(n *jsonc.Node) bool { return within(f, n.Key) }) {
			all = append(all, argumentFile{Field: f.Name})
		}
	}
	return all
}

// within reports whether the field has the name, or belongs to the struct that has.
func within(f schema.Field, name string) bool {
	return strings.HasPrefix(schema.Key(f.Name)+".", schema.Key(name)+".")
}

func (c *compiler) addArgument(cmd *Command, w argumentFile) error {
	fields := slices.DeleteFunc(slices.Clone(cmd.Event.Fields), func(f schema.Field) bool { return !within(f, w.Field) })
	if len(fields) == 0 {
		var names []string
		for _, f := range cmd.Event.Fields {
			names = append(names, f.Name)
		}
		return fmt.Errorf("%s has no such field%s", cmd.Event.Name, c.problems.Hint(w.Field, slices.Values(names)))
	}
	for i, f := range fields {
		a := argument{Field: f, label: strings.ToLower(f.Name), optional: w.Optional, rest: w.Rest, joined: i > 0, choices: w.Choices}
		if len(fields) == 1 {
			a.label = cmp.Or(w.Name, a.label)
		}
		if err := cmp.Or(a.checkPlace(cmd.arguments), a.checkType(), a.bound(w.Min, w.Max), c.checkChoices(&a)); err != nil {
			return err
		}
		cmd.arguments = append(cmd.arguments, a)
	}
	return nil
}

func (a *argument) checkPlace(before []argument) error {
	for _, other := range before {
		switch {
		case other.Name == a.Name:
			return errors.New("it is listed twice; keep one")
		case other.rest:
			return fmt.Errorf("it follows %q, which takes the rest of the line; put that last", other.Name)
		case other.optional && !a.optional:
			return fmt.Errorf("it follows %q, which is optional; make it optional too, or put it first", other.Name)
		}
	}
	return nil
}

func (a *argument) checkType() error {
	switch {
	case a.Kind != schema.KindText && a.Count != 1:
		return fmt.Errorf("it is a %s, and an array cannot be typed; list the other fields under Arguments", a.TypeName())
	case a.Kind != schema.KindText && a.rest:
		return fmt.Errorf("it is a %s, and only a text can take the Rest of the line", a.TypeName())
	}
	return nil
}

func (a *argument) isWhole() bool { return a.Kind >= schema.KindInt8 && a.Kind <= schema.KindUint64 }
func (a *argument) isFloat() bool {
	return a.Kind == schema.KindFloat32 || a.Kind == schema.KindFloat64
}

// bound narrows the range of the field's type.
func (a *argument) bound(least, most *float64) error {
	if a.least, a.most = rangeOf(a.Kind); least == nil && most == nil {
		return nil
	}
	if !a.isWhole() && !a.isFloat() || a.choices != nil {
		return errors.New("only a number without Choices has a Min and a Max")
	}
	if limit := decimal(least); limit != nil && limit.Cmp(a.least) > 0 {
		a.least = limit
	}
	if limit := decimal(most); limit != nil && limit.Cmp(a.most) < 0 {
		a.most = limit
	}
	if a.least.Cmp(a.most) > 0 {
		return fmt.Errorf("no %s lies between its Min and its Max", a.Kind)
	}
	return nil
}

// decimal goes by way of text, so that a Min of 0.1 lets 0.1 through.
func decimal(x *float64) *big.Rat {
	if x == nil {
		return nil
	}
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(*x, 'g', -1, 64)) // an infinity bounds nothing
	return r
}

func rangeOf(kind schema.Kind) (least, most *big.Rat) {
	unused := 64 - 8*kind.Size()
	switch kind {
	case schema.KindFloat32:
		most = new(big.Rat).SetFloat64(math.MaxFloat32)
	case schema.KindFloat64:
		most = new(big.Rat).SetFloat64(math.MaxFloat64)
	case schema.KindInt8, schema.KindInt16, schema.KindInt32, schema.KindInt64:
		return big.NewRat(int64(math.MinInt64)>>unused, 1), big.NewRat(int64(math.MaxInt64)>>unused, 1)
	default:
		return new(big.Rat), new(big.Rat).SetUint64(uint64(math.MaxUint64) >> unused)
	}
	return new(big.Rat).Neg(most), most
}

func (c *compiler) checkChoices(a *argument) error {
	switch {
	case a.choices == nil:
		return nil
	case !a.isWhole() && a.Kind != schema.KindText && a.Kind != schema.KindAsset:
		return fmt.Errorf("it is a %s, and only a text, an asset or a whole number has Choices", a.TypeName())
	case len(a.choices) == 0 || len(a.choices) > maxParts || a.isWhole() && a.most.Cmp(big.NewRat(int64(len(a.choices)-1), 1)) < 0:
		return fmt.Errorf("it needs 1 to %d Choices, and no more than its type can count", maxParts)
	}
	for i, choice := range a.choices {
		if choice == "" || a.choose(choice) != i || a.Kind == schema.KindText && len(choice) > a.Count {
			return fmt.Errorf("the choice %q is empty, given twice, or too long for the field", choice)
		}
		if a.Kind == schema.KindAsset && !c.Mod.Incomplete() {
			if _, err := c.assets.Resolve(a.AssetKind, choice); err != nil {
				return err
			}
		}
	}
	return nil
}
