package main

import (
	"runtime"
	"strings"

	"github.com/modhost/modhost/sdk/go/mod"
)

type Page struct {
	Book   string
	Number int32
}

var pages = mod.NewTable[Page, string]("Pages")

func init() {
	mod.Task("write", func(t *mod.Tick) {
		pages.Put(t, Page{"big", 0}, "replaced")
		pages.Put(t, Page{"big", 0}, strings.Repeat("é", 200_000))
		for i := range int32(5000) {
			pages.Put(t, Page{"small", i - 2}, "page")
		}
		big, _ := pages.Get(t, Page{"big", 0})
		rows, found := pages.GetEach(t, []Page{{"small", -2}, {"none", 0}, {"small", 7}})
		for key := range pages.Scan(t).Prefix(Page{Book: "small"}, 1).After(Page{"small", -1}).Rows() {
			pages.Delete(t, key)
		}
		runtime.GC()
		mod.Logf("pages: %d %d %q %v", pages.Len(t), strings.Count(big, "é"), rows, found)
	}, mod.Startup(), pages.Writes())
}
