package netsync_test

import (
	"path/filepath"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
)

func TestEachClientGetsOnlyItsTextsInItsOwnLanguage(t *testing.T) {
	dir := writeMod(t, network(""))
	for file, text := range map[string]string{
		"en-US/client.lang": "hello = Hello\nbye = Bye", "fr-FR/client.lang": "hello = Bonjour", "en-US/server.lang": "riddle = A shadow",
	} {
		testkit.Write(t, filepath.Join(dir, "m/Server/Languages", file), text)
	}
	s := open(t, dir, nil)
	defer s.Close()
	for locale, hello := range map[string]string{"en-US": "Hello", "fr-FR": "Bonjour", "fr-CA": "Bonjour", "de-DE": "Hello", "": "Hello"} {
		p := &player{Session: s.Connect(host.Identity{ID: "id of " + locale, Name: "ann" + locale, Locale: locale}, s.codec, false)}
		s.players = append(s.players, p)
		s.step(2)
		expect(t, "a greeting in "+locale, p.Text("Client.Hello"), hello)
		expect(t, "a text that only English has", p.Text("client.bye"), "Bye")
		expect(t, "a text of the server's", p.Text("server.riddle"), "server.riddle")
	}
}
