package players

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"regexp"

	"golang.org/x/text/secure/precis"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/schema"
)

// Limits on what identifies a player, in bytes.
const (
	maxName     = 32
	maxID       = 256
	leastSecret = 16
)

// Identity is who a player is.
type Identity struct {
	// ID never changes, and is shown to no other player.
	ID string
	// Name is unique in a world, whatever its letter case. It may change from one visit to the next.
	Name string
	// Locale is a language such as "en-US", which is the default.
	Locale string
	// Address is the IP address that they come from, for bans. It defaults to that of their connection.
	Address string `json:",omitempty"`
}

// PlayerID is what mods know the player by.
func (i Identity) PlayerID() abi.PlayerID { return abi.PlayerID(schema.AssetOf(i.ID)) }

func (i Identity) account() abi.Account {
	return abi.Account{Player: i.PlayerID(), Name: schema.TextOf[[32]byte](i.Name), Locale: schema.TextOf[[16]byte](i.Locale)}
}

// IDOfSecret returns the id of whoever knows a secret. The server keeps only that, from which the secret cannot be found.
func IDOfSecret(secret string) (string, error) {
	if len(secret) < leastSecret {
		return "", fmt.Errorf("your Secret must have at least %d characters; make it at random, and keep it", leastSecret)
	}
	digest := sha256.Sum256([]byte("modhost player\x00" + secret))
	return "secret:" + hex.EncodeToString(digest[:20]), nil
}

var localeForm = regexp.MustCompile(`^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})?`)

// Clean returns the identity with its name and locale in their usual forms, or an error for the player.
func (i Identity) Clean() (Identity, error) {
	if i.ID == "" || len(i.ID) > maxID {
		return i, fmt.Errorf("a player's ID must have 1 to %d bytes", maxID)
	}
	name, err := precis.Nickname.String(i.Name)
	if err != nil || len(name) > maxName || nameKey(name) == "" {
		return i, errors.New("your Name must have 1 to 32 bytes of UTF-8, all of it visible characters or spaces")
	}
	if i.Name, i.Locale = name, localeForm.FindString(i.Locale); i.Locale == "" {
		i.Locale = "en-US"
	}
	i.Address = Network(i.Address)
	return i, nil
}

// Network returns what one customer has of an IP address, which may have a port: all of it, or with IPv6 the first
// 64 bits. It returns "" for anything else, and for loopback, as a proxy's clients all come from there.
func Network(address string) string {
	if host, _, err := net.SplitHostPort(address); err == nil {
		address = host
	}
	ip, err := netip.ParseAddr(address)
	if ip = ip.Unmap().WithZone(""); err != nil || ip.IsLoopback() {
		return ""
	}
	return netip.PrefixFrom(ip, min(ip.BitLen(), 64)).Masked().Addr().String()
}

// nameKey is the same for names that differ only in case, width or spacing.
func nameKey(name string) string {
	key, _ := precis.Nickname.CompareKey(name) // a name that has none belongs to nobody
	return key
}
