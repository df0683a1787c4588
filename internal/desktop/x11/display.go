//go:build linux

package x11

import (
	"fmt"
	"net"
	"strconv"
	"strings"
)

const firstTCPPort = 6000

// display is a parsed DISPLAY: [protocol/][host]:number[.screen].
type display struct {
	// host is empty for a server on a local socket.
	host           string
	number, screen int
}

func parseDisplay(name string) (d display, ok bool) {
	colon := strings.LastIndexByte(name, ':')
	if colon < 0 {
		return d, false
	}
	numberText, screenText, hasScreen := strings.Cut(name[colon+1:], ".")
	if !hasScreen {
		screenText = "0"
	}
	number, numberErr := strconv.ParseUint(numberText, 10, 31)
	screen, screenErr := strconv.ParseUint(screenText, 10, 8)
	protocol, host, hasProtocol := strings.Cut(name[:colon], "/")
	if !hasProtocol {
		host = protocol
	}
	if protocol == "unix" {
		host = ""
	}
	d = display{host: strings.Trim(host, "[]"), number: int(number), screen: int(screen)}
	return d, numberErr == nil && screenErr == nil && !strings.Contains(host, "/")
}

func (d display) dial() (net.Conn, error) {
	dialer := net.Dialer{Timeout: serverPatience}
	if d.host != "" {
		return dialer.Dial("tcp", net.JoinHostPort(d.host, strconv.Itoa(firstTCPPort+d.number)))
	}
	path := fmt.Sprint("/tmp/.X11-unix/X", d.number)
	link, err := dialer.Dial("unix", path)
	if err != nil {
		// A process with a private /tmp can still reach the abstract socket.
		if abstract, abstractErr := dialer.Dial("unix", "@"+path); abstractErr == nil {
			return abstract, nil
		}
	}
	return link, err
}
