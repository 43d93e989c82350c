from felt_arena.v1 import formats_pb2 as _formats_pb2
from felt_arena.v1 import table_pb2 as _table_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class FaultCode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FAULT_CODE_UNSPECIFIED: _ClassVar[FaultCode]
    FAULT_CODE_TIMEOUT: _ClassVar[FaultCode]
    FAULT_CODE_NO_ACTION: _ClassVar[FaultCode]
    FAULT_CODE_WRONG_ACTION: _ClassVar[FaultCode]
    FAULT_CODE_FOLD_NOT_ALLOWED: _ClassVar[FaultCode]
    FAULT_CODE_RAISE_NOT_ALLOWED: _ClassVar[FaultCode]
    FAULT_CODE_RAISE_TOO_SMALL: _ClassVar[FaultCode]
    FAULT_CODE_RAISE_TOO_LARGE: _ClassVar[FaultCode]
    FAULT_CODE_UNREADABLE_CARDS: _ClassVar[FaultCode]
    FAULT_CODE_CARD_NOT_HELD: _ClassVar[FaultCode]
    FAULT_CODE_CARD_REPEATED: _ClassVar[FaultCode]
    FAULT_CODE_TOO_MANY_DISCARDS: _ClassVar[FaultCode]
    FAULT_CODE_NO_DECLARATION: _ClassVar[FaultCode]
    FAULT_CODE_REPEATED_REPLY: _ClassVar[FaultCode]
    FAULT_CODE_UNKNOWN_TURN: _ClassVar[FaultCode]
    FAULT_CODE_UNEXPECTED_MESSAGE: _ClassVar[FaultCode]
    FAULT_CODE_DISCONNECTED: _ClassVar[FaultCode]
    FAULT_CODE_UNRESPONSIVE: _ClassVar[FaultCode]
    FAULT_CODE_FLOODING: _ClassVar[FaultCode]
    FAULT_CODE_WRONG_REQUEST: _ClassVar[FaultCode]
    FAULT_CODE_BUY_IN_OUT_OF_RANGE: _ClassVar[FaultCode]
    FAULT_CODE_MALFORMED_MIX: _ClassVar[FaultCode]
    FAULT_CODE_REPAIRED: _ClassVar[FaultCode]
FAULT_CODE_UNSPECIFIED: FaultCode
FAULT_CODE_TIMEOUT: FaultCode
FAULT_CODE_NO_ACTION: FaultCode
FAULT_CODE_WRONG_ACTION: FaultCode
FAULT_CODE_FOLD_NOT_ALLOWED: FaultCode
FAULT_CODE_RAISE_NOT_ALLOWED: FaultCode
FAULT_CODE_RAISE_TOO_SMALL: FaultCode
FAULT_CODE_RAISE_TOO_LARGE: FaultCode
FAULT_CODE_UNREADABLE_CARDS: FaultCode
FAULT_CODE_CARD_NOT_HELD: FaultCode
FAULT_CODE_CARD_REPEATED: FaultCode
FAULT_CODE_TOO_MANY_DISCARDS: FaultCode
FAULT_CODE_NO_DECLARATION: FaultCode
FAULT_CODE_REPEATED_REPLY: FaultCode
FAULT_CODE_UNKNOWN_TURN: FaultCode
FAULT_CODE_UNEXPECTED_MESSAGE: FaultCode
FAULT_CODE_DISCONNECTED: FaultCode
FAULT_CODE_UNRESPONSIVE: FaultCode
FAULT_CODE_FLOODING: FaultCode
FAULT_CODE_WRONG_REQUEST: FaultCode
FAULT_CODE_BUY_IN_OUT_OF_RANGE: FaultCode
FAULT_CODE_MALFORMED_MIX: FaultCode
FAULT_CODE_REPAIRED: FaultCode

class PlayRequest(_message.Message):
    __slots__ = ("hello", "replies")
    HELLO_FIELD_NUMBER: _ClassVar[int]
    REPLIES_FIELD_NUMBER: _ClassVar[int]
    hello: Hello
    replies: Replies
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., replies: _Optional[_Union[Replies, _Mapping]] = ...) -> None: ...

