package game

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/netsync/wire"
)

// clientTexts gives the messages that name effects and deaths, and those of any file called client.lang.
func (g *Game) clientTexts() func(locale string) wire.Texts {
	languages, named := g.Assets.Languages, map[string]bool{}
	for _, effect := range g.Catalogs.Effects.Definitions().Effects {
		named[strings.ToLower(effect.Name)], named[strings.ToLower(effect.DeathMessageKey)] = true, true
	}
	keys := slices.DeleteFunc(languages.Keys(), func(key string) bool {
		return !named[key] && !strings.HasPrefix(key, "client.") && key != "server.general.killedby" && !strings.HasPrefix(key, "server.general.damagecauses.")
	})
	g.checkTextsFit(keys)
	return func(locale string) wire.Texts {
		texts := wire.Texts{}
		for _, key := range keys {
			if text, ok := languages.Lookup(locale, key); ok {
				texts[key] = text
			}
		}
		return texts
	}
}

// checkTextsFit counts each of the sorted keys with its longest translation, as a player's locale may fall back on others.
func (g *Game) checkTextsFit(keys []string) {
	type text struct {
		bytes  int
		author *pack.Mod
	}
	longest := make([]text, len(keys))
	g.Assets.Languages.Each(func(key, message string, author *pack.Mod) {
		if i, sent := slices.BinarySearch(keys, key); sent {
			entry, _ := json.Marshal([...]string{key, message}) // strings always marshal
			if was := longest[i]; len(entry) > was.bytes || len(entry) == was.bytes && author.ID < was.author.ID {
				longest[i] = text{len(entry), author}
			}
		}
	})
	total, byMod := 0, map[*pack.Mod]int{}
	for _, t := range longest {
		total, byMod[t.author] = total+t.bytes, byMod[t.author]+t.bytes
	}
	if total > wire.MaxServerPayload {
		worst := slices.MaxFunc(g.Mods, func(a, b *pack.Mod) int { return cmp.Compare(byMod[a], byMod[b]) })
		g.problems.Errorf(problem.Place{File: worst.Path("Server/Languages")},
			"the texts for clients take %d bytes, of which %s has %d, and the limit is %d; shorten them, or move some out of client.lang",
			total, worst.ID, byMod[worst], wire.MaxServerPayload)
	}
}
