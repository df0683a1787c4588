//go:build linux

package x11

import (
	"encoding/binary"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/cuscript/cuscript/internal/desktop"
)

const (
	cookieScheme     = "MIT-MAGIC-COOKIE-1"
	cookieSize       = 16
	maxAuthoritySize = 1 << 20
)

// The kinds of address in an Xauthority file.
const (
	familyIPv4  = 0
	familyIPv6  = 6
	familyLocal = 256
	familyAny   = 65535
)

func authorityPath(env desktop.Env) string {
	if path := env.Get("XAUTHORITY"); path != "" {
		return path
	}
	return filepath.Join("/", env.Get("HOME"), ".Xauthority")
}

// readCookie returns nil if there is none; many servers need none.
func readCookie(path string, server net.Addr, number int) []byte {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := io.ReadAll(io.LimitReader(file, maxAuthoritySize))
	family, address := authorityAddress(server)
	return findCookie(entries, family, address, strconv.Itoa(number))
}

func authorityAddress(server net.Addr) (family uint16, address string) {
	if tcp, ok := server.(*net.TCPAddr); ok && !tcp.IP.IsLoopback() {
		if ip := tcp.IP.To4(); ip != nil {
			return familyIPv4, string(ip)
		}
		return familyIPv6, string(tcp.IP)
	}
	hostname, _ := os.Hostname()
	return familyLocal, hostname
}

// findCookie searches an Xauthority file. Each entry is a family and four
// counted strings: address, display number, scheme and secret.
func findCookie(entries []byte, family uint16, address, number string) []byte {
	r := reader{rest: entries}
	short := func() uint16 { return binary.BigEndian.Uint16(r.take(2)) }
	field := func() string { return string(r.take(int(short()))) }
	for {
		entryFamily, entryAddress, entryNumber, scheme, secret := short(), field(), field(), field(), field()
		if r.truncated {
			return nil
		}
		sameHost := entryFamily == familyAny || entryFamily == family && entryAddress == address
		sameDisplay := entryNumber == "" || entryNumber == number
		if sameHost && sameDisplay && scheme == cookieScheme && len(secret) == cookieSize {
			return []byte(secret)
		}
	}
}

// greeting is the first message of a connection: little-endian, version 11.0.
func greeting(cookie []byte) []byte {
	message := []byte{'l', 0, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0}
	if cookie == nil {
		return message
	}
	message[6], message[8] = byte(len(cookieScheme)), cookieSize
	message = append(message, cookieScheme+"\x00\x00"...)
	return append(message, cookie...)
}
