// Package textfile reads the files that people write: recipes, policies and data.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns the text of the file at path, which may hold up to limitMB.
func Read(path string, limitMB int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := ReadAll(file, limitMB)
	if err != nil {
		return "", err
	}
	return Decode(path, data)
}

// ReadAll returns a file's bytes, unless there are more than limitMB of them.
func ReadAll(file *os.File, limitMB int) ([]byte, error) {
	limit := int64(limitMB) << 20
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d MB; split it", file.Name(), limitMB)
	}
	return data, err
}

// Decode turns UTF-8, or UTF-16 with a byte order mark, into text.
func Decode(name string, data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	number := 0
	for line := range bytes.Lines(data) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return "", fmt.Errorf("%s:%d: this is not UTF-8 text; save the file as UTF-8", name, number)
		}
	}
	return string(data), nil
}
