package main

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modhost/modhost/internal/inspector"
	"github.com/modhost/modhost/internal/transfer"
)

// hostNote lets ctl find a host that the same user runs on this machine. It is kept in a file that only they can read.
type hostNote struct {
	URL, Secret string
	// Worlds holds the secret of each named world.
	Worlds map[string]string `json:",omitempty"`
	// Certificate is the one that the host serves, which need not name the address in URL.
	Certificate []byte `json:",omitempty"`
}

func notesFolder() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w; set one for both the host and ctl", err)
	}
	return filepath.Join(cache, "modhost", "hosts"), nil
}

func (n hostNote) address() string {
	at, err := url.Parse(n.URL)
	if err != nil {
		return ""
	}
	return at.Host
}

// leave writes the note, and returns its file.
func (n hostNote) leave() (string, error) {
	folder, err := notesFolder()
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return "", err
	}
	// A new file is private, whatever an old one of the same name was.
	draft, err := os.CreateTemp(folder, "draft")
	if err != nil {
		return "", err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(json.NewEncoder(draft).Encode(n), draft.Close()); err != nil {
		return "", err
	}
	file := filepath.Join(folder, url.QueryEscape(n.address())+".json")
	return file, os.Rename(draft.Name(), file)
}

func (n hostNote) client() inspector.Client {
	client := inspector.Client{URL: n.URL, Secret: n.Secret}
	if n.Certificate == nil {
		return client
	}
	client.HTTP = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{
		InsecureSkipVerify: true, // in favour of a stricter check
		VerifyConnection: func(state tls.ConnectionState) error {
			if !slices.Equal(state.PeerCertificates[0].Raw, n.Certificate) {
				return errors.New("the certificate is not the one that the host started with")
			}
			return nil
		},
	}}}
	return client
}

// findHost takes a link, the address or port of a host on this machine, or "" for the only one. A world of "" is its first.
func findHost(at, world string) (inspector.Client, error) {
	if page, secret, isLink := strings.Cut(at, "#"); isLink {
		return inspector.Client{URL: strings.TrimSuffix(page, "/") + "/", Secret: secret}, nil
	}
	notes, err := runningHosts(at)
	if having := slices.DeleteFunc(slices.Clone(notes), func(n hostNote) bool { return n.Worlds[world] == "" }); len(having) > 0 {
		notes = having
	}
	switch {
	case err != nil:
		return inspector.Client{}, err
	case len(notes) == 1 && world != "":
		n := notes[0]
		if n.Secret = n.Worlds[world]; n.Secret == "" {
			return inspector.Client{}, wrongCallf("--world: the host at %s has no world %q", n.address(), world)
		}
		n.URL = strings.TrimSuffix(n.URL, inspector.Path) + path.Join(transfer.Path(world), inspector.Path) + "/"
		return n.client(), nil
	case len(notes) == 1:
		return notes[0].client(), nil
	case len(notes) == 0:
		return inspector.Client{}, fmt.Errorf("you have no host running %s; for another user's or another machine's, give its link with --at or MODHOST_AT", place(at))
	}
	var addresses []string
	for _, n := range notes {
		addresses = append(addresses, n.address())
	}
	return inspector.Client{}, wrongCallf("you have several hosts running; choose one with --at: %s", strings.Join(addresses, ", "))
}

func place(at string) string {
	if at == "" {
		return "on this machine"
	}
	return "at " + at
}

func runningHosts(at string) (notes []hostNote, err error) {
	folder, err := notesFolder()
	if err != nil {
		return nil, fmt.Errorf("%w, or give the host's link with --at or MODHOST_AT", err)
	}
	entries, _ := os.ReadDir(folder) // there is none until a host has run
	for _, entry := range entries {
		var n hostNote
		if text, err := os.ReadFile(filepath.Join(folder, entry.Name())); err != nil || json.Unmarshal(text, &n) != nil {
			continue
		}
		if at != "" && at != n.address() && !strings.HasSuffix(n.address(), ":"+strings.TrimPrefix(at, "localhost:")) {
			continue
		}
		// A host that was killed has left its note behind.
		if conn, err := net.DialTimeout("tcp", n.address(), time.Second); err == nil {
			conn.Close()
			notes = append(notes, n)
		}
	}
	return notes, nil
}

// announce tells the user, and ctl, how to reach the inspector.
func (d *door) announce(c *console, secret string) {
	note := hostNote{URL: d.url("http") + inspector.Path, Secret: secret, Worlds: d.worldSecrets, Certificate: d.certificate}
	var err error
	if d.noteFile, err = note.leave(); err != nil {
		c.log.Warn("`modhost ctl` will not find this host, as its secret cannot be stored", "error", err.Error())
	}
	if d.showSecret {
		fmt.Fprintf(c.out, "    Inspect at %s\n\n", note.client().Link())
	} else if err == nil {
		fmt.Fprint(c.out, "    Inspect at the link that `modhost ctl link` prints, whose secret is kept out of this log\n\n")
	}
}

// shut takes the note away, and closes the listener.
func (d *door) shut() {
	if d.noteFile != "" {
		os.Remove(d.noteFile)
	}
	d.Close()
}
