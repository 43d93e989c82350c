"""Plays a bot's matches, from its hello to the end of the stream."""

import contextlib
import io
import sys
from collections.abc import Iterable, Iterator

from . import _crash
from ._address import environment
from ._bot import Bot, overrides
from ._hello import hello, is_async
from ._match import read_end, read_fault, read_start
from ._player import Player
from ._policy import PolicyBot, PolicyPlayer, is_plain_policy
from ._result import HandResult
from ._ring import RingSeat, take_requests
from ._stream import Outbox, StreamFailed, open_stream
from ._tournament import read_finish, read_move
from ._view import Tables
from .v1 import formats_pb2, referee_pb2


def run(bot: Bot) -> None:
    """Plays for the referee at `ARENA_ADDRESS`, and returns when it has no more matches for the bot.

    If the bot raises an exception, or the referee refuses it or is lost, this prints why and raises
    SystemExit with a status of 1. At a host that holds a lost bot's seat, it first tries to come back.
    """
    first_message = hello(bot)
    address = environment("ARENA_ADDRESS")
    first_message.token = environment("ARENA_TOKEN")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A bot that hangs is killed, and its last prints are the ones that its author wants.
        sys.stdout.reconfigure(line_buffering=True)
    stream, outbox = open_stream(address, first_message, is_async=is_async(bot))
    with contextlib.closing(_player(bot, outbox)) as player, contextlib.closing(stream):
        try:
            _play(bot, player, outbox, iter(stream))
        except StreamFailed as error:
            raise SystemExit(f"error: {error}") from None
        except SystemExit:
            _crash.print_hands("exited", player.failed_in)
            raise
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            # The report comes before the stream closes, since the referee may then end this process.
            _crash.print_exception(error)
            _crash.print_hands("failed", player.failed_in)
            raise SystemExit(1) from None


def _player(bot: Bot, outbox: Outbox) -> Player:
    if isinstance(bot, PolicyBot):
        bot._sim.limit_threads()
    if not is_async(bot):
        return PolicyPlayer(bot, outbox) if is_plain_policy(bot) else Player(bot, outbox)
    from ._async_player import AsyncPlayer

    return AsyncPlayer(bot, outbox)


def _play(bot: Bot, player: Player, outbox: Outbox, responses: Iterator[bytes]) -> None:
    seed_hash = None
    last_batch = 0
    while (response := player.receive(responses)) is not None:
        match response.WhichOneof("message"):
            case "match_start":
                if response.match_start.resumed and response.match_start.seed_hash == seed_hash:
                    continue
                start = read_start(response.match_start)
                seed_hash = start.seed_hash
                last_batch = 0
                tables = Tables(start.rules, outbox.notes, start)
                outbox.set_decision_time(response.match_start.clock.decision_ms)
                player.max_batch = start.max_batch
                player.call_hook(bot.on_match_start, start)
            case "batch":
                batch = response.batch
                # A batch that is sent again, to a bot that has come back, keeps its number.
                if not 0 < batch.number <= last_batch:
                    last_batch = batch.number
                    _report_faults_and_results(bot, player, tables, batch)
                    if notices := batch.notices:
                        requests = _report_notices(bot, player, notices)
                        outbox.request(referee_pb2.Replies(requests=requests).SerializeToString())
                if not player.answer(batch, tables):
                    outbox.acknowledge()
            case "match_end":
                seed_hash = None
                _report_faults_and_results(bot, player, tables, response.match_end)
                # It is too late for requests.
                _report_notices(bot, player, response.match_end.notices)
                player.call_hook(bot.on_match_end, read_end(response.match_end))


def _report_faults_and_results(
    bot: Bot, player: Player, tables: Tables, news: referee_pb2.Batch | referee_pb2.MatchEnd
) -> None:
    # An empty list of messages is quicker to test than to loop over.
    if faults := news.faults:
        for fault in faults:
            player.call_hook(bot.on_fault, read_fault(fault))
    if not (news.results and overrides(bot, "on_result")):
        return
    for message in news.results:
        result = HandResult(message, tables)
        player.failed_in = [result]
        player.call_hook(bot.on_result, result)
    player.failed_in = []


def _report_notices(
    bot: Bot, player: Player, notices: Iterable[formats_pb2.Notice]
) -> list[formats_pb2.Request]:
    """Returns what the bot asks for."""
    requests = []
    for notice in notices:
        match notice.WhichOneof("kind"):
            case "ring_status":
                seat = RingSeat(notice.ring_status)
                player.call_hook(bot.between_hands, seat)
                requests += take_requests(seat)
            case "table_move":
                player.call_hook(bot.on_table_move, read_move(notice.table_move))
            case "finish":
                player.call_hook(bot.on_finish, read_finish(notice.finish))
    return requests
