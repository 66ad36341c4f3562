package tests_test

import (
	"encoding/json"
	"log/slog"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/modtest"
	"github.com/modhost/modhost/schema"
)

var code = regexp.MustCompile(`#[0-9a-f]{16}`)

func TestACommandNeedsItsPermissionAlsoAfterARestart(t *testing.T) {
	const config = `"Roles": {"Banker": ["Bank.*"]}, "Restrict": ["bank.pay"]`
	save := filepath.Join(t.TempDir(), "world")
	s := serve(t, mods(), save, config)
	ann, bob := s.join("Ann"), s.join("Bob")
	for _, line := range []string{"/bank mint Ann 5", "/acme:bank:bank mint Ann 5", "/send Bob 1", "/op Ann", "/role grant Ann banker", "/ban Bob", "/kick Bob", "/say hi", "/allow on", "/help ban"} {
		ann.expect(line, "You may not use")
	}
	s.must("role grant ann banker")
	ann.expect("/bank mint Ann 5", "5 new coins go to Ann.")
	bob.expect("/bank mint Bob 5", "You may not use /bank mint.")
	s.Between(func() {
		may := func(id, permission string) bool { return s.HasPermission(host.Identity{ID: id}.PlayerID(), permission) }
		if got := [...]bool{may("Ann", "bank.mint"), may("Ann", "modhost.ban"), may("Bob", "bank.mint")}; got != [...]bool{true, false, false} {
			t.Errorf("an embedder is told %v", got)
		}
	})
	s.stop()

	s = serve(t, mods(), save, config)
	s.join("Bob").expect("/bank mint Bob 5", "You may not use /bank mint.")
	ann = s.join("Ann")
	ann.expect("/pay Bob 5", "You paid Bob 5 coins.")
	ann.expect("/op Ann", "You may not use /op.")
	s.must("role revoke Ann banker")
	ann.expect("/bank mint Ann 5", "You may not use /bank mint.")
}

func TestRolesGoByIDAndNeverByName(t *testing.T) {
	s := serve(t, t.TempDir(), "", "")
	if _, err := s.Command("op Ann"); err == nil {
		t.Error("a name that nobody has was made an operator")
	}
	s.join("Ann")
	anns := code.FindString(s.must("op Ann"))
	s.refuses("ann", "mallory", "", "belongs to another player")
	renamed, err := s.dial("Annie", "Ann", "")
	testkit.Must(t, err)
	renamed.expect("/say hi", "[Server] hi")
	for _, name := range []string{"Ann", anns} {
		mallory, err := s.dial(name, "mallory", "")
		testkit.Must(t, err)
		contains(t, s.must("op "+anns), "Annie")
		mallory.expect("/say hi", "You may not use /say.")
	}
}

func TestNobodyRisesAboveTheirOwnRights(t *testing.T) {
	s := serve(t, t.TempDir(), "", `"Roles": {"mod": ["modhost.role", "modhost.kick", "modhost.ban", "modhost.allow", "a.b"], "helper": ["modhost.kick"], "wide": ["a.*"]}`)
	ann, bob := s.join("Ann"), s.join("Bob")
	s.join("Root")
	s.must("op Root")
	s.must("role grant Ann mod")
	for _, line := range []string{"/op Ann", "/op Bob", "/role grant Ann wide", "/deop Root", "/kick Root", "/ban Root", "/allow remove Root", "/role grant Root helper"} {
		ann.expect(line, "has permissions that you do not.")
	}
	ann.expect("/role grant Bob helpr", "Did you mean helper?")
	ann.expect("/role grant Bob everyone", "There is no role")
	ann.expect("/role grant Bob helper", "now has the role helper")
	bob.expect("/kick Ann", "Ann has permissions that you do not.")
	contains(t, s.must("role list"), "helper [modhost.kick] (1): Bob")
	ann.expect("/kick Bob cool off", "Kicked Bob.")
	bob.dropped("You have been kicked. cool off")
	s.join("Bob")

	// What she has sent after her own ban counts for nothing.
	for _, line := range []string{"/ban Ann", "/unban Ann", "/unban Ann"} {
		_, _ = ann.Send(ann.ctx, "ChatInput", abi.ChatInput{Text: schema.TextOf[[256]byte](line)}) // the connection may have closed
	}
	ann.dropped("You are banned")
	s.refuses("Ann", "Ann", "", "You are banned")
}

