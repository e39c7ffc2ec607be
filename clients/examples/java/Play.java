import citadels.v1.*;
import com.google.protobuf.Duration;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.util.Collections;
import java.util.Random;
import java.util.UUID;

/** Plays a whole game against bots, then replays it. Usage: java Play [HOST:PORT] */
public class Play {
  public static void main(String[] args) {
    var address = args.length > 0 ? args[0] : "localhost:50051";
    var anonymous = ManagedChannelBuilder.forTarget(address).usePlaintext().build();

    var player = CreatePlayerRequest.newBuilder().setName("Java").build();
    var token = LobbyServiceGrpc.newBlockingStub(anonymous).createPlayer(player).getToken();
    var headers = new Metadata();
    headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
    var channel =
        ClientInterceptors.intercept(anonymous, MetadataUtils.newAttachHeadersInterceptor(headers));

    var options =
        TableOptions.newBuilder()
            .addAllBots(Collections.nCopies(3, "greedy"))
            .setStartWhenFull(true)
            .setBotPace(Duration.getDefaultInstance());
    var table =
        CreateGameRequest.newBuilder()
            .setRequestId(UUID.randomUUID().toString())
            .setSetup(Setup.newBuilder().setSeats(4))
            .setOptions(options);
    var gameId = LobbyServiceGrpc.newBlockingStub(channel).createGame(table.build()).getGame().getId();
    // Lets a proxy keep the game on one node.
    headers.put(Metadata.Key.of("citadels-game", Metadata.ASCII_STRING_MARSHALLER), gameId);

    // Only the seat that must answer is sent offers, and every offer is legal.
    var games = GameServiceGrpc.newBlockingStub(channel);
    var random = new Random();
    var answered = 0;
    var updates = games.watchGame(WatchGameRequest.newBuilder().setGameId(gameId).build());
    while (updates.hasNext()) {
      var prompt = updates.next().getUpdate().getView().getPrompt();
      if (prompt.getOffersCount() == 0 || prompt.getRevision() <= answered) {
        continue;
      }
      answered = prompt.getRevision();
      var offer = prompt.getOffers(random.nextInt(prompt.getOffersCount()));
      var items = offer.getBlank().getCandidatesList().subList(0, offer.getBlank().getMin());
      games.makeMove(
          MakeMoveRequest.newBuilder()
              .setGameId(gameId)
              .setPromptRevision(answered)
              .setMove(offer.getMove().toBuilder().addAllItems(items))
              .build());
    }

    var revision = 0;
    var open = Perspective.newBuilder().setOpen(true);
    var request = ReplayGameRequest.newBuilder().setGameId(gameId).setPerspective(open).build();
    var replay = ReplayServiceGrpc.newBlockingStub(channel).replayGame(request);
    while (replay.hasNext()) {
      var update = replay.next().getUpdate();
      revision = update.getRevision();
      update.getFactsList().forEach(fact -> System.out.println(fact.getText()));
    }
    System.out.println("Game " + gameId + " ended at revision " + revision + ".");
    anonymous.shutdown();
  }
}
