//go:build linux

package x11

import (
	"encoding/binary"
	"image"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// Two taps show all input without taking any. RECORD says which client faked
// it and where the pointer went; XInput 2 says which device a key is on.
// The layouts are in recordproto.h, XI2proto.h and xtestproto.h.
const (
	recordCreateContext = 1
	recordEnableContext = 5
	xiSelectEvents      = 46
	xiQueryVersion      = 47
	xtestFakeInput      = 2
	warpPointer         = 41

	rawKeyPress = 13
	rawMotion   = 17
	// xtestKeyboard is the device that every client's faked keys come from.
	xtestKeyboard = 5
)

// tapRecord records every client's faked input and warps, and every move of the pointer.
func (c *conn) tapRecord() (*stream, error) {
	const allClients = 3
	record, xtest := c.x.Extensions["RECORD"], c.x.Extensions["XTEST"]
	// Each pair is a first and a last: core request, major and minor opcode, device event.
	wanted := reader{rest: []byte{
		0: warpPointer, 1: warpPointer,
		4: xtest, 5: xtest, 6: xtestFakeInput, 8: xtestFakeInput,
		18: xproto.MotionNotify, 19: xproto.MotionNotify, 23: 0,
	}}
	return c.openStream(1, func(context uint32) []byte {
		create := []uint32{context, 0, 1, 1, allClients}
		for len(wanted.rest) > 0 {
			create = append(create, wanted.uint32())
		}
		return slices.Concat(encodeRequest(record, recordCreateContext, create...), encodeRequest(record, recordEnableContext, context))
	})
}

// tapDevices selects raw events, which from version 2.1 no grab withholds.
func (c *conn) tapDevices() (*stream, error) {
	const version, oneMask, oneWordForAllDevices = 2 | 1<<16, 1, 1 << 16
	input := c.x.Extensions["XInputExtension"]
	return c.openStream(2, func(uint32) []byte {
		return slices.Concat(
			encodeRequest(input, xiQueryVersion, version),
			encodeRequest(input, xiSelectEvents, uint32(c.root), oneMask, oneWordForAllDevices, 1<<rawKeyPress|1<<rawMotion),
			encodeRequest(getInputFocus, 0),
		)
	})
}

// rawEvent is what one device did.
type rawEvent struct {
	kind, device uint16
	code         byte
}

// parseRawEvent skips the copy that comes from the master device.
func parseRawEvent(packet []byte) (event rawEvent, ok bool) {
	event = rawEvent{kind: xgb.Get16(packet[8:]), device: xgb.Get16(packet[10:]), code: packet[16]}
	return event, packet[0] == genericEvent && event.device == xgb.Get16(packet[20:])
}

// recorded is a client's request for input, or a move of the pointer.
type recorded struct {
	// client is the base of the asker's resource ids, or 0 for a move that has happened.
	client uint32
	// event is the type asked for, or warpPointer, and code its key.
	event, code byte
	to          image.Point
}

func parseRecorded(packet []byte) (all []recorded) {
	const fromServer, fromClient = 0, 1
	if packet[0] != replyPacket {
		return nil
	}
	var order binary.ByteOrder = binary.LittleEndian
	if swapped := packet[9] != 0; swapped {
		order = binary.BigEndian
	}
	category, client, data := packet[1], xgb.Get32(packet[12:]), packet[packetHeaderSize:]
	for ; category == fromServer && len(data) >= packetHeaderSize; data = data[packetHeaderSize:] {
		all = append(all, recorded{to: image.Pt(int(int16(xgb.Get16(data[20:]))), int(int16(xgb.Get16(data[22:]))))})
	}
	for category == fromClient && len(data) >= 8 {
		request := recorded{client: client, event: data[4], code: data[5]}
		if data[0] == warpPointer {
			request.event = warpPointer
		}
		all = append(all, request)
		size := 4 * int(order.Uint16(data[2:]))
		if size == 0 || size > len(data) {
			break
		}
		data = data[size:]
	}
	return all
}
