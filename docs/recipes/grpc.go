// Delete the build line from your copy. It keeps `go build ./...` from finding this in node_modules.
//go:build ignore

// Package agent gates grpc-go. List the service under `calls`, and pass the Conn to its generated
// client: pb.NewAgentClient(conn).
//
// grpc-go reconnects and resends by itself, perhaps to an agent that was rolled back. So Connect
// dials once, and your greet asks for the agent's words on that connection. Once it has ended,
// calls fail as Unavailable, even if they are queued, retried or wait-for-ready: Close it and
// Connect again. Dial the agent itself: a proxy that balances calls hides a change of agent.
//
// A refused call or Send sends no message, and returns a *caps.Refusal for errors.As. After a
// refused Send the stream stays open: go on, or cancel its context. Interceptors see each request
// as a caps.Checked.
package agent

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync/atomic"

	"example.com/fleet/caps"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
)

// Conn is one connection to an agent. It sends only what Peer allows.
type Conn struct {
	Peer *caps.Peer
	raw  *grpc.ClientConn
}

type Greet func(ctx context.Context, ungated grpc.ClientConnInterface) (*caps.Peer, error)

func Connect(ctx context.Context, address string, greet Greet, opts ...grpc.DialOption) (*Conn, error) {
	var dialled atomic.Bool
	once := grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
		if dialled.Swap(true) {
			return nil, errors.New("the connection has ended")
		}
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	})
	opts = append(slices.Clip(opts), once, grpc.WithIdleTimeout(0))
	raw, err := grpc.NewClient("passthrough:///"+address, opts...)
	if err != nil {
		return nil, err
	}
	peer, err := greet(ctx, raw)
	if err != nil {
		raw.Close()
		return nil, err
	}
	return &Conn{peer, raw}, nil
}

func (c *Conn) Close() error { return c.raw.Close() }

func (c *Conn) Invoke(ctx context.Context, method string, request, reply any, opts ...grpc.CallOption) error {
	checked, err := encode(c.Peer, method, request)
	if err != nil {
		return err
	}
	return c.raw.Invoke(ctx, method, checked, reply, gated(opts)...)
}

func (c *Conn) NewStream(ctx context.Context, desc *grpc.StreamDesc, method string, opts ...grpc.CallOption) (grpc.ClientStream, error) {
	ctx, cancel := context.WithCancel(ctx)
	opts = append(gated(opts), grpc.OnFinish(func(error) { cancel() }))
	raw, err := c.raw.NewStream(ctx, desc, method, opts...)
	if err != nil {
		cancel()
		return nil, err
	}
	return stream{raw, func(request any) error {
		checked, err := encode(c.Peer, method, request)
		if err == nil {
			return raw.SendMsg(checked)
		}
		if !desc.ClientStreams {
			cancel() // That was the call's only request.
		}
		return err
	}}, nil
}

type stream struct {
	grpc.ClientStream
	send func(any) error
}

func (s stream) SendMsg(request any) error { return s.send(request) }

func encode(peer *caps.Peer, method string, request any) (caps.Checked, error) {
	message, ok := request.(proto.Message)
	if !ok {
		return caps.Checked{}, fmt.Errorf("the request is a %T, not a proto.Message", request)
	}
	bytes, err := proto.Marshal(message)
	if err != nil {
		return caps.Checked{}, err
	}
	return peer.Checked(method, bytes)
}

// No second connection will come, so no call waits for one.
func gated(opts []grpc.CallOption) []grpc.CallOption {
	return append(slices.Clip(opts), grpc.ForceCodec(verbatim{}), grpc.WaitForReady(false))
}

// verbatim sends the very bytes that the gate read.
type verbatim struct{}

func (verbatim) Name() string { return "proto" }

func (verbatim) Marshal(request any) ([]byte, error) {
	if checked, ok := request.(caps.Checked); ok {
		return checked.Bytes(), nil
	}
	return nil, fmt.Errorf("an interceptor replaced the checked request with a %T", request)
}

func (verbatim) Unmarshal(bytes []byte, reply any) error {
	if message, ok := reply.(proto.Message); ok {
		return proto.Unmarshal(bytes, message)
	}
	return fmt.Errorf("the reply is a %T, not a proto.Message", reply)
}
