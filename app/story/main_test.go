// Package story tests the whole app from outside, as its owner and its agents use it.
package story

import (
	"testing"

	"runboard/app/apptest"
)

func TestMain(m *testing.M) { apptest.Main(m) }