func TestABannedPlayerCannotJoinAlsoAfterARestart(t *testing.T) {
	dir, save := t.TempDir(), filepath.Join(t.TempDir(), "world")
	s := serve(t, dir, save, "")
	bob, err := s.dial("Bob", "bob", "[2001:db8::1]:4000")
	testkit.Must(t, err)
	_, err = s.dial("Sister", "sister", "2001:db8::2")
	testkit.Must(t, err)
	s.join("Local")
	contains(t, s.must("ban bob griefing"), "New players from the same address are refused too.")
	contains(t, s.must("ban local"), "No address is banned")
	bob.dropped("You are banned from this server. griefing")
	for range 2 {
		s.refuses("Bob", "bob", "192.0.2.1", "griefing")
		s.refuses("Robert", "bob", "", "griefing")
		s.refuses("Robert", "new secret", "2001:db8::3", "from your address is banned")
		_, err = s.dial("Sister", "sister", "2001:db8::2")
		testkit.Must(t, err)
		s.join("Ann")
		s.stop()
		s = serve(t, dir, save, "")
	}
	contains(t, s.must("bans"), "(2): Bob, Local")
	s.must("unban Bob")
	s.join("bob")
	_, err = s.dial("Robert", "new secret", "2001:db8::3")
	testkit.Must(t, err)
}

func TestTheAllowList(t *testing.T) {
	dir, save := t.TempDir(), filepath.Join(t.TempDir(), "world")
	s := serve(t, dir, save, `"Restrict": ["modhost.chat"]`)
	s.join("Ann").expect("hi", "You may not chat.")
	contains(t, s.must("allow on"), "is on (1): Ann")
	s.stop()
	s = serve(t, dir, save, "")
	bobs := code.FindString(s.refuses("Bob", "Bob", "", "allow list"))
	if _, err := s.Command("allow add Bob"); err == nil {
		t.Error("a name that nobody has was allowed")
	}
	s.must("allow add " + bobs)
	s.refuses("Bob", "mallory", "", "allow list")
	bob := s.join("Bob")
	s.join("Ann")
	s.must("allow remove Bob")
	bob.dropped("allow list")
	s.must("allow off")
	s.join("Bob")
}

// echo repeats each input in another world, by way of JSON.
type echo struct {
	game.Witness
	t    *testing.T
	into *game.Game
}

func (e echo) Stepped() {}

func (e echo) Input(kind string, value any, atStart bool) {
	data, _ := json.Marshal(value)
	e.into.RepeatInput(kind, data, atStart, func(err error) { e.t.Error(err) })
}

func TestRightsAreHashedAndWithTheClockRecorded(t *testing.T) {
	load := func() *game.Game {
		g, err := game.LoadSound(t.TempDir(), game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)})
		testkit.Must(t, err)
		t.Cleanup(g.Close)
		return g
	}
	g, repeated := load(), load()
	g.SetWitness(echo{t: t, into: repeated})
	ann := players.Identity{ID: "ann", Name: "Ann", Address: "192.0.2.1"}
	testkit.Must(t, game.PlayerInput.Apply(g, players.Input{Action: players.Join, Who: ann}))
	g.Step()
	repeated.Step()
	for _, line := range []string{"op Ann", "/allow on", "ban Ann", "unban Ann"} {
		before := g.Hash()
		if strings.HasPrefix(line, "/") {
			typed := abi.ChatInput{Text: schema.TextOf[[256]byte](line)}
			testkit.Must(t, game.PlayerInput.Apply(g, players.Input{Action: players.Message, Player: ann.PlayerID(), Event: "ChatInput", Value: schema.Bytes(&typed)}))
		} else {
			_, err := g.Command(line)
			testkit.Must(t, err)
		}
		if g.Hash() == before || g.Hash() != repeated.Hash() {
			t.Errorf("%s took the hash from %s to %s, and its repetition to %s", line, before, g.Hash(), repeated.Hash())
		}
	}
	before := g.Hash()
	if testkit.Must(t, game.FeedClock.Apply(g, 2e12)); g.Hash() != before || !repeated.Now().Equal(g.Now()) {
		t.Errorf("the clock took the hash from %s to %s, and its repetition says %v", before, g.Hash(), repeated.Now())
	}
	if testkit.Must(t, game.FeedClock.Apply(g, 1e12)); g.Now().UnixMilli() != 2e12 {
		t.Errorf("the clock went back to %v", g.Now())
	}
}

func TestConfiguration(t *testing.T) {
	modtest.Play(t, t.TempDir(), host.Options{ConfigFile: "../testdata/modhost.json"}, 0)
	for chat, want := range map[string]string{
		`"Roles": {"operator": []}`: "always has every permission", `"Roles": {"a b": []}`: "needs a name", `"Roles": {"a": ["x*"]}`: `"x*" is no permission`,
		`"Restrict": [""]`: "is no permission", `"Burst": 0`: "Burst must be above 0",
	} {
		if _, err := modtest.Open(t, t.TempDir(), host.Options{ConfigFile: modtest.Config(t, `"Chat": {`+chat+`}`)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", chat, err, want)
		}
	}
}
