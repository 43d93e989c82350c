// Follows the referee's messages: matches, batches and hooks.

import { fromBinary } from "@bufbuild/protobuf";

import type { Bot } from "./bot.js";
import { BATCH, MATCH_END, MATCH_START } from "./link/shared.js";
import { type MatchStart, readFault, readStart } from "./match.js";
import type { Outbox } from "./outbox.js";
import type { Player } from "./player.js";
import { HandResult } from "./result.js";
import { RingSeat } from "./ring.js";
import { Turn } from "./turn.js";
import { type Notice, NoticeSchema, type Request } from "./v1/formats_pb.js";
import * as referee from "./v1/referee_pb.js";
import { Tables } from "./view.js";
import { fieldNumbers, Fields } from "./wire.js";

const BATCH_FIELD = fieldNumbers(referee.BatchSchema);

interface Match {
  start: MatchStart;
  tables: Tables;
  /** The number of the last batch whose news the bot has had. */
  batches: number;
}

interface News {
  faults: referee.Fault[];
  results: Fields[];
  notices: Notice[];
}

/** Passes each of the referee's messages to the bot's hooks or to the player. */
export class Session {
  #match: Match | undefined;

  constructor(
    private readonly bot: Bot,
    private readonly player: Player,
    private readonly outbox: Outbox,
  ) {}

  async receive(response: Uint8Array): Promise<void> {
    for (const fields = new Fields(response); fields.next();) {
      if (fields.field === MATCH_START)
        await this.#start(fromBinary(referee.MatchStartSchema, fields.content()));
      else if (fields.field === BATCH) await this.#play(fields.message());
      else if (fields.field === MATCH_END) await this.#end(fields.content());
    }
  }

  async #start(message: referee.MatchStart): Promise<void> {
    if (message.resumed && message.seedHash === this.#match?.start.seedHash) return;
    const start = readStart(message);
    this.#match = { start, tables: new Tables(start.rules, start.opponentIds), batches: 0 };
    this.outbox.setDecisionTime(start.decisionTimeMs);
    this.outbox.maxNoteBytes = start.maxNoteBytes;
    await this.bot.onMatchStart?.(start);
  }

  async #play(batch: Fields): Promise<void> {
    const match = this.#inPlay();
    const turns: Fields[] = [];
    const news: News = { faults: [], results: [], notices: [] };
    let number = 0;
    while (batch.next()) {
      if (batch.field === BATCH_FIELD.turns) turns.push(batch.message());
      else if (batch.field === BATCH_FIELD.results) news.results.push(batch.message());
      else if (batch.field === BATCH_FIELD.faults)
        news.faults.push(fromBinary(referee.FaultSchema, batch.content()));
      else if (batch.field === BATCH_FIELD.notices)
        news.notices.push(fromBinary(NoticeSchema, batch.content()));
      else if (batch.field === BATCH_FIELD.number) number = batch.value;
    }
    if (number === 0 || number > match.batches) {
      match.batches = number;
      this.outbox.request(await this.#report(news, match.tables));
    }
    await this.player.answer(
      turns.map((turn) => new Turn(turn, match.tables)),
      match.start.maxBatch,
    );
    this.outbox.finish(turns.length > 0);
  }

  async #end(bytes: Uint8Array): Promise<void> {
    const { faults, notices, hands, chips } = fromBinary(referee.MatchEndSchema, bytes);
    const results = new Fields(bytes).map(referee.MatchEndSchema.field.results.number, (result) => result);
    await this.#report({ faults, results, notices }, this.#inPlay().tables); // It is too late for requests.
    this.#match = undefined;
    await this.bot.onMatchEnd?.({ hands: Number(hands), chips: chips.map(Number) });
  }

  /** Passes faults, results and notices to the bot's hooks, and returns the requests that it makes. */
  async #report({ faults, results, notices }: News, tables: Tables): Promise<Request[]> {
    const { bot } = this;
    for (const fault of faults) await bot.onFault(readFault(fault));
    if (bot.onResult)
      for (const result of results) await this.player.reportResult(new HandResult(result, tables));
    const requests = [];
    for (const { kind } of notices) {
      if (kind.case === "ringStatus") {
        const seat = new RingSeat(kind.value);
        await bot.betweenHands?.(seat);
        requests.push(...seat.takeRequests());
      } else if (kind.case === "tableMove") {
        const { tournament, table } = kind.value;
        await bot.onTableMove?.({ tournament, table });
      } else if (kind.case === "finish") {
        const { tournament, place, prize, ticket } = kind.value;
        await bot.onFinish?.({ tournament, place, prize: Number(prize), ticket });
      }
    }
    return requests;
  }

  #inPlay(): Match {
    if (!this.#match) throw new Error("the referee sent part of a match that it has not started");
    return this.#match;
  }
}
