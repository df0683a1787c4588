package main

import "testing"

func TestEveryPrimitiveHasACase(t *testing.T) {
	if _, err := loadCases(); err != nil {
		t.Fatal(err)
	}
}
