//go:build linux

package x11

import (
	"bufio"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const (
	socketBufferSize = 32 << 10
	// getInputFocus is the request that xgb and conn.sync use for a round trip.
	getInputFocus = 43
)

// serverPatience is how long the server may keep silent before it counts as lost.
const serverPatience = 5 * time.Second

// socket is the net.Conn under xgb. It adds what xgb lacks: our own
// credentials, one system call for many requests, time limits, and passing
// file descriptors.
type socket struct {
	net.Conn
	input *bufio.Reader
	// failure is the first error, after which the socket is closed.
	failure atomic.Pointer[error]

	mu sync.Mutex
	// greeting replaces xgb's, which it makes from this process's environment.
	greeting []byte
	output   []byte
}

func newSocket(link net.Conn, greeting []byte) *socket {
	return &socket{Conn: link, input: bufio.NewReaderSize(link, socketBufferSize), greeting: greeting}
}

func (s *socket) Read(data []byte) (int, error) {
	n, err := s.input.Read(data)
	if err != nil {
		s.fail(err)
	} else if s.input.Buffered() == 0 {
		_ = s.SetReadDeadline(time.Time{})
	}
	return n, err
}

// Write queues one request, unless xgb is about to wait for its answer.
func (s *socket) Write(request []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	size, awaited := len(request), request[0] == getInputFocus
	if s.greeting != nil {
		request, s.greeting, awaited = s.greeting, nil, true
	}
	s.output = append(s.output, request...)
	if awaited {
		_ = s.SetReadDeadline(time.Now().Add(serverPatience))
	}
	if awaited || len(s.output) >= socketBufferSize {
		s.send(nil)
	}
	return size, nil
}

// flush sends the queued requests. A failure shows when a reply is awaited.
func (s *socket) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.send(nil)
}

// flushWithFile is flush for a local socket, with a file for the last request.
func (s *socket) flushWithFile(file *os.File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.send(unix.UnixRights(int(file.Fd())))
}

func (s *socket) isLocal() bool {
	_, local := s.Conn.(*net.UnixConn)
	return local
}

func (s *socket) send(rights []byte) {
	if len(s.output) == 0 {
		return
	}
	sent, err := 0, s.SetWriteDeadline(time.Now().Add(serverPatience))
	if local, ok := s.Conn.(*net.UnixConn); ok && err == nil && rights != nil {
		sent, _, err = local.WriteMsgUnix(s.output, rights, nil)
	}
	if err == nil && sent < len(s.output) {
		_, err = s.Conn.Write(s.output[sent:])
	}
	s.output = s.output[:0]
	if err != nil {
		s.fail(err)
	}
}

// fail closes the socket, which wakes everything that waits on it.
func (s *socket) fail(err error) {
	s.failure.CompareAndSwap(nil, &err)
	_ = s.Close()
}
