package gate_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"go.uber.org/goleak"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type server struct {
	*host.Host
	t   *testing.T
	url string
}

func serve(t *testing.T, network string, options host.Options) *server {
	t.Parallel()
	dir := t.TempDir()
	testkit.Write(t, filepath.Join(dir, "modhost.json"), `{"ViewRadius": 1, "Network": {`+network+`}}`)
	options.Logger = slog.New(slog.DiscardHandler)
	h, err := host.Open(dir, options)
	testkit.Must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	var running sync.WaitGroup
	running.Go(func() { h.Run(t.Context()) })
	running.Go(func() {
		if err := h.Serve(t.Context(), listener); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(func() {
		running.Wait()
		h.Close()
	})
	return &server{h, t, "ws://" + listener.Addr().String()}
}

func (s *server) join(options client.Options) *client.Client {
	s.t.Helper()
	c, err := client.Dial(s.t.Context(), s.url, options)
	testkit.Must(s.t, err)
	s.t.Cleanup(c.Close)
	return c
}

// raw opens a socket, and sends these frames.
func (s *server) raw(frames ...string) *websocket.Conn {
	s.t.Helper()
	socket, _, err := websocket.Dial(s.t.Context(), s.url, &websocket.DialOptions{Subprotocols: []string{wire.Protocol}})
	testkit.Must(s.t, err)
	s.t.Cleanup(func() { socket.CloseNow() })
	socket.SetReadLimit(-1)
	for _, frame := range frames {
		if socket.Write(s.t.Context(), websocket.MessageBinary, []byte(frame)) != nil {
			break // the server has had enough
		}
	}
	return socket
}

func hello(name string) string {
	return fmt.Sprintf("\x00\x00{\"Name\": %q, \"Secret\": \"the secret of player %[1]s\"}", name)
}

// ending reads to the end, and returns the server's last words or else the socket's.
func (s *server) ending(socket *websocket.Conn) string {
	for {
		_, frame, err := socket.Read(s.t.Context())
		if err != nil {
			return err.Error()
		} else if wire.ID(frame[0]) == wire.IDGoodbye {
			return string(frame[wire.HeaderSize:])
		}
	}
}

// until keeps a client reading until it sees so many entities.
func (s *server) until(c *client.Client, entities int) {
	s.t.Helper()
	for range 1800 {
		if len(c.Entities()) == entities {
			return
		}
		testkit.Must(s.t, c.Next(s.t.Context()))
	}
	s.t.Fatalf("the client sees %d entities, and never %d", len(c.Entities()), entities)
}

func wantIn(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("want %q in: %v", want, got)
	}
}

func TestOnlyTheSecretClaimsAPlayer(t *testing.T) {
	s, secret := serve(t, "", host.Options{}), client.NewSecret()
	first := s.join(client.Options{Name: "Ann", Secret: secret, Compression: []wire.Codec{wire.Deflate}})
	bob := s.join(client.Options{Name: "Bob", Compression: []wire.Codec{}})
	s.until(bob, 2)
	first.Close()
	s.until(bob, 1)
	_, err := client.Dial(t.Context(), s.url, client.Options{Name: "ann"})
	wantIn(t, err, "belongs to another player")
	_, err = client.Dial(t.Context(), s.url, client.Options{Name: "Cy", Secret: "1234"})
	wantIn(t, err, "at least 16 characters")
	if again := s.join(client.Options{Name: "Ann", Secret: secret}); again.Welcome.Player != first.Welcome.Player || again.Welcome.Player == bob.Welcome.Player {
		t.Errorf("Ann was %v and is %v, and Bob is %v", first.Welcome, again.Welcome, bob.Welcome)
	}
	if first.Bytes > bob.Bytes/2 {
		t.Errorf("joining took %d bytes with compression, and %d without", first.Bytes, bob.Bytes)
	}
}

func TestAnEmbedderCanAuthenticate(t *testing.T) {
	s := serve(t, "", host.Options{Authenticate: func(_ context.Context, r *http.Request, c host.Credentials) (host.Identity, error) {
		if r.Header.Get("Authorization") != "Bearer good" {
			return host.Identity{}, errors.New("sign in first")
		}
		return host.Identity{ID: "account 7", Name: "Seven", Locale: c.Locale}, nil
	}})
	_, err := client.Dial(t.Context(), s.url, client.Options{Name: "Ann"})
	wantIn(t, err, "the server said: sign in first")
	wantIn(t, s.join(client.Options{Name: "Ann", Header: http.Header{"Authorization": {"Bearer good"}}}).Welcome.Name, "Seven")
}

func TestOtherSitesAndNamesAreRefused(t *testing.T) {
	s := serve(t, `"Hosts": ["*.game.test"], "Origins": ["friend.test"]`, host.Options{})
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{"", "", 101}, {"localhost:1", "http://localhost:1", 101}, {"[::1]:1", "", 101}, {"Play.Game.Test:1", "", 101}, {"", "https://friend.test", 101},
		{"", "https://stranger.test", 403}, {"", "null", 403}, {"localhost:1", "http://localhost:2", 403},
		{"stranger.test", "http://stranger.test", 421}, {"game.test.stranger.test", "", 421},
	} {
		options := &websocket.DialOptions{Host: c.host, HTTPHeader: http.Header{}}
		if c.origin != "" {
			options.HTTPHeader.Set("Origin", c.origin)
		}
		socket, response, err := websocket.Dial(t.Context(), s.url, options)
		if err == nil {
			socket.CloseNow()
		}
		if response == nil || response.StatusCode != c.want {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestClientsCanUseTLS(t *testing.T) {
	secure := httptest.NewTLSServer(serve(t, "", host.Options{}).Handler())
	defer secure.Close()
	c, err := client.Dial(t.Context(), strings.Replace(secure.URL, "https", "wss", 1), client.Options{Name: "Ann", HTTPClient: secure.Client()})
	testkit.Must(t, err)
	defer c.Close()
	wantIn(t, c.Self().Has("Account"), "true")
}

func TestBadClientsAreDroppedAndOthersPlayOn(t *testing.T) {
	s := serve(t, "", host.Options{})
	ann := s.join(client.Options{Name: "Ann"})
	// The schemas' version is 0, which the server never had, so these are dropped unread but counted.
	flood := append([]string{hello("Flood")}, strings.Split(strings.Repeat("\x03\x00\x03|", 5000), "|")...)
	for want, frames := range map[string][]string{
		"expected an uncompressed Hello":   {"GET / HTTP/1.1"},
		"must be a JSON object":            {"\x00\x00["},
		"your Name must":                   {hello("")},
		"expected an uncompressed Message": {hello("Twice"), hello("Twice")},
		"it ends too soon":                 {hello("Short"), "\x03\x00"},
		"MessageTooBig":                    {hello("Large"), strings.Repeat("x", wire.MaxClientPayload+10)},
		"more than 120 messages a second":  flood,
	} {
		socket := s.raw(frames...)
		wantIn(t, s.ending(socket), want)
		socket.CloseNow()
		testkit.Must(t, ann.Next(t.Context()))
	}
	s.join(client.Options{Name: "Bob"})
	for began := ann.Tick; ann.Tick < began+10; {
		testkit.Must(t, ann.Next(t.Context()))
	}
	s.until(ann, 2)
}

func TestSilentClientsAreDropped(t *testing.T) {
	s := serve(t, `"TimeoutSeconds": 1`, host.Options{})
	mute, err := net.Dial("tcp", strings.TrimPrefix(s.url, "ws://"))
	testkit.Must(t, err)
	defer mute.Close()
	shy := s.raw()
	s.raw(hello("Deaf")) // which never reads, and so answers no ping
	for !s.isOnline("Deaf") {
		s.Step()
	}
	ann := s.join(client.Options{Name: "Ann"})
	s.until(ann, 1)
	wantIn(t, s.isOnline("Deaf"), "false")
	wantIn(t, s.ending(shy), "failed to get reader")
	if answer, err := io.ReadAll(mute); err != nil || len(answer) > 0 {
		t.Errorf("a connection that sent nothing got %q, %v", answer, err)
	}
}

func (s *server) isOnline(name string) (online bool) {
	s.Between(func() {
		p, _ := s.FindPlayer(name)
		online = p.Entity != 0
	})
	return online
}

func TestConnectionsAreBounded(t *testing.T) {
	s := serve(t, `"Players": 1, "PerAddress": 2`, host.Options{})
	// The handler is told where each connection is from, as all of them are really on loopback.
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.RemoteAddr = r.Header.Get("From")
		s.Handler().ServeHTTP(w, r)
	}))
	defer front.Close()
	statusFrom := func(address string) int {
		socket, response, err := websocket.Dial(t.Context(), front.URL, &websocket.DialOptions{Subprotocols: []string{wire.Protocol}, HTTPHeader: http.Header{"From": {address}}})
		if err == nil {
			t.Cleanup(func() { socket.CloseNow() })
		}
		return response.StatusCode
	}
	wantIn(t, []int{statusFrom("[2001:db8::1]:1"), statusFrom("[2001:db8::2]:1"), statusFrom("[2001:db8::3]:1"), statusFrom("192.0.2.1:1")}, "[101 101 429 101]")
	open := 3
	for ; open < 1000 && statusFrom("127.0.0.1:1") == http.StatusSwitchingProtocols; open++ {
	}
	wantIn(t, open, "257")
}

func TestClientsAreToldWhenTheServerStops(t *testing.T) {
	s := serve(t, "", host.Options{})
	ann := s.join(client.Options{Name: "Ann"})
	s.raw(hello("Deaf"))
	s.raw()
	var closing sync.WaitGroup
	closing.Go(s.Close)
	var err error
	for err == nil {
		err = ann.Next(t.Context())
	}
	wantIn(t, err, "the server is stopping")
	closing.Wait()
}
