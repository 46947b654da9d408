package confinement

import (
	"net/netip"
	"testing"

	"runboard/backend/api"
	"runboard/backend/internal/netproxy"
)

func TestAGrantForANameNeverCoversAPrivateAddress(t *testing.T) {
	for _, each := range []struct {
		host, private string
		want          api.Need
	}{
		{"shop.example", "", api.Need{Kind: api.NeedHost, Name: "shop.example"}},
		{"shop.example", "10.0.0.5", api.Need{Kind: api.NeedAddress, Name: "shop.example at 10.0.0.5"}},
		{"shop.example", "fd00::1", api.Need{Kind: api.NeedAddress, Name: "shop.example at fd00::1"}},
		{"shop.example", "127.0.0.1", api.Need{Kind: api.NeedAddress, Name: "shop.example at localhost:80"}},
		{"10.0.0.5", "10.0.0.5", api.Need{Kind: api.NeedHost, Name: "10.0.0.5"}},
		{"0.0.0.0", "0.0.0.0", api.Need{Kind: api.NeedPort, Name: "localhost:80"}},
		{"::ffff:127.0.0.1", "::ffff:127.0.0.1", api.Need{Kind: api.NeedPort, Name: "localhost:80"}},
		{"localhost", "::1", api.Need{Kind: api.NeedPort, Name: "localhost:80"}},
		{"localhost", "10.0.0.5", api.Need{Kind: api.NeedAddress, Name: "localhost at 10.0.0.5"}},
	} {
		private, _ := netip.ParseAddr(each.private)
		if got := needOf(netproxy.Request{Host: each.host, Port: 80, Private: private}); got != each.want {
			t.Errorf("%s at %q needs %+v", each.host, each.private, got)
		}
	}
}
