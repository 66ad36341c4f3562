package command

import (
	"encoding/binary"
	"iter"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/suggest"
	"github.com/modhost/modhost/schema"
)

// Names are what a line may refer to.
type Names struct {
	// Player finds one who has ever joined. Their entity is nobody while they are offline.
	Player func(word string) (id abi.PlayerID, entity schema.Entity, known bool)
	// Online lists the players' names that may be suggested.
	Online iter.Seq[string]
	Assets *pack.Assets
}

// numberForm has no exponent, which would let a short word cost a long calculation.
var numberForm = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)$`)

var truths = map[string]uint64{"true": 1, "yes": 1, "on": 1, "false": 0, "no": 0, "off": 0}

// fill sets a field from a word.
func (a *argument) fill(field []byte, word string, names Names) *Mistake {
	choice := a.choose(word)
	if a.choices != nil && choice < 0 {
		return &Mistake{Phrase: "choice", Suggestion: suggest.Nearest(word, slices.Values(a.choices))}
	} else if choice >= 0 {
		word = a.choices[choice]
	}
	if a.Kind == schema.KindText {
		if clear(field); copy(field, word) < len(word) {
			return &Mistake{Phrase: "long", Max: strconv.Itoa(len(field))}
		}
		return nil
	}
	bits, mistake := a.bits(word, choice, names)
	copy(field, binary.LittleEndian.AppendUint64(nil, bits))
	return mistake
}

func (a *argument) choose(word string) int {
	return slices.IndexFunc(a.choices, func(choice string) bool { return strings.EqualFold(choice, word) })
}

func (a *argument) bits(word string, choice int, names Names) (uint64, *Mistake) {
	switch {
	case a.isWhole() && choice >= 0:
		return uint64(choice), nil
	case a.isWhole() || a.isFloat():
		return a.number(word)
	case a.Kind == schema.KindEntity || a.AssetKind == pack.KindPlayer:
		return a.player(word, names)
	case a.Kind == schema.KindAsset:
		return a.asset(word, names.Assets)
	}
	if truth, ok := truths[strings.ToLower(word)]; ok {
		return truth, nil
	}
	return 0, &Mistake{Phrase: "truth"}
}

// number is exact until the range has been checked, so nothing overflows or rounds its way in.
func (a *argument) number(word string) (uint64, *Mistake) {
	x := new(big.Rat)
	ok := numberForm.MatchString(word)
	if ok {
		_, ok = x.SetString(word)
	}
	switch {
	case a.isWhole() && (!ok || !x.IsInt()):
		return 0, &Mistake{Phrase: "whole"}
	case !ok:
		return 0, &Mistake{Phrase: "number"}
	case x.Cmp(a.least) < 0:
		return 0, &Mistake{Phrase: "small", Min: spell(a.least)}
	case x.Cmp(a.most) > 0:
		return 0, &Mistake{Phrase: "large", Max: spell(a.most)}
	case a.Kind == schema.KindFloat32:
		f, _ := x.Float32()
		return uint64(math.Float32bits(f)), nil
	case a.Kind == schema.KindFloat64:
		f, _ := x.Float64()
		return math.Float64bits(f), nil
	case x.Sign() < 0:
		return uint64(x.Num().Int64()), nil
	}
	return x.Num().Uint64(), nil
}

func spell(x *big.Rat) string {
	if x.IsInt() && x.Num().BitLen() <= 64 {
		return x.Num().String()
	}
	f, _ := x.Float64()
	return strconv.FormatFloat(f, 'g', -1, 64)
}

func (a *argument) player(word string, names Names) (uint64, *Mistake) {
	switch id, entity, known := names.Player(word); {
	case !known:
		return 0, &Mistake{Phrase: "player", Suggestion: suggest.Nearest(word, names.Online)}
	case a.Kind == schema.KindAsset:
		return uint64(id), nil
	case entity == schema.Nobody:
		return 0, &Mistake{Phrase: "offline"}
	default:
		return uint64(entity), nil
	}
}

// asset takes any word for what has no files, such as a tag.
func (a *argument) asset(word string, assets *pack.Assets) (uint64, *Mistake) {
	kind := assets.Kind(a.AssetKind)
	if a.AssetKind == pack.KindPhrase {
		if !assets.Languages.Has(word) {
			return 0, &Mistake{Phrase: "asset"}
		}
		word = strings.ToLower(word)
	}
	if kind == nil || a.AssetKind == pack.KindModel {
		return uint64(schema.AssetOf(word)), nil
	}
	if asset := kind.Find(word); asset != nil {
		return uint64(schema.AssetOf(asset.ID)), nil
	}
	return 0, &Mistake{Phrase: "asset", Suggestion: suggest.Nearest(word, slices.Values(kind.IDs()))}
}
