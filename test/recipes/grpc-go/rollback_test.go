package agent

import (
	"context"
	"sync"
	"testing"
	"time"

	"example.com/fleet/caps"
	"example.com/fleet/pb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/status"
)

var (
	quickly = grpc.WithConnectParams(grpc.ConnectParams{
		Backoff:           backoff.Config{BaseDelay: time.Millisecond, Multiplier: 2, MaxDelay: time.Second},
		MinConnectTimeout: time.Minute,
	})
	retrying = grpc.WithDefaultServiceConfig(`{"methodConfig": [{
		"name": [{}],
		"waitForReady": true,
		"retryPolicy": {
			"maxAttempts": 5, "initialBackoff": "0.001s", "maxBackoff": "0.001s", "backoffMultiplier": 1,
			"retryableStatusCodes": ["UNAVAILABLE"]
		}
	}]}`)
)

// scene is a client that has greeted the current agent.
type scene struct {
	ctx    context.Context
	agent  *server
	raw    *grpc.ClientConn
	client pb.AgentClient
}

// stop stops the agent, and waits for the client to notice.
func (s scene) stop() {
	s.agent.Stop()
	s.raw.WaitForStateChange(s.ctx, connectivity.Ready)
}

func (s scene) run(id uint64, opts ...grpc.CallOption) func() error {
	done := make(chan error, 1)
	go func() {
		_, err := s.client.Run(s.ctx, reinstall(id), opts...)
		done <- err
	}()
	return func() error { return <-done }
}

// picked is a credential, which grpc-go asks for once it has picked a call's connection.
type picked func()

func (picked) RequireTransportSecurity() bool { return false }
func (tell picked) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	tell()
	return nil, nil
}

// These are the ways in which a command crosses a rollback. Each stops the current agent, and
// returns what is left to do once the older one has started.
var crossings = []struct {
	name   string
	option grpc.DialOption
	id     uint64
	begin  func(scene) (finish func() error)
}{
	{"later", grpc.EmptyDialOption{}, 1, func(s scene) func() error {
		s.stop()
		return func() error { return s.run(1)() }
	}},
	{"wait-for-ready", grpc.EmptyDialOption{}, 1, func(s scene) func() error {
		s.stop()
		finish := s.run(1, grpc.WaitForReady(true))
		s.raw.WaitForStateChange(s.ctx, connectivity.Idle)
		return finish
	}},
	// grpc-go moves a call that it has not yet written to a new connection, even without retries.
	{"queued", grpc.WithDisableRetry(), 1, func(s scene) func() error {
		must(s.client.Session(s.ctx))
		queued := make(chan struct{})
		tell := picked(sync.OnceFunc(func() { close(queued) }))
		finish := s.run(1, grpc.WaitForReady(true), grpc.PerRPCCredentials(tell))
		<-queued
		s.agent.Stop()
		return finish
	}},
	{"retried", retrying, unanswered, func(s scene) func() error {
		finish := s.run(unanswered)
		<-s.agent.arrived
		s.agent.Stop()
		return finish
	}},
	{"replayed-stream", retrying, unanswered, func(s scene) func() error {
		stream := must(s.client.Session(s.ctx))
		stream.Send(reinstall(unanswered))
		<-s.agent.arrived
		s.stop()
		return func() error {
			_, err := stream.Recv()
			return err
		}
	}},
}

func TestRollback(t *testing.T) {
	for _, crossing := range crossings {
		t.Run(crossing.name, func(t *testing.T) {
			agent := start(t, current, "127.0.0.1:0")
			conn := connect(t, agent.address, quickly, crossing.option)
			finish := crossing.begin(scene{limited(t), agent, conn.raw, pb.NewAgentClient(conn)})
			old := start(t, older, agent.address)
			expect(t, status.Code(finish()), codes.Unavailable)
			_, err := pb.NewAgentClient(conn).Run(limited(t), reinstall(2))
			expect(t, status.Code(err), codes.Unavailable)
			expect(t, old.calls.Load(), 0)

			_, err = pb.NewAgentClient(connect(t, old.address)).Run(limited(t), reinstall(3))
			expectMissing(t, err, caps.ProxmoxLxcReinstall)
			old.expectArrived(t)
		})
	}
}

// The control: on an ordinary connection, each crossing does reach the older agent, although the
// peer that was greeted allows the command.
func TestNaiveRollback(t *testing.T) {
	for _, crossing := range crossings {
		t.Run(crossing.name, func(t *testing.T) {
			agent := start(t, current, "127.0.0.1:0")
			raw := must(grpc.NewClient("passthrough:///"+agent.address, plaintext, quickly, crossing.option))
			defer raw.Close()
			must(encode(must(greet(limited(t), raw)), pb.Agent_Run_FullMethodName, reinstall(crossing.id)))
			finish := crossing.begin(scene{limited(t), agent, raw, pb.NewAgentClient(raw)})
			old := start(t, older, agent.address)
			expect(t, finish(), nil)
			old.expectArrived(t, crossing.id)
		})
	}
}
