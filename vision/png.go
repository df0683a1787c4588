package vision

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
)

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	zlibHeader   = "\x78\x01"
	lastBlock    = "\x03\x00" // an empty deflate block that ends the stream
	filterUp     = 2          // a row is stored as its difference from the row above
	deflateLevel = 1
)

// deflaters keeps *flate.Writer values, whose tables are costly to allocate.
var deflaters sync.Pool

// strip is a run of deflated rows. Strips can be joined end to end.
type strip struct {
	deflated bytes.Buffer
	sum      checksum
	err      error
}

// EncodePNG writes m as an 8-bit RGB PNG, deflating a strip on each core.
func EncodePNG(w io.Writer, m *Image) error {
	if m.Rect.Empty() {
		return errors.New("cannot encode an image with no pixels; choose a region that lies on the screen")
	}
	height := m.Rect.Dy()
	strips := make([]strip, stripCount(area(m.Rect)))
	inParallel(len(strips), func(i int) {
		strips[i].err = strips[i].deflate(m, height*i/len(strips), height*(i+1)/len(strips))
	})

	stream, sum := []byte(zlibHeader), checksumOf(nil)
	for i := range strips {
		if strips[i].err != nil {
			return strips[i].err
		}
		stream = append(stream, strips[i].deflated.Bytes()...)
		sum = sum.then(strips[i].sum)
	}
	stream = binary.BigEndian.AppendUint32(append(stream, lastBlock...), uint32(sum.high<<16|sum.low))

	header := binary.BigEndian.AppendUint32(nil, uint32(m.Rect.Dx()))
	header = binary.BigEndian.AppendUint32(header, uint32(height))
	header = append(header, 8, 2, 0, 0, 0) // 8 bits, RGB, not interlaced
	file := appendChunk([]byte(pngSignature), "IHDR", header)
	file = appendChunk(file, "IDAT", stream)
	_, err := w.Write(appendChunk(file, "IEND", nil))
	return err
}

func (s *strip) deflate(m *Image, top, bottom int) error {
	deflater, ok := deflaters.Get().(*flate.Writer)
	if !ok {
		var err error
		if deflater, err = flate.NewWriter(nil, deflateLevel); err != nil {
			return err
		}
	}
	defer deflaters.Put(deflater)
	deflater.Reset(&s.deflated)

	length := 1 + 3*m.Rect.Dx()
	changed, unchanged := make([]byte, length+filterSlack), make([]byte, length)
	changed[0], unchanged[0] = filterUp, filterUp
	unchangedSum := checksumOf(unchanged)
	above := make([]byte, pixelBytes*m.Rect.Dx())
	if top > 0 {
		above = m.row(top - 1)
	}
	s.sum = checksumOf(nil)
	for y := top; y < bottom; y++ {
		line, sum := unchanged, unchangedSum
		if !bytes.Equal(m.row(y), above) {
			subtractRows(changed[1:], m.row(y), above)
			line, sum = changed[:length], checksumOf(changed[:length])
		}
		if _, err := deflater.Write(line); err != nil {
			return err
		}
		s.sum, above = s.sum.then(sum), m.row(y)
	}
	return deflater.Flush()
}

// filterSlack is how far subtractRows may write past the last pixel.
const filterSlack = 2

// subtractRows writes row minus above as R, G, B bytes.
func subtractRows(out, row, above []byte) {
	const signs = 0x80808080_80808080
	for len(row) >= 8 && len(above) >= 8 && len(out) >= 8 {
		a, b := binary.BigEndian.Uint64(row), binary.BigEndian.Uint64(above)
		// Subtracts eight bytes at once, with no borrowing between them.
		d := ((a | signs) - (b &^ signs)) ^ ((a ^ ^b) & signs)
		binary.LittleEndian.PutUint64(out, d>>40|d&0xffffff00<<16)
		out, row, above = out[6:], row[8:], above[8:]
	}
	if len(row) > 0 {
		out[0], out[1], out[2] = row[2]-above[2], row[1]-above[1], row[0]-above[0]
	}
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}

// checksum is an Adler-32 sum in a form that can be joined to the next one.
type checksum struct{ low, high, length uint64 }

func checksumOf(data []byte) checksum {
	sum := uint64(adler32.Checksum(data))
	return checksum{low: sum & 0xffff, high: sum >> 16, length: uint64(len(data))}
}

// then returns the sum of c's bytes followed by next's.
func (c checksum) then(next checksum) checksum {
	const modulus = 65521
	carried := c.low + modulus - 1
	return checksum{
		low:    (carried + next.low) % modulus,
		high:   (c.high + next.high + carried*next.length) % modulus,
		length: c.length + next.length,
	}
}
