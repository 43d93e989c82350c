// A hold'em bot made from the protos alone. It checks or calls.
package main

import (
	"context"
	"io"
	"log"
	"net/url"
	"os"
	"strings"

	pb "bot/arena/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
)

func act(turn *pb.Turn) *pb.Action {
	// To raise, if turn.GetBet().MinRaiseTo is not 0: &pb.Action_RaiseTo{RaiseTo: turn.GetBet().MinRaiseTo}
	return &pb.Action{Kind: &pb.Action_CheckOrCall{CheckOrCall: &pb.CheckOrCall{}}}
}

func main() {
	channel := must(dial(os.Getenv("ARENA_ADDRESS")))
	stream := must(pb.NewRefereeClient(channel).Play(context.Background()))
	// The bot speaks first. If a Send fails, the next Recv says why.
	hello := &pb.Hello{ProtocolVersion: 1, Token: os.Getenv("ARENA_TOKEN"), MaxTables: 1024}
	stream.Send(&pb.PlayRequest{Message: &pb.PlayRequest_Hello{Hello: hello}})
	for {
		response, err := stream.Recv()
		if err == io.EOF {
			return
		}
		// A batch with no turns is answered too. A slow bot would send its replies in parts.
		if batch := must(response, err).GetBatch(); batch != nil {
			replies := &pb.Replies{}
			for _, turn := range batch.Turns {
				replies.Replies = append(replies.Replies, &pb.Reply{TurnId: turn.Id, Action: act(turn)})
			}
			stream.Send(&pb.PlayRequest{Message: &pb.PlayRequest_Replies{Replies: replies}})
		}
	}
}

// A host with TLS is trusted by the PEM file in ARENA_CA, or else by the system's roots.
func dial(address string) (*grpc.ClientConn, error) {
	if !strings.HasPrefix(address, "https://") {
		return grpc.Dial(address, grpc.WithInsecure())
	}
	trust := credentials.NewTLS(nil)
	if file := os.Getenv("ARENA_CA"); file != "" {
		trust = must(credentials.NewClientTLSFromFile(file, ""))
	}
	target := must(url.Parse(address))
	if target.Port() == "" {
		target.Host += ":443"
	}
	return grpc.Dial(target.Host, grpc.WithTransportCredentials(trust))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
