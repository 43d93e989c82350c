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
    EVENT_KIND_BRING_IN: _ClassVar[EventKind]
    EVENT_KIND_DISCARD: _ClassVar[EventKind]
    EVENT_KIND_TURN_UP: _ClassVar[EventKind]
    EVENT_KIND_DECLARE: _ClassVar[EventKind]

class Destination(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DESTINATION_UNSPECIFIED: _ClassVar[Destination]
    DESTINATION_MUCK: _ClassVar[Destination]
    DESTINATION_VIEW: _ClassVar[Destination]
    DESTINATION_BOARD: _ClassVar[Destination]

class Declaration(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DECLARATION_UNSPECIFIED: _ClassVar[Declaration]
    DECLARATION_HIGH: _ClassVar[Declaration]
    DECLARATION_LOW: _ClassVar[Declaration]
    DECLARATION_SWING: _ClassVar[Declaration]

class StepKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    STEP_KIND_UNSPECIFIED: _ClassVar[StepKind]
    STEP_KIND_DEAL: _ClassVar[StepKind]
    STEP_KIND_BOARD: _ClassVar[StepKind]
    STEP_KIND_BET: _ClassVar[StepKind]
    STEP_KIND_DRAW: _ClassVar[StepKind]
    STEP_KIND_DISCARD: _ClassVar[StepKind]
    STEP_KIND_TURN_UP: _ClassVar[StepKind]
    STEP_KIND_DECLARE: _ClassVar[StepKind]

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
EVENT_KIND_BRING_IN: EventKind
EVENT_KIND_DISCARD: EventKind
EVENT_KIND_TURN_UP: EventKind
EVENT_KIND_DECLARE: EventKind
DESTINATION_UNSPECIFIED: Destination
DESTINATION_MUCK: Destination
DESTINATION_VIEW: Destination
DESTINATION_BOARD: Destination
DECLARATION_UNSPECIFIED: Declaration
DECLARATION_HIGH: Declaration
DECLARATION_LOW: Declaration
DECLARATION_SWING: Declaration
STEP_KIND_UNSPECIFIED: StepKind
STEP_KIND_DEAL: StepKind
STEP_KIND_BOARD: StepKind
STEP_KIND_BET: StepKind
STEP_KIND_DRAW: StepKind
STEP_KIND_DISCARD: StepKind
STEP_KIND_TURN_UP: StepKind
STEP_KIND_DECLARE: StepKind
BETTING_UNSPECIFIED: Betting
BETTING_NO_LIMIT: Betting
BETTING_POT_LIMIT: Betting
BETTING_HALF_POT: Betting
BETTING_FIXED_LIMIT: Betting

class Turn(_message.Message):
    __slots__ = ("id", "hand", "table", "seat", "button", "hole", "board", "pot", "seats", "history", "round", "random_seed", "bet", "draw", "declare", "discard", "turn_up", "big_blind", "discards", "tournament", "up_cards", "shown_discards", "game")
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
    DISCARD_FIELD_NUMBER: _ClassVar[int]
    TURN_UP_FIELD_NUMBER: _ClassVar[int]
    BIG_BLIND_FIELD_NUMBER: _ClassVar[int]
    DISCARDS_FIELD_NUMBER: _ClassVar[int]
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    UP_CARDS_FIELD_NUMBER: _ClassVar[int]
    SHOWN_DISCARDS_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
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
    discard: LegalDiscard
    turn_up: LegalTurnUp
    big_blind: int
    discards: str
    tournament: _formats_pb2.Tournament
    up_cards: _containers.RepeatedScalarFieldContainer[str]
    shown_discards: _containers.RepeatedScalarFieldContainer[str]
    game: int
    def __init__(self, id: _Optional[int] = ..., hand: _Optional[int] = ..., table: _Optional[int] = ..., seat: _Optional[int] = ..., button: _Optional[int] = ..., hole: _Optional[str] = ..., board: _Optional[str] = ..., pot: _Optional[int] = ..., seats: _Optional[_Iterable[_Union[Seat, _Mapping]]] = ..., history: _Optional[_Iterable[_Union[Event, _Mapping]]] = ..., round: _Optional[int] = ..., random_seed: _Optional[int] = ..., bet: _Optional[_Union[LegalBet, _Mapping]] = ..., draw: _Optional[_Union[LegalDraw, _Mapping]] = ..., declare: _Optional[_Union[LegalDeclare, _Mapping]] = ..., discard: _Optional[_Union[LegalDiscard, _Mapping]] = ..., turn_up: _Optional[_Union[LegalTurnUp, _Mapping]] = ..., big_blind: _Optional[int] = ..., discards: _Optional[str] = ..., tournament: _Optional[_Union[_formats_pb2.Tournament, _Mapping]] = ..., up_cards: _Optional[_Iterable[str]] = ..., shown_discards: _Optional[_Iterable[str]] = ..., game: _Optional[int] = ...) -> None: ...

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

class LegalDiscard(_message.Message):
    __slots__ = ("cards", "to")
    CARDS_FIELD_NUMBER: _ClassVar[int]
    TO_FIELD_NUMBER: _ClassVar[int]
    cards: int
    to: Destination
    def __init__(self, cards: _Optional[int] = ..., to: _Optional[_Union[Destination, str]] = ...) -> None: ...

class LegalTurnUp(_message.Message):
    __slots__ = ("cards",)
    CARDS_FIELD_NUMBER: _ClassVar[int]
    cards: int
    def __init__(self, cards: _Optional[int] = ...) -> None: ...

class LegalDeclare(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Action(_message.Message):
    __slots__ = ("fold", "check_or_call", "raise_to", "discard", "declare", "turn_up")
    FOLD_FIELD_NUMBER: _ClassVar[int]
    CHECK_OR_CALL_FIELD_NUMBER: _ClassVar[int]
    RAISE_TO_FIELD_NUMBER: _ClassVar[int]
    DISCARD_FIELD_NUMBER: _ClassVar[int]
    DECLARE_FIELD_NUMBER: _ClassVar[int]
    TURN_UP_FIELD_NUMBER: _ClassVar[int]
    fold: Fold
    check_or_call: CheckOrCall
    raise_to: int
    discard: str
    declare: Declaration
    turn_up: str
    def __init__(self, fold: _Optional[_Union[Fold, _Mapping]] = ..., check_or_call: _Optional[_Union[CheckOrCall, _Mapping]] = ..., raise_to: _Optional[int] = ..., discard: _Optional[str] = ..., declare: _Optional[_Union[Declaration, str]] = ..., turn_up: _Optional[str] = ...) -> None: ...

class Fold(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class CheckOrCall(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class HandResult(_message.Message):
    __slots__ = ("hand", "table", "seat", "button", "hole", "board", "seats", "history", "big_blind", "tournament", "up_cards", "shown_discards", "game")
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
    UP_CARDS_FIELD_NUMBER: _ClassVar[int]
    SHOWN_DISCARDS_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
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
    up_cards: _containers.RepeatedScalarFieldContainer[str]
    shown_discards: _containers.RepeatedScalarFieldContainer[str]
    game: int
    def __init__(self, hand: _Optional[int] = ..., table: _Optional[int] = ..., seat: _Optional[int] = ..., button: _Optional[int] = ..., hole: _Optional[str] = ..., board: _Optional[str] = ..., seats: _Optional[_Iterable[_Union[SeatResult, _Mapping]]] = ..., history: _Optional[_Iterable[_Union[Event, _Mapping]]] = ..., big_blind: _Optional[int] = ..., tournament: _Optional[int] = ..., up_cards: _Optional[_Iterable[str]] = ..., shown_discards: _Optional[_Iterable[str]] = ..., game: _Optional[int] = ...) -> None: ...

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
    __slots__ = ("game", "family", "betting", "seats", "stack", "small_blind", "big_blind", "straddle", "ante", "big_blind_ante", "min_bet", "cap", "draws", "muck", "quads_scoop", "description", "big_bet", "bring_in", "button_blind", "mix", "hands_each")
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
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    BIG_BET_FIELD_NUMBER: _ClassVar[int]
    BRING_IN_FIELD_NUMBER: _ClassVar[int]
    BUTTON_BLIND_FIELD_NUMBER: _ClassVar[int]
    MIX_FIELD_NUMBER: _ClassVar[int]
    HANDS_EACH_FIELD_NUMBER: _ClassVar[int]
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
    description: Description
    big_bet: int
    bring_in: int
    button_blind: int
    mix: _containers.RepeatedCompositeFieldContainer[Rules]
    hands_each: int
    def __init__(self, game: _Optional[str] = ..., family: _Optional[str] = ..., betting: _Optional[_Union[Betting, str]] = ..., seats: _Optional[int] = ..., stack: _Optional[int] = ..., small_blind: _Optional[int] = ..., big_blind: _Optional[int] = ..., straddle: _Optional[int] = ..., ante: _Optional[int] = ..., big_blind_ante: _Optional[int] = ..., min_bet: _Optional[int] = ..., cap: _Optional[int] = ..., draws: _Optional[_Iterable[int]] = ..., muck: bool = ..., quads_scoop: bool = ..., description: _Optional[_Union[Description, _Mapping]] = ..., big_bet: _Optional[int] = ..., bring_in: _Optional[int] = ..., button_blind: _Optional[int] = ..., mix: _Optional[_Iterable[_Union[Rules, _Mapping]]] = ..., hands_each: _Optional[int] = ...) -> None: ...

class Description(_message.Message):
    __slots__ = ("file", "summary", "deck", "steps", "rankings", "round_names")
    FILE_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    DECK_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    RANKINGS_FIELD_NUMBER: _ClassVar[int]
    ROUND_NAMES_FIELD_NUMBER: _ClassVar[int]
    file: str
    summary: str
    deck: str
    steps: _containers.RepeatedCompositeFieldContainer[Step]
    rankings: _containers.RepeatedCompositeFieldContainer[Ranking]
    round_names: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, file: _Optional[str] = ..., summary: _Optional[str] = ..., deck: _Optional[str] = ..., steps: _Optional[_Iterable[_Union[Step, _Mapping]]] = ..., rankings: _Optional[_Iterable[_Union[Ranking, _Mapping]]] = ..., round_names: _Optional[_Iterable[str]] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ("kind", "cards", "up_cards", "shared_if_short", "to", "opener", "size", "cap")
    KIND_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    UP_CARDS_FIELD_NUMBER: _ClassVar[int]
    SHARED_IF_SHORT_FIELD_NUMBER: _ClassVar[int]
    TO_FIELD_NUMBER: _ClassVar[int]
    OPENER_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    CAP_FIELD_NUMBER: _ClassVar[int]
    kind: StepKind
    cards: int
    up_cards: int
    shared_if_short: bool
    to: Destination
    opener: str
    size: str
    cap: int
    def __init__(self, kind: _Optional[_Union[StepKind, str]] = ..., cards: _Optional[int] = ..., up_cards: _Optional[int] = ..., shared_if_short: bool = ..., to: _Optional[_Union[Destination, str]] = ..., opener: _Optional[str] = ..., size: _Optional[str] = ..., cap: _Optional[int] = ...) -> None: ...

class Ranking(_message.Message):
    __slots__ = ("name", "hand_size", "hole_cards", "qualifier", "order")
    NAME_FIELD_NUMBER: _ClassVar[int]
    HAND_SIZE_FIELD_NUMBER: _ClassVar[int]
    HOLE_CARDS_FIELD_NUMBER: _ClassVar[int]
    QUALIFIER_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    name: str
    hand_size: int
    hole_cards: int
    qualifier: str
    order: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., hand_size: _Optional[int] = ..., hole_cards: _Optional[int] = ..., qualifier: _Optional[str] = ..., order: _Optional[_Iterable[str]] = ...) -> None: ...
