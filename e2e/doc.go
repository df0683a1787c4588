// Package e2e tests the built binaries as users run them: on a real X server,
// against real applications, judging by what those received.
package e2e
