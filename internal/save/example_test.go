package save_test

import (
	"fmt"
	"log"
	"os"

	"github.com/modhost/modhost/internal/save"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	store, err := save.Open(dir)
	if err != nil {
		log.Fatal(err)
	}
	defer store.Close()
	err = store.Commit([]save.Write{{Part: "weather", Values: func(w save.Writer) error { return save.PutJSON(w, "today", "rain") }}})
	if err != nil {
		log.Fatal(err)
	}

	var today string
	found, err := save.GetJSON(store.Reader("weather"), "today", &today)
	fmt.Println(today, found, err)
	// Output: rain true <nil>
}
