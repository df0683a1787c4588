//go:build linux

package x11

import "encoding/binary"

// reader walks through binary data. Past the end it yields zeros and sets
// truncated, so that a parser checks once.
type reader struct {
	rest      []byte
	truncated bool
}

func (r *reader) take(size int) []byte {
	if size > len(r.rest) {
		r.rest, r.truncated = nil, true
		return make([]byte, size)
	}
	taken := r.rest[:size]
	r.rest = r.rest[size:]
	return taken
}

func (r *reader) uint16() uint16 { return binary.LittleEndian.Uint16(r.take(2)) }
func (r *reader) uint32() uint32 { return binary.LittleEndian.Uint32(r.take(4)) }
