import arena.v1.*;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.StreamObserver;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;

/** A hold'em bot made from the protos alone. It checks or calls. */
public class Bot implements StreamObserver<PlayResponse> {
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile StreamObserver<PlayRequest> referee;

    Action act(Turn turn) {
        // To raise, if turn.getBet().getMinRaiseTo() is not 0: setRaiseTo(turn.getBet().getMinRaiseTo())
        return Action.newBuilder().setCheckOrCall(CheckOrCall.getDefaultInstance()).build();
    }

    @Override public void onNext(PlayResponse response) {
        if (!response.hasBatch()) return;
        // A batch with no turns is answered too. A slow bot would send its replies in parts.
        var replies = Replies.newBuilder();
        for (Turn turn : response.getBatch().getTurnsList()) {
            replies.addReplies(Reply.newBuilder().setTurnId(turn.getId()).setAction(act(turn)));
        }
        send(PlayRequest.newBuilder().setReplies(replies));
    }

    @Override public void onError(Throwable error) { ended.completeExceptionally(error); }

    @Override public void onCompleted() { ended.complete(null); }

    private synchronized void send(PlayRequest.Builder request) { referee.onNext(request.build()); }

    /** A host with TLS is trusted by the PEM file in ARENA_CA, or else by Java's roots. */
    private static ManagedChannel connect(String address) throws IOException {
        if (!address.startsWith("https://")) return ManagedChannelBuilder.forTarget(address).usePlaintext().build();
        var trust = TlsChannelCredentials.newBuilder();
        var file = System.getenv().getOrDefault("ARENA_CA", "");
        if (!file.isEmpty()) trust.trustManager(new File(file));
        return Grpc.newChannelBuilder(URI.create(address).getAuthority(), trust.build()).build();
    }

    public static void main(String[] args) throws IOException {
        var channel = connect(System.getenv("ARENA_ADDRESS"));
        var bot = new Bot();
        bot.referee = RefereeGrpc.newStub(channel).play(bot);
        var hello = Hello.newBuilder().setProtocolVersion(1).setToken(System.getenv("ARENA_TOKEN"));
        bot.send(PlayRequest.newBuilder().setHello(hello.setMaxTables(1024))); // The bot speaks first.
        bot.ended.join();
    }
}