class PlayResponse(_message.Message):
    __slots__ = ("match_start", "batch", "match_end", "welcome")
    MATCH_START_FIELD_NUMBER: _ClassVar[int]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    MATCH_END_FIELD_NUMBER: _ClassVar[int]
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    match_start: MatchStart
    batch: Batch
    match_end: MatchEnd
    welcome: Welcome
    def __init__(self, match_start: _Optional[_Union[MatchStart, _Mapping]] = ..., batch: _Optional[_Union[Batch, _Mapping]] = ..., match_end: _Optional[_Union[MatchEnd, _Mapping]] = ..., welcome: _Optional[_Union[Welcome, _Mapping]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ("protocol_version", "token", "games", "max_tables", "max_batch", "skip_results", "version")
    PROTOCOL_VERSION_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    MAX_TABLES_FIELD_NUMBER: _ClassVar[int]
    MAX_BATCH_FIELD_NUMBER: _ClassVar[int]
    SKIP_RESULTS_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    protocol_version: int
    token: str
    games: _containers.RepeatedScalarFieldContainer[str]
    max_tables: int
    max_batch: int
    skip_results: bool
    version: str
    def __init__(self, protocol_version: _Optional[int] = ..., token: _Optional[str] = ..., games: _Optional[_Iterable[str]] = ..., max_tables: _Optional[int] = ..., max_batch: _Optional[int] = ..., skip_results: bool = ..., version: _Optional[str] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ("grace_ms",)
    GRACE_MS_FIELD_NUMBER: _ClassVar[int]
    grace_ms: int
    def __init__(self, grace_ms: _Optional[int] = ...) -> None: ...

class MatchStart(_message.Message):
    __slots__ = ("rules", "hands", "tables", "player", "clock", "seed_hash", "format", "buy_in", "resumed", "opponent_ids", "max_note_bytes")
    RULES_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    TABLES_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    CLOCK_FIELD_NUMBER: _ClassVar[int]
    SEED_HASH_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    BUY_IN_FIELD_NUMBER: _ClassVar[int]
    RESUMED_FIELD_NUMBER: _ClassVar[int]
    OPPONENT_IDS_FIELD_NUMBER: _ClassVar[int]
    MAX_NOTE_BYTES_FIELD_NUMBER: _ClassVar[int]
    rules: _table_pb2.Rules
    hands: int
    tables: int
    player: int
    clock: Clock
    seed_hash: str
    format: _formats_pb2.Format
    buy_in: _formats_pb2.BuyIn
    resumed: bool
    opponent_ids: _containers.RepeatedScalarFieldContainer[str]
    max_note_bytes: int
    def __init__(self, rules: _Optional[_Union[_table_pb2.Rules, _Mapping]] = ..., hands: _Optional[int] = ..., tables: _Optional[int] = ..., player: _Optional[int] = ..., clock: _Optional[_Union[Clock, _Mapping]] = ..., seed_hash: _Optional[str] = ..., format: _Optional[_Union[_formats_pb2.Format, str]] = ..., buy_in: _Optional[_Union[_formats_pb2.BuyIn, _Mapping]] = ..., resumed: bool = ..., opponent_ids: _Optional[_Iterable[str]] = ..., max_note_bytes: _Optional[int] = ...) -> None: ...

class Clock(_message.Message):
    __slots__ = ("decision_ms", "time_bank_ms", "max_batch")
    DECISION_MS_FIELD_NUMBER: _ClassVar[int]
    TIME_BANK_MS_FIELD_NUMBER: _ClassVar[int]
    MAX_BATCH_FIELD_NUMBER: _ClassVar[int]
    decision_ms: int
    time_bank_ms: int
    max_batch: int
    def __init__(self, decision_ms: _Optional[int] = ..., time_bank_ms: _Optional[int] = ..., max_batch: _Optional[int] = ...) -> None: ...

class Batch(_message.Message):
    __slots__ = ("turns", "results", "faults", "time_bank_ms", "notices", "number")
    TURNS_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    FAULTS_FIELD_NUMBER: _ClassVar[int]
    TIME_BANK_MS_FIELD_NUMBER: _ClassVar[int]
    NOTICES_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    turns: _containers.RepeatedCompositeFieldContainer[_table_pb2.Turn]
    results: _containers.RepeatedCompositeFieldContainer[_table_pb2.HandResult]
    faults: _containers.RepeatedCompositeFieldContainer[Fault]
    time_bank_ms: int
    notices: _containers.RepeatedCompositeFieldContainer[_formats_pb2.Notice]
    number: int
    def __init__(self, turns: _Optional[_Iterable[_Union[_table_pb2.Turn, _Mapping]]] = ..., results: _Optional[_Iterable[_Union[_table_pb2.HandResult, _Mapping]]] = ..., faults: _Optional[_Iterable[_Union[Fault, _Mapping]]] = ..., time_bank_ms: _Optional[int] = ..., notices: _Optional[_Iterable[_Union[_formats_pb2.Notice, _Mapping]]] = ..., number: _Optional[int] = ...) -> None: ...

class Replies(_message.Message):
    __slots__ = ("replies", "requests")
    REPLIES_FIELD_NUMBER: _ClassVar[int]
    REQUESTS_FIELD_NUMBER: _ClassVar[int]
    replies: _containers.RepeatedCompositeFieldContainer[Reply]
    requests: _containers.RepeatedCompositeFieldContainer[_formats_pb2.Request]
    def __init__(self, replies: _Optional[_Iterable[_Union[Reply, _Mapping]]] = ..., requests: _Optional[_Iterable[_Union[_formats_pb2.Request, _Mapping]]] = ...) -> None: ...

class Reply(_message.Message):
    __slots__ = ("turn_id", "action", "mix", "note", "repair")
    TURN_ID_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    MIX_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    REPAIR_FIELD_NUMBER: _ClassVar[int]
    turn_id: int
    action: _table_pb2.Action
    mix: _containers.RepeatedCompositeFieldContainer[Choice]
    note: str
    repair: str
    def __init__(self, turn_id: _Optional[int] = ..., action: _Optional[_Union[_table_pb2.Action, _Mapping]] = ..., mix: _Optional[_Iterable[_Union[Choice, _Mapping]]] = ..., note: _Optional[str] = ..., repair: _Optional[str] = ...) -> None: ...

class Spot(_message.Message):
    __slots__ = ("match_start", "turn", "played")
    MATCH_START_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    match_start: MatchStart
    turn: _table_pb2.Turn
    played: _table_pb2.Action
    def __init__(self, match_start: _Optional[_Union[MatchStart, _Mapping]] = ..., turn: _Optional[_Union[_table_pb2.Turn, _Mapping]] = ..., played: _Optional[_Union[_table_pb2.Action, _Mapping]] = ...) -> None: ...

class Choice(_message.Message):
    __slots__ = ("action", "probability")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    action: _table_pb2.Action
    probability: float
    def __init__(self, action: _Optional[_Union[_table_pb2.Action, _Mapping]] = ..., probability: _Optional[float] = ...) -> None: ...

class MatchEnd(_message.Message):
    __slots__ = ("results", "faults", "hands", "chips", "notices")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    FAULTS_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    CHIPS_FIELD_NUMBER: _ClassVar[int]
    NOTICES_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[_table_pb2.HandResult]
    faults: _containers.RepeatedCompositeFieldContainer[Fault]
    hands: int
    chips: _containers.RepeatedScalarFieldContainer[int]
    notices: _containers.RepeatedCompositeFieldContainer[_formats_pb2.Notice]
    def __init__(self, results: _Optional[_Iterable[_Union[_table_pb2.HandResult, _Mapping]]] = ..., faults: _Optional[_Iterable[_Union[Fault, _Mapping]]] = ..., hands: _Optional[int] = ..., chips: _Optional[_Iterable[int]] = ..., notices: _Optional[_Iterable[_Union[_formats_pb2.Notice, _Mapping]]] = ...) -> None: ...

class Fault(_message.Message):
    __slots__ = ("code", "detail", "turn_id", "hand")
    CODE_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    TURN_ID_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    code: FaultCode
    detail: str
    turn_id: int
    hand: int
    def __init__(self, code: _Optional[_Union[FaultCode, str]] = ..., detail: _Optional[str] = ..., turn_id: _Optional[int] = ..., hand: _Optional[int] = ...) -> None: ...
