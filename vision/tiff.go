//go:build !native

package vision

import "encoding/binary"

// multiPageTIFF packs grey images, uncompressed, in the one format from which
// Tesseract reads many images without touching the disk.
func multiPageTIFF(pages []plane) []byte {
	const (
		width, height, bitsPerSample, compression, photometric = 256, 257, 258, 259, 262
		stripOffset, rowsPerStrip, stripBytes                  = 273, 278, 279
		longType                                               = 4
	)
	order := binary.LittleEndian
	file := []byte("II*\x00")
	for _, page := range pages {
		// Each page is a link to its directory, its pixels, and that directory.
		start, padding := len(file)+4, len(page.pix)%2
		file = order.AppendUint32(file, uint32(start+len(page.pix)+padding))
		file = append(append(file, page.pix...), make([]byte, padding)...)
		fields := [][2]int{
			{width, page.w}, {height, page.h}, {bitsPerSample, 8}, {compression, 1}, {photometric, 1},
			{stripOffset, start}, {rowsPerStrip, page.h}, {stripBytes, len(page.pix)},
		}
		file = order.AppendUint16(file, uint16(len(fields)))
		for _, field := range fields {
			file = order.AppendUint16(order.AppendUint16(file, uint16(field[0])), longType)
			file = order.AppendUint32(order.AppendUint32(file, 1), uint32(field[1]))
		}
	}
	return order.AppendUint32(file, 0)
}
