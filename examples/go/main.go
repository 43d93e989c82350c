// A hold'em bot made from the protos alone. It checks or calls.
package main

import (
	"context"
	"io"
	"log"
	"os"

	pb "bot/arena/v1"
	"google.golang.org/grpc"
)

func act(turn *pb.Turn) *pb.Action {
	// To raise, if turn.GetBet().MinRaiseTo is not 0: &pb.Action_RaiseTo{RaiseTo: turn.GetBet().MinRaiseTo}
	return &pb.Action{Kind: &pb.Action_CheckOrCall{CheckOrCall: &pb.CheckOrCall{}}}
}

func main() {
	channel := must(grpc.Dial(os.Getenv("ARENA_ADDRESS"), grpc.WithInsecure()))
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

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
