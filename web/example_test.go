package web_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/modhost/modhost/web"
)

// A server of your own can offer the game's page. The handler of package host already does.
func Example() {
	mux := http.NewServeMux()
	mux.HandleFunc("/", web.Serve)

	page := httptest.NewRecorder()
	mux.ServeHTTP(page, httptest.NewRequestWithContext(context.Background(), http.MethodGet, "/", nil))
	fmt.Println(page.Code, page.Header().Get("Content-Type"))
	// Output: 200 text/html; charset=utf-8
}
