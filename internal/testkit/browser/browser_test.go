package browser_test

import (
	"strings"
	"testing"
	"time"

	"github.com/modhost/modhost/internal/testkit/browser"
)

// Other tests rely on the console's errors being noticed.
func TestAPageReportsWhatItThrows(t *testing.T) {
	page := browser.Start(t).Open(t, `data:text/html,<body onkeydown="document.body.append(event.code); missing()">`, browser.Phone)
	page.Hold("KeyW")()
	page.WaitText("body", "KeyW")
	for range 1000 {
		if strings.Contains(strings.Join(page.TakeErrors(), "\n"), "missing is not defined") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Error("the exception was not noticed")
}
