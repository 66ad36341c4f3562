package scaffold

import "github.com/modhost/modhost"

func init() {
	templates["data"] = template{
		sources: modhost.DataSources, example: "examples/data", name: "data", ids: []string{"Frostbite", "Warmth"},
		ignore: ".DS_Store\nThumbs.db\n",
	}
}
