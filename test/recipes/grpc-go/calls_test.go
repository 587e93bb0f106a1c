package agent

import (
	"context"
	"errors"
	"io"
	"slices"
	"testing"

	"example.com/fleet/caps"
	"example.com/fleet/pb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

func gatedClient(t *testing.T, opts ...grpc.DialOption) (*server, pb.AgentClient) {
	agent := start(t, current, "127.0.0.1:0")
	return agent, pb.NewAgentClient(connect(t, agent.address, opts...))
}

func expectMissing(t *testing.T, err error, word string) {
	t.Helper()
	var refusal *caps.Refusal
	if !errors.As(err, &refusal) || !slices.Equal(refusal.Missing, []string{word}) {
		t.Errorf("got %v, want a refusal for %s", err, word)
	}
}

func TestUnary(t *testing.T) {
	agent, client := gatedClient(t)
	_, err := client.Run(limited(t), hardware(1))
	expectMissing(t, err, caps.ProxmoxLxcHardware)
	expect(t, must(client.Run(limited(t), reinstall(2))).RequestId, 2)
	agent.expectArrived(t, 2)
	expect(t, agent.calls.Load(), 2) // The greeting is the other one.
}

func TestClientStream(t *testing.T) {
	agent, client := gatedClient(t)
	stream := must(client.Upload(limited(t)))
	expect(t, stream.Send(reinstall(1)), nil)
	expectMissing(t, stream.Send(hardware(2)), caps.ProxmoxLxcHardware)
	expect(t, stream.Send(reinstall(3)), nil)
	expect(t, must(stream.CloseAndRecv()).RequestId, 3)
	agent.expectArrived(t, 1, 3)
}

func TestBidirectionalStream(t *testing.T) {
	agent, client := gatedClient(t)
	stream := must(client.Session(limited(t)))
	for _, id := range []uint64{1, 2} {
		expectMissing(t, stream.Send(hardware(9)), caps.ProxmoxLxcHardware)
		expect(t, stream.Send(reinstall(id)), nil)
		expect(t, must(stream.Recv()).RequestId, id)
	}
	expect(t, stream.CloseSend(), nil)
	_, err := stream.Recv()
	expect(t, err, io.EOF)
	agent.expectArrived(t, 1, 2)
}

func TestServerStream(t *testing.T) {
	agent, client := gatedClient(t)
	// This context never ends, so the next call gets its turn only if the refusal ends this one.
	_, err := client.Watch(context.Background(), hardware(1))
	expectMissing(t, err, caps.ProxmoxLxcHardware)
	expect(t, must(must(client.Watch(limited(t), reinstall(2))).Recv()).RequestId, 2)
	agent.expectArrived(t, 2)
}

func TestChangeAfterTheCheckIsNotSent(t *testing.T) {
	command := reinstall(1)
	change := func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
		if _, isChecked := request.(caps.Checked); isChecked {
			command.RequestId = 2
		}
		return invoke(ctx, method, request, reply, conn, opts...)
	}
	agent, client := gatedClient(t, grpc.WithUnaryInterceptor(change))
	must(client.Run(limited(t), command))
	expect(t, command.RequestId, 2)
	agent.expectArrived(t, 1)
}

func TestOtherTypesAreErrors(t *testing.T) {
	agent := start(t, current, "127.0.0.1:0")
	conn := connect(t, agent.address)
	err := conn.Invoke(limited(t), pb.Agent_Run_FullMethodName, "text", new(pb.AgentReply))
	expect(t, err.Error(), "the request is a string, not a proto.Message")
	err = conn.Invoke(limited(t), pb.Agent_Run_FullMethodName, reinstall(1), new(string))
	expect(t, status.Code(err), codes.Internal)

	replace := func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
		if _, isChecked := request.(caps.Checked); isChecked {
			request = hardware(2)
		}
		return invoke(ctx, method, request, reply, conn, opts...)
	}
	_, err = pb.NewAgentClient(connect(t, agent.address, grpc.WithUnaryInterceptor(replace))).Run(limited(t), reinstall(3))
	expect(t, status.Code(err), codes.Internal)
	agent.expectArrived(t, 1)
}

func TestFailedGreeting(t *testing.T) {
	agent, _ := gatedClient(t)
	agent.Stop()
	_, err := Connect(limited(t), agent.address, greet, plaintext)
	expect(t, status.Code(err), codes.Unavailable)
}
