from felt_arena.v1 import formats_pb2 as _formats_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SeatState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SEAT_STATE_UNSPECIFIED: _ClassVar[SeatState]
    SEAT_STATE_ACTIVE: _ClassVar[SeatState]
    SEAT_STATE_ALL_IN: _ClassVar[SeatState]
    SEAT_STATE_FOLDED: _ClassVar[SeatState]

class EventKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    EVENT_KIND_UNSPECIFIED: _ClassVar[EventKind]
    EVENT_KIND_ANTE: _ClassVar[EventKind]
    EVENT_KIND_BLIND: _ClassVar[EventKind]
    EVENT_KIND_FOLD: _ClassVar[EventKind]
    EVENT_KIND_CHECK: _ClassVar[EventKind]
    EVENT_KIND_CALL: _ClassVar[EventKind]
    EVENT_KIND_RAISE: _ClassVar[EventKind]
    EVENT_KIND_DRAW: _ClassVar[EventKind]

class Declaration(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DECLARATION_UNSPECIFIED: _ClassVar[Declaration]
    DECLARATION_HIGH: _ClassVar[Declaration]
    DECLARATION_LOW: _ClassVar[Declaration]
    DECLARATION_SWING: _ClassVar[Declaration]

class Betting(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    BETTING_UNSPECIFIED: _ClassVar[Betting]
    BETTING_NO_LIMIT: _ClassVar[Betting]
    BETTING_POT_LIMIT: _ClassVar[Betting]
    BETTING_HALF_POT: _ClassVar[Betting]
    BETTING_FIXED_LIMIT: _ClassVar[Betting]
SEAT_STATE_UNSPECIFIED: SeatState
SEAT_STATE_ACTIVE: SeatState
SEAT_STATE_ALL_IN: SeatState
SEAT_STATE_FOLDED: SeatState
EVENT_KIND_UNSPECIFIED: EventKind
EVENT_KIND_ANTE: EventKind
EVENT_KIND_BLIND: EventKind
EVENT_KIND_FOLD: EventKind
EVENT_KIND_CHECK: EventKind
EVENT_KIND_CALL: EventKind
EVENT_KIND_RAISE: EventKind
EVENT_KIND_DRAW: EventKind
DECLARATION_UNSPECIFIED: Declaration
DECLARATION_HIGH: Declaration
DECLARATION_LOW: Declaration
DECLARATION_SWING: Declaration
BETTING_UNSPECIFIED: Betting
BETTING_NO_LIMIT: Betting
BETTING_POT_LIMIT: Betting
BETTING_HALF_POT: Betting
BETTING_FIXED_LIMIT: Betting

class Turn(_message.Message):
    __slots__ = ("id", "hand", "table", "seat", "button", "hole", "board", "pot", "seats", "history", "round", "random_seed", "bet", "draw", "declare", "big_blind", "discards", "tournament")
    ID_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    BUTTON_FIELD_NUMBER: _ClassVar[int]
    HOLE_FIELD_NUMBER: _ClassVar[int]
    BOARD_FIELD_NUMBER: _ClassVar[int]
    POT_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    RANDOM_SEED_FIELD_NUMBER: _ClassVar[int]
    BET_FIELD_NUMBER: _ClassVar[int]
    DRAW_FIELD_NUMBER: _ClassVar[int]
    DECLARE_FIELD_NUMBER: _ClassVar[int]
    BIG_BLIND_FIELD_NUMBER: _ClassVar[int]
    DISCARDS_FIELD_NUMBER: _ClassVar[int]
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    id: int
    hand: int
    table: int
    seat: int
    button: int
    hole: str
    board: str
    pot: int
    seats: _containers.RepeatedCompositeFieldContainer[Seat]
    history: _containers.RepeatedCompositeFieldContainer[Event]
    round: int
    random_seed: int
    bet: LegalBet
    draw: LegalDraw
    declare: LegalDeclare
    big_blind: int
    discards: str
    tournament: _formats_pb2.Tournament
    def __init__(self, id: _Optional[int] = ..., hand: _Optional[int] = ..., table: _Optional[int] = ..., seat: _Optional[int] = ..., button: _Optional[int] = ..., hole: _Optional[str] = ..., board: _Optional[str] = ..., pot: _Optional[int] = ..., seats: _Optional[_Iterable[_Union[Seat, _Mapping]]] = ..., history: _Optional[_Iterable[_Union[Event, _Mapping]]] = ..., round: _Optional[int] = ..., random_seed: _Optional[int] = ..., bet: _Optional[_Union[LegalBet, _Mapping]] = ..., draw: _Optional[_Union[LegalDraw, _Mapping]] = ..., declare: _Optional[_Union[LegalDeclare, _Mapping]] = ..., big_blind: _Optional[int] = ..., discards: _Optional[str] = ..., tournament: _Optional[_Union[_formats_pb2.Tournament, _Mapping]] = ...) -> None: ...

class Seat(_message.Message):
    __slots__ = ("player", "stack", "bet", "state")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    STACK_FIELD_NUMBER: _ClassVar[int]
    BET_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    player: int
    stack: int
    bet: int
    state: SeatState
    def __init__(self, player: _Optional[int] = ..., stack: _Optional[int] = ..., bet: _Optional[int] = ..., state: _Optional[_Union[SeatState, str]] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ("seat", "kind", "amount", "round")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    AMOUNT_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    seat: int
    kind: EventKind
    amount: int
    round: int
    def __init__(self, seat: _Optional[int] = ..., kind: _Optional[_Union[EventKind, str]] = ..., amount: _Optional[int] = ..., round: _Optional[int] = ...) -> None: ...

class LegalBet(_message.Message):
    __slots__ = ("to_call", "min_raise_to", "max_raise_to")
    TO_CALL_FIELD_NUMBER: _ClassVar[int]
    MIN_RAISE_TO_FIELD_NUMBER: _ClassVar[int]
    MAX_RAISE_TO_FIELD_NUMBER: _ClassVar[int]
    to_call: int
    min_raise_to: int
    max_raise_to: int
    def __init__(self, to_call: _Optional[int] = ..., min_raise_to: _Optional[int] = ..., max_raise_to: _Optional[int] = ...) -> None: ...

class LegalDraw(_message.Message):
    __slots__ = ("max_cards",)
    MAX_CARDS_FIELD_NUMBER: _ClassVar[int]
    max_cards: int
    def __init__(self, max_cards: _Optional[int] = ...) -> None: ...

class LegalDeclare(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Action(_message.Message):
    __slots__ = ("fold", "check_or_call", "raise_to", "discard", "declare")
    FOLD_FIELD_NUMBER: _ClassVar[int]
    CHECK_OR_CALL_FIELD_NUMBER: _ClassVar[int]
    RAISE_TO_FIELD_NUMBER: _ClassVar[int]
    DISCARD_FIELD_NUMBER: _ClassVar[int]
    DECLARE_FIELD_NUMBER: _ClassVar[int]
    fold: Fold
    check_or_call: CheckOrCall
    raise_to: int
    discard: str
    declare: Declaration
    def __init__(self, fold: _Optional[_Union[Fold, _Mapping]] = ..., check_or_call: _Optional[_Union[CheckOrCall, _Mapping]] = ..., raise_to: _Optional[int] = ..., discard: _Optional[str] = ..., declare: _Optional[_Union[Declaration, str]] = ...) -> None: ...

class Fold(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class CheckOrCall(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class HandResult(_message.Message):
    __slots__ = ("hand", "table", "seat", "button", "hole", "board", "seats", "history", "big_blind", "tournament")
    HAND_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    BUTTON_FIELD_NUMBER: _ClassVar[int]
    HOLE_FIELD_NUMBER: _ClassVar[int]
    BOARD_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    BIG_BLIND_FIELD_NUMBER: _ClassVar[int]
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    hand: int
    table: int
    seat: int
    button: int
    hole: str
    board: str
    seats: _containers.RepeatedCompositeFieldContainer[SeatResult]
    history: _containers.RepeatedCompositeFieldContainer[Event]
    big_blind: int
    tournament: int
    def __init__(self, hand: _Optional[int] = ..., table: _Optional[int] = ..., seat: _Optional[int] = ..., button: _Optional[int] = ..., hole: _Optional[str] = ..., board: _Optional[str] = ..., seats: _Optional[_Iterable[_Union[SeatResult, _Mapping]]] = ..., history: _Optional[_Iterable[_Union[Event, _Mapping]]] = ..., big_blind: _Optional[int] = ..., tournament: _Optional[int] = ...) -> None: ...

class SeatResult(_message.Message):
    __slots__ = ("player", "payoff", "shown", "declaration")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    PAYOFF_FIELD_NUMBER: _ClassVar[int]
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    DECLARATION_FIELD_NUMBER: _ClassVar[int]
    player: int
    payoff: int
    shown: str
    declaration: Declaration
    def __init__(self, player: _Optional[int] = ..., payoff: _Optional[int] = ..., shown: _Optional[str] = ..., declaration: _Optional[_Union[Declaration, str]] = ...) -> None: ...

class Rules(_message.Message):
    __slots__ = ("game", "family", "betting", "seats", "stack", "small_blind", "big_blind", "straddle", "ante", "big_blind_ante", "min_bet", "cap", "draws", "muck", "quads_scoop")
    GAME_FIELD_NUMBER: _ClassVar[int]
    FAMILY_FIELD_NUMBER: _ClassVar[int]
    BETTING_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    STACK_FIELD_NUMBER: _ClassVar[int]
    SMALL_BLIND_FIELD_NUMBER: _ClassVar[int]
    BIG_BLIND_FIELD_NUMBER: _ClassVar[int]
    STRADDLE_FIELD_NUMBER: _ClassVar[int]
    ANTE_FIELD_NUMBER: _ClassVar[int]
    BIG_BLIND_ANTE_FIELD_NUMBER: _ClassVar[int]
    MIN_BET_FIELD_NUMBER: _ClassVar[int]
    CAP_FIELD_NUMBER: _ClassVar[int]
    DRAWS_FIELD_NUMBER: _ClassVar[int]
    MUCK_FIELD_NUMBER: _ClassVar[int]
    QUADS_SCOOP_FIELD_NUMBER: _ClassVar[int]
    game: str
    family: str
    betting: Betting
    seats: int
    stack: int
    small_blind: int
    big_blind: int
    straddle: int
    ante: int
    big_blind_ante: int
    min_bet: int
    cap: int
    draws: _containers.RepeatedScalarFieldContainer[int]
    muck: bool
    quads_scoop: bool
    def __init__(self, game: _Optional[str] = ..., family: _Optional[str] = ..., betting: _Optional[_Union[Betting, str]] = ..., seats: _Optional[int] = ..., stack: _Optional[int] = ..., small_blind: _Optional[int] = ..., big_blind: _Optional[int] = ..., straddle: _Optional[int] = ..., ante: _Optional[int] = ..., big_blind_ante: _Optional[int] = ..., min_bet: _Optional[int] = ..., cap: _Optional[int] = ..., draws: _Optional[_Iterable[int]] = ..., muck: bool = ..., quads_scoop: bool = ...) -> None: ...
