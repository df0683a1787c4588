//go:build linux

package x11

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/jezek/xgb"
)

// The first byte of what the server sends.
const (
	errorPacket  = 0
	replyPacket  = 1
	genericEvent = 35
)

const (
	packetHeaderSize = 32
	// maxPacketWords is beyond any packet that a stream asks for.
	maxPacketWords = 1 << 20
)

// stream is a bare connection to the server, for what xgb cannot read: many
// replies to one request, and events of more than 32 bytes.
type stream struct {
	net.Conn
	input *bufio.Reader
	// firstID is free to name a resource.
	firstID uint32
}

// openStream connects again and sends the requests that ask makes. It returns
// after that many replies, which it drops.
func (c *conn) openStream(replies int, ask func(firstID uint32) []byte) (*stream, error) {
	link, err := c.address.dial()
	if err != nil {
		return nil, err
	}
	s := &stream{Conn: link, input: bufio.NewReader(link)}
	err = cmp.Or(s.SetDeadline(time.Now().Add(serverPatience)), s.greet(c.greeting))
	if err == nil {
		_, err = s.Write(ask(s.firstID))
	}
	for err == nil && replies > 0 {
		var packet []byte
		if packet, err = s.next(); err == nil && packet[0] == replyPacket {
			replies--
		}
	}
	if err = cmp.Or(err, s.SetDeadline(time.Time{})); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

func (s *stream) greet(greeting []byte) error {
	const accepted = 1
	if _, err := s.Write(greeting); err != nil {
		return err
	}
	header, err := s.read(nil, 8)
	if err != nil {
		return err
	}
	body, err := s.read(nil, 4*int(xgb.Get16(header[6:])))
	if err != nil {
		return err
	}
	r := reader{rest: body}
	if header[0] != accepted {
		return fmt.Errorf("the X server refused another connection: %s", r.take(int(header[1])))
	}
	_, s.firstID = r.uint32(), r.uint32()
	return nil
}

// next waits for a reply or an event, of at least packetHeaderSize bytes.
func (s *stream) next() ([]byte, error) {
	packet, err := s.read(nil, packetHeaderSize)
	switch {
	case err != nil:
		return nil, err
	case packet[0] == errorPacket:
		return nil, fmt.Errorf("the X server refused request %d with error %d", packet[10], packet[1])
	case packet[0] != replyPacket && packet[0] != genericEvent:
		return packet, nil
	}
	words := xgb.Get32(packet[4:])
	if words > maxPacketWords {
		return nil, fmt.Errorf("the X server sent a packet of %d words", words)
	}
	return s.read(packet, 4*int(words))
}

// each passes on every packet until the stream ends.
func (s *stream) each(handle func(packet []byte)) {
	for packet, err := s.next(); err == nil; packet, err = s.next() {
		handle(packet)
	}
}

func (s *stream) read(onto []byte, size int) ([]byte, error) {
	data := append(onto, make([]byte, size)...) //nolint:gocritic // the length of onto is still needed
	_, err := io.ReadFull(s.input, data[len(onto):])
	return data, err
}

// encodeRequest encodes a request whose body is whole words.
func encodeRequest(major, minor byte, words ...uint32) []byte {
	request := binary.LittleEndian.AppendUint16([]byte{major, minor}, uint16(1+len(words)))
	for _, word := range words {
		request = binary.LittleEndian.AppendUint32(request, word)
	}
	return request
}
