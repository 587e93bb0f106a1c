package agent

import (
	"context"
	"io"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"example.com/fleet/caps"
	"example.com/fleet/pb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/tap"
)

var (
	current = &pb.Hello{Version: "1.5.0", Capabilities: []string{caps.ProxmoxLxc, caps.ProxmoxLxcReinstall}}
	older   = &pb.Hello{Version: "1.4.0", Capabilities: []string{caps.ProxmoxLxc}}

	plaintext = grpc.WithTransportCredentials(insecure.NewCredentials())
)

// reinstall is allowed for the current agent, and not for the older one.
func reinstall(id uint64) *pb.PlatformCommand {
	command := &pb.ProxmoxCommand{
		Kind:   pb.ResourceKind_RESOURCE_KIND_CONTAINER,
		Action: &pb.ProxmoxCommand_Reinstall{Reinstall: &pb.Reinstall{Template: "debian"}},
	}
	return &pb.PlatformCommand{RequestId: id, Command: &pb.PlatformCommand_Proxmox{Proxmox: command}}
}

// hardware is allowed for neither.
func hardware(id uint64) *pb.PlatformCommand {
	command := reinstall(id)
	command.GetProxmox().Action = &pb.ProxmoxCommand_GetHardware{GetHardware: &pb.GetHardware{}}
	return command
}

// The current agent never answers a command with this id.
const unanswered = 99

// server is an agent on loopback. It answers a command with its id, and an empty one with hello.
type server struct {
	pb.UnimplementedAgentServer
	*grpc.Server
	hello   *pb.Hello
	address string
	calls   atomic.Int32
	arrived chan uint64
}

func start(t *testing.T, hello *pb.Hello, address string) *server {
	listener := must(net.Listen("tcp", address))
	s := &server{hello: hello, address: listener.Addr().String(), arrived: make(chan uint64, 100)}
	count := func(ctx context.Context, _ *tap.Info) (context.Context, error) {
		s.calls.Add(1)
		return ctx, nil
	}
	// With one call at a time, a call that is left open holds up the next.
	s.Server = grpc.NewServer(grpc.InTapHandle(count), grpc.MaxConcurrentStreams(1))
	pb.RegisterAgentServer(s.Server, s)
	go s.Serve(listener)
	t.Cleanup(s.Stop)
	return s
}

func (s *server) Run(ctx context.Context, command *pb.PlatformCommand) (*pb.AgentReply, error) {
	if command.Command == nil {
		return &pb.AgentReply{Reply: &pb.AgentReply_Hello{Hello: s.hello}}, nil
	}
	s.arrived <- command.RequestId
	if command.RequestId == unanswered && s.hello == current {
		<-ctx.Done()
	}
	return &pb.AgentReply{RequestId: command.RequestId}, nil
}

func (s *server) Watch(command *pb.PlatformCommand, stream pb.Agent_WatchServer) error {
	return stream.Send(must(s.Run(stream.Context(), command)))
}

func (s *server) Upload(stream pb.Agent_UploadServer) error {
	var last *pb.AgentReply
	for {
		command, err := stream.Recv()
		if err != nil {
			return stream.SendAndClose(last)
		}
		last = must(s.Run(stream.Context(), command))
	}
}

func (s *server) Session(stream pb.Agent_SessionServer) error {
	for {
		command, err := stream.Recv()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		stream.Send(must(s.Run(stream.Context(), command)))
	}
}

func (s *server) expectArrived(t *testing.T, want ...uint64) {
	t.Helper()
	var got []uint64
	for len(s.arrived) > 0 {
		got = append(got, <-s.arrived)
	}
	if !slices.Equal(got, want) {
		t.Errorf("agent %s got the commands %v, want %v", s.hello.Version, got, want)
	}
}

func greet(ctx context.Context, ungated grpc.ClientConnInterface) (*caps.Peer, error) {
	reply, err := pb.NewAgentClient(ungated).Run(ctx, &pb.PlatformCommand{})
	if err != nil {
		return nil, err
	}
	return caps.NewPeer(reply.GetHello().Version, reply.GetHello().Capabilities), nil
}

// limited makes a call that hangs fail its own test.
func limited(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func connect(t *testing.T, address string, opts ...grpc.DialOption) *Conn {
	conn := must(Connect(limited(t), address, greet, append(opts, plaintext)...))
	t.Cleanup(func() { conn.Close() })
	return conn
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expect[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
