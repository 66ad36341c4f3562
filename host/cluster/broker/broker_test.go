package broker

import (
	"path/filepath"
	"testing"

	"github.com/modhost/modhost/internal/testkit"
)

func TestTheServerSyncsAndStaysOnLoopbackUnlessItIsGuarded(t *testing.T) {
	config := func(text string) string {
		file := filepath.Join(t.TempDir(), "nats.conf")
		testkit.Write(t, file, text)
		return file
	}
	for _, c := range []struct {
		Options
		host string
	}{
		{Options{}, "127.0.0.1"},
		{Options{Address: ":4333"}, "127.0.0.1"},
		{Options{ConfigFile: config("port: 4333\njetstream { sync_interval: 2m }")}, "127.0.0.1"},
		{Options{Address: "0.0.0.0:4333"}, ""},
		{Options{ConfigFile: config("listen: 0.0.0.0:4333")}, ""},
		{Options{Address: "0.0.0.0:4333", Token: "sesame"}, "0.0.0.0"},
	} {
		c.Dir = "records"
		o, err := c.forServer()
		if (err != nil) != (c.host == "") || err == nil && (o.Host != c.host || !o.SyncAlways) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}
