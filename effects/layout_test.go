package effects

import (
	"testing"
	"unsafe"
)

func TestRecordsKeepToTheirCacheLines(t *testing.T) {
	if unsafe.Sizeof(uintptr(0)) != 8 {
		t.Skip("the layout is for 64-bit processors")
	}
	got := [...]uintptr{unsafe.Sizeof(instance{}), unsafe.Offsetof(entity{}.instances), unsafe.Sizeof(entity{})}
	if got != [...]uintptr{64, 64, 128} {
		t.Errorf("instance, hot part of an entity and entity take %v bytes", got)
	}
}
