// A guest that uses much of Go's runtime. The argument of run picks what it does.
package main

import (
	"fmt"
	"math/rand"
	"os"
	"runtime"
	"slices"
	"strconv"
	"time"
)

func main() {}

//go:wasmexport run
func run(task uint32) uint32 {
	switch task {
	case 0:
		return compute()
	case 1:
		return churn()
	case 2:
		_, err := os.ReadFile("notes.txt")
		fmt.Println(time.Now().UTC().Year(), len(os.Environ()), err != nil)
		return rand.Uint32()
	case 3:
		explode(nil)
	case 4:
		time.Sleep(time.Second)
	case 5:
		os.Exit(3)
	case 6:
		for {
			kept = append(kept, make([]byte, 1<<20))
		}
	case 7:
		spin()
	case 8:
		move(positions[:], velocities[:], 0.5)
	case 9:
		return fibonacci(20)
	}
	return 0
}

// compute mixes maps, sorting, floats, goroutines and recovery into one number.
func compute() (sum uint32) {
	random := rand.New(rand.NewSource(1))
	counts := map[string]int{}
	for range 2000 {
		counts[strconv.FormatFloat(random.NormFloat64(), 'f', 1, 64)]++
	}
	lines := make(chan string)
	go func() {
		defer close(lines)
		defer func() { lines <- fmt.Sprint(recover()) }()
		for key, n := range counts {
			lines <- fmt.Sprintf("%s=%d", key, n)
		}
		explode(nil)
	}()
	var all []string
	for line := range lines {
		all = append(all, line)
	}
	slices.Sort(all)
	for _, r := range fmt.Sprint(all) {
		sum = sum*31 + uint32(r)
	}
	return sum + fibonacci(15)
}

var kept [][]byte

// churn makes garbage, and returns how often it has been collected.
func churn() uint32 {
	for i := range 2000 {
		kept = append(kept[:i%50], make([]byte, 4000))
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if stats.NumGC%7 == 0 {
		runtime.GC()
	}
	return stats.NumGC
}

//go:noinline
func explode(items []int) int { return items[3] }

//go:noinline
func spin() {
	for { //nolint:staticcheck // the sandbox must stop it
	}
}

func fibonacci(n uint32) uint32 {
	if n < 2 {
		return n
	}
	return fibonacci(n-1) + fibonacci(n-2)
}

type vector struct{ x, y, z float32 }

var positions, velocities [8000]vector

//go:noinline
func move(p, v []vector, dt float32) {
	for i := range p {
		p[i].x += v[i].x * dt
		p[i].y += v[i].y * dt
		p[i].z += v[i].z * dt
	}
}
