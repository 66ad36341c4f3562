package game

import (
	"path"
	"strings"
	"time"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
)

// Network is the part of the configuration that is about clients.
type Network struct {
	NetworkLimits
	Hosts   []string `doc:"Names by which clients reach the server, besides localhost and IP addresses, such as play.example.com or *.example.com."`
	Origins []string `doc:"Other sites whose pages may connect, such as example.com."`
}

// NetworkLimits bound the clients.
type NetworkLimits struct {
	Players           int     `doc:"Players who may be online at once."`
	PerAddress        int     `doc:"Connections from one address. Loopback has no limit."`
	BytesPerSecond    int     `doc:"What one client is sent. Past it, far entities and terrain wait."`
	MessagesPerSecond float64 `doc:"What one client may send. Past it, the client is disconnected."`
	EntitiesInView    int     `doc:"Entities that one player sees. In a larger crowd, they see less far."`
	TimeoutSeconds    float64 `doc:"How long a client may take to say hello, or to answer a ping."`
}

var (
	defaultNetwork  = NetworkLimits{Players: 1000, PerAddress: 32, BytesPerSecond: 1 << 20, MessagesPerSecond: 120, EntitiesInView: 4096, TimeoutSeconds: 15}
	networkFloors   = NetworkLimits{BytesPerSecond: 999, EntitiesInView: 1}
	networkCeilings = NetworkLimits{Players: 20_000, PerAddress: 20_000, BytesPerSecond: 8 << 20, MessagesPerSecond: 10_000, EntitiesInView: 65536, TimeoutSeconds: 600}
)

// Timeout is TimeoutSeconds as a duration.
func (n NetworkLimits) Timeout() time.Duration {
	return time.Duration(n.TimeoutSeconds * float64(time.Second))
}

func (n *Network) check(tree *jsonc.Node, problems *problem.List) {
	if !checkBounds("Network", n.NetworkLimits, networkFloors, networkCeilings, tree, problems) {
		n.NetworkLimits = defaultNetwork
	}
	for _, name := range n.Hosts {
		if _, err := path.Match(name, ""); err != nil || strings.ContainsAny(name, ":/") {
			problems.Errorf(tree.Nearest("Network", "Hosts").Place, "%q is no host name; write one such as play.example.com, with no scheme or port", name)
		}
	}
	for _, origin := range n.Origins {
		if _, err := path.Match(origin, ""); err != nil || strings.HasSuffix(origin, "/") {
			problems.Errorf(tree.Nearest("Network", "Origins").Place, "%q is no origin; write one such as example.com or https://example.com:8443", origin)
		}
	}
}
