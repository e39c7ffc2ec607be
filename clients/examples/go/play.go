// Plays a whole game against bots, then replays it. Usage: go run play.go [HOST:PORT]
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"math/big"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/durationpb"

	api "citadels/v1"
)

func main() {
	address := "localhost:50051"
	if len(os.Args) > 1 {
		address = os.Args[1]
	}
	channel := must(grpc.Dial(address, grpc.WithInsecure()))
	defer channel.Close()
	lobby, games := api.NewLobbyServiceClient(channel), api.NewGameServiceClient(channel)

	ctx := context.Background()
	token := must(lobby.CreatePlayer(ctx, &api.CreatePlayerRequest{Name: "Go"})).Token
	ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)

	id := must(lobby.CreateGame(ctx, &api.CreateGameRequest{
		RequestId: fmt.Sprint(below(1 << 62)),
		Origin:    &api.CreateGameRequest_Setup{Setup: &api.Setup{Seats: 4}},
		Options: &api.TableOptions{
			Bots:          []string{"greedy", "greedy", "greedy"},
			StartWhenFull: true,
			BotPace:       durationpb.New(0),
		},
	})).Game.Id
	ctx = metadata.AppendToOutgoingContext(ctx, "citadels-game", id) // lets a proxy keep the game on one node

	// Only the seat that must answer is sent offers, and every offer is legal.
	var answered int32
	updates := must(games.WatchGame(ctx, &api.WatchGameRequest{GameId: id}))
	for response, err := updates.Recv(); err != io.EOF; response, err = updates.Recv() {
		prompt := must(response, err).GetUpdate().GetView().GetPrompt()
		if len(prompt.GetOffers()) == 0 || prompt.Revision <= answered {
			continue
		}
		answered = prompt.Revision
		offer := prompt.Offers[below(int64(len(prompt.Offers)))]
		if offer.Blank != nil {
			offer.Move.Items = append(offer.Move.Items, offer.Blank.Candidates[:offer.Blank.Min]...)
		}
		answer := &api.MakeMoveRequest_Move{Move: offer.Move}
		must(games.MakeMove(ctx, &api.MakeMoveRequest{GameId: id, PromptRevision: answered, Answer: answer}))
	}

	var revision int32
	open := &api.Perspective{Kind: &api.Perspective_Open{Open: true}}
	request := &api.ReplayGameRequest{GameId: id, Perspective: open}
	replay := must(api.NewReplayServiceClient(channel).ReplayGame(ctx, request))
	for response, err := replay.Recv(); err != io.EOF; response, err = replay.Recv() {
		update := must(response, err).Update
		revision = update.Revision
		for _, fact := range update.Facts {
			fmt.Println(fact.Text)
		}
	}
	fmt.Printf("Game %s ended at revision %d.\n", id, revision)
}

// below returns a random number from 0 to limit - 1.
func below(limit int64) int64 {
	return must(rand.Int(rand.Reader, big.NewInt(limit))).Int64()
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
