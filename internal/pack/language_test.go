package pack_test

import (
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/pack"
)

func TestLanguages(t *testing.T) {
	assets, problems := read(t, files{
		"a/Server/Languages/en-US/server.lang": "\ufeff# comment \\\r\nsum = 1 + 1 = {n} # of {who}\r\n\r\nlong = one \\\r\n   two\\nthree\r\nstray\r\n" +
			"path = C:\\\\\nhello=Hello\nonly=English\ngeneral.damageCauses.Bleed = bleeding\nonly = Twice",
		"a/Server/Languages/en-US/magic/spells.lang": "fire = Fire\nmagic.spells.ice = Ice",
		"a/Server/Languages/pt-BR/server.lang":       "hello = Oi",
		"a/Server/Languages/en-AU/server.lang":       "hello = G'day",
		"b/Server/Languages/en-US/server.lang":       "hello = Hi",
	})
	expect(t, problems.Errors())
	expect(t, problems.Warnings(), `server.lang:6: this line is not "key = value"`, `server.lang:11: duplicate key "only"`)
	for _, c := range [][3]string{
		{"en-US", "server.sum", "1 + 1 = {who} # of Ada"}, {"en-US", "server.long", "one two\nthree"}, {"en-US", "server.path", `C:\`},
		{"en-US", "server.hello", "Hi"}, {"en-GB", "server.hello", "Hi"}, {"en-AU", "server.hello", "G'day"}, {"", "server.hello", "Hi"},
		{"pt_br", "server.hello", "Oi"}, {"pt-PT", "server.hello", "Oi"}, {"pt-BR", "server.only", "Twice"},
		{"en-US", "server.general.damageCauses.bleed", "bleeding"}, {"en-US", "no.Such", "no.Such"},
		{"en-US", "spells.fire", "Fire"}, {"en-US", "magic.spells.fire", "Fire"}, {"en-US", "magic.spells.ice", "Ice"},
	} {
		equal(t, assets.Languages.Translate(c[0], c[1], map[string]string{"n": "{who}", "who": "Ada"}), c[2])
	}
	equal(t, assets.Languages.DeathMessage("fr", "server.general.killedBy", "server.general.damageCauses.rot"), "You were killed by rot.")
}

func TestEveryBuiltInDeathHasAMessage(t *testing.T) {
	assets, _ := read(t, files{"a/x": ""})
	for _, id := range append(assets.Kind(pack.KindCause).IDs(), assets.Kind(pack.KindEffect).IDs()...) {
		if _, ok := assets.Languages.Lookup(pack.DefaultLocale, "server.general.damageCauses."+strings.ToLower(id)); !ok {
			t.Errorf("%s has no message", id)
		}
	}
}
