package gate

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
)

// CheckHost refuses requests for a name that the server was not told is its own. Otherwise
// any site could point a name of its own at a player's or operator's machine, and count as its origin.
func (g *Gate) CheckHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !g.rules.Load().answersTo(r.Host) && !strings.EqualFold((&url.URL{Host: r.Host}).Hostname(), cmp.Or(g.OwnName, "localhost")) {
			http.Error(w, "this server does not answer to that name; its operator can add it to Network.Hosts in modhost.json", http.StatusMisdirectedRequest)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (r *Rules) answersTo(host string) bool {
	name := strings.ToLower(strings.TrimSuffix((&url.URL{Host: host}).Hostname(), "."))
	if _, err := netip.ParseAddr(name); err == nil || name == "localhost" {
		return true
	}
	return slices.ContainsFunc(r.Hosts, func(pattern string) bool {
		matches, _ := path.Match(strings.ToLower(pattern), name) // patterns are checked when they are read
		return matches
	})
}
