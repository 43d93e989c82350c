// Write a poker bot for Felt Arena: extend `Bot`, answer each `Turn` with an `Action`, and `run` it.

export { Action, ActionKind, Declaration } from "./action.js";
export { Bot, type ChoosesCards } from "./bot.js";
export { Card, type Cards, Rank, Suit } from "./cards.js";
export { type Description, Destination, type Ranking, type Step, StepKind } from "./description.js";
export { Engine, EngineError, type Equities, type Ranked, type Ruling } from "./engine.js";
export { Betting, type Fault, Format, type MatchEnd, type MatchStart, type Rules } from "./match.js";
export type { Holding, Matchup, Situation, TurnUp } from "./questions.js";
export { HandResult, type SeatResult } from "./result.js";
export { type BuyIn, RingSeat, RingState } from "./ring.js";
export { Rng } from "./rng.js";
export { run } from "./run.js";
export { loadSpot } from "./spot.js";
export { type Event, EventKind, type Seat, SeatState } from "./table.js";
export { type Finish, type Stakes, type TableMove, Tournament } from "./tournament.js";
export { Turn } from "./turn.js";
