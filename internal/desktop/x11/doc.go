// Package x11 drives an X server: XTEST for input, MIT-SHM and DAMAGE for the
// screen, EWMH for windows. It remembers nothing about windows or the keyboard
// between calls, so no answer is stale; pipelining makes that cheap.
package x11
