from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Format(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FORMAT_UNSPECIFIED: _ClassVar[Format]
    FORMAT_LADDER: _ClassVar[Format]
    FORMAT_RING: _ClassVar[Format]
    FORMAT_TOURNAMENT: _ClassVar[Format]

class RingState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RING_STATE_UNSPECIFIED: _ClassVar[RingState]
    RING_STATE_PLAYING: _ClassVar[RingState]
    RING_STATE_NEWCOMER: _ClassVar[RingState]
    RING_STATE_SITTING_OUT: _ClassVar[RingState]
    RING_STATE_WAITING_LIST: _ClassVar[RingState]
FORMAT_UNSPECIFIED: Format
FORMAT_LADDER: Format
FORMAT_RING: Format
FORMAT_TOURNAMENT: Format
RING_STATE_UNSPECIFIED: RingState
RING_STATE_PLAYING: RingState
RING_STATE_NEWCOMER: RingState
RING_STATE_SITTING_OUT: RingState
RING_STATE_WAITING_LIST: RingState

class BuyIn(_message.Message):
    __slots__ = ("min", "max")
    MIN_FIELD_NUMBER: _ClassVar[int]
    MAX_FIELD_NUMBER: _ClassVar[int]
    min: int
    max: int
    def __init__(self, min: _Optional[int] = ..., max: _Optional[int] = ...) -> None: ...

class Request(_message.Message):
    __slots__ = ("add_chips", "sit_out", "come_back", "leave", "pay_fee")
    ADD_CHIPS_FIELD_NUMBER: _ClassVar[int]
    SIT_OUT_FIELD_NUMBER: _ClassVar[int]
    COME_BACK_FIELD_NUMBER: _ClassVar[int]
    LEAVE_FIELD_NUMBER: _ClassVar[int]
    PAY_FEE_FIELD_NUMBER: _ClassVar[int]
    add_chips: int
    sit_out: SitOut
    come_back: ComeBack
    leave: Leave
    pay_fee: bool
    def __init__(self, add_chips: _Optional[int] = ..., sit_out: _Optional[_Union[SitOut, _Mapping]] = ..., come_back: _Optional[_Union[ComeBack, _Mapping]] = ..., leave: _Optional[_Union[Leave, _Mapping]] = ..., pay_fee: bool = ...) -> None: ...

class SitOut(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ComeBack(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Leave(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Notice(_message.Message):
    __slots__ = ("ring_status", "table_move", "finish")
    RING_STATUS_FIELD_NUMBER: _ClassVar[int]
    TABLE_MOVE_FIELD_NUMBER: _ClassVar[int]
    FINISH_FIELD_NUMBER: _ClassVar[int]
    ring_status: RingStatus
    table_move: TableMove
    finish: Finish
    def __init__(self, ring_status: _Optional[_Union[RingStatus, _Mapping]] = ..., table_move: _Optional[_Union[TableMove, _Mapping]] = ..., finish: _Optional[_Union[Finish, _Mapping]] = ...) -> None: ...

class RingStatus(_message.Message):
    __slots__ = ("state", "table", "stack", "bought_in", "hands")
    STATE_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    STACK_FIELD_NUMBER: _ClassVar[int]
    BOUGHT_IN_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    state: RingState
    table: int
    stack: int
    bought_in: int
    hands: int
    def __init__(self, state: _Optional[_Union[RingState, str]] = ..., table: _Optional[int] = ..., stack: _Optional[int] = ..., bought_in: _Optional[int] = ..., hands: _Optional[int] = ...) -> None: ...

class TableMove(_message.Message):
    __slots__ = ("tournament", "table")
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    tournament: int
    table: int
    def __init__(self, tournament: _Optional[int] = ..., table: _Optional[int] = ...) -> None: ...

class Finish(_message.Message):
    __slots__ = ("tournament", "place", "prize", "ticket")
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    PRIZE_FIELD_NUMBER: _ClassVar[int]
    TICKET_FIELD_NUMBER: _ClassVar[int]
    tournament: int
    place: int
    prize: int
    ticket: bool
    def __init__(self, tournament: _Optional[int] = ..., place: _Optional[int] = ..., prize: _Optional[int] = ..., ticket: bool = ...) -> None: ...

class Tournament(_message.Message):
    __slots__ = ("number", "level", "stakes", "next_stakes", "level_hands_left", "level_ms_left", "entrants", "players_left", "stacks", "prizes", "tickets", "registration_open")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    STAKES_FIELD_NUMBER: _ClassVar[int]
    NEXT_STAKES_FIELD_NUMBER: _ClassVar[int]
    LEVEL_HANDS_LEFT_FIELD_NUMBER: _ClassVar[int]
    LEVEL_MS_LEFT_FIELD_NUMBER: _ClassVar[int]
    ENTRANTS_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_LEFT_FIELD_NUMBER: _ClassVar[int]
    STACKS_FIELD_NUMBER: _ClassVar[int]
    PRIZES_FIELD_NUMBER: _ClassVar[int]
    TICKETS_FIELD_NUMBER: _ClassVar[int]
    REGISTRATION_OPEN_FIELD_NUMBER: _ClassVar[int]
    number: int
    level: int
    stakes: Stakes
    next_stakes: Stakes
    level_hands_left: int
    level_ms_left: int
    entrants: int
    players_left: int
    stacks: _containers.RepeatedScalarFieldContainer[int]
    prizes: _containers.RepeatedScalarFieldContainer[int]
    tickets: int
    registration_open: bool
    def __init__(self, number: _Optional[int] = ..., level: _Optional[int] = ..., stakes: _Optional[_Union[Stakes, _Mapping]] = ..., next_stakes: _Optional[_Union[Stakes, _Mapping]] = ..., level_hands_left: _Optional[int] = ..., level_ms_left: _Optional[int] = ..., entrants: _Optional[int] = ..., players_left: _Optional[int] = ..., stacks: _Optional[_Iterable[int]] = ..., prizes: _Optional[_Iterable[int]] = ..., tickets: _Optional[int] = ..., registration_open: bool = ...) -> None: ...

class Stakes(_message.Message):
    __slots__ = ("small_blind", "big_blind", "ante", "big_blind_ante")
    SMALL_BLIND_FIELD_NUMBER: _ClassVar[int]
    BIG_BLIND_FIELD_NUMBER: _ClassVar[int]
    ANTE_FIELD_NUMBER: _ClassVar[int]
    BIG_BLIND_ANTE_FIELD_NUMBER: _ClassVar[int]
    small_blind: int
    big_blind: int
    ante: int
    big_blind_ante: int
    def __init__(self, small_blind: _Optional[int] = ..., big_blind: _Optional[int] = ..., ante: _Optional[int] = ..., big_blind_ante: _Optional[int] = ...) -> None: ...
