from felt_arena.v1 import referee_pb2 as _referee_pb2
from felt_arena.v1 import table_pb2 as _table_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RankRequest(_message.Message):
    __slots__ = ("ranking", "holdings")
    RANKING_FIELD_NUMBER: _ClassVar[int]
    HOLDINGS_FIELD_NUMBER: _ClassVar[int]
    ranking: str
    holdings: _containers.RepeatedCompositeFieldContainer[Holding]
    def __init__(self, ranking: _Optional[str] = ..., holdings: _Optional[_Iterable[_Union[Holding, _Mapping]]] = ...) -> None: ...

class Holding(_message.Message):
    __slots__ = ("hole", "board")
    HOLE_FIELD_NUMBER: _ClassVar[int]
    BOARD_FIELD_NUMBER: _ClassVar[int]
    hole: str
    board: str
    def __init__(self, hole: _Optional[str] = ..., board: _Optional[str] = ...) -> None: ...

class RankResponse(_message.Message):
    __slots__ = ("ranked",)
    RANKED_FIELD_NUMBER: _ClassVar[int]
    ranked: _containers.RepeatedCompositeFieldContainer[Ranked]
    def __init__(self, ranked: _Optional[_Iterable[_Union[Ranked, _Mapping]]] = ...) -> None: ...

class Ranked(_message.Message):
    __slots__ = ("strength", "name", "low_strength", "low_name")
    STRENGTH_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    LOW_STRENGTH_FIELD_NUMBER: _ClassVar[int]
    LOW_NAME_FIELD_NUMBER: _ClassVar[int]
    strength: int
    name: str
    low_strength: int
    low_name: str
    def __init__(self, strength: _Optional[int] = ..., name: _Optional[str] = ..., low_strength: _Optional[int] = ..., low_name: _Optional[str] = ...) -> None: ...

class EquityRequest(_message.Message):
    __slots__ = ("game", "matchups")
    GAME_FIELD_NUMBER: _ClassVar[int]
    MATCHUPS_FIELD_NUMBER: _ClassVar[int]
    game: str
    matchups: _containers.RepeatedCompositeFieldContainer[Matchup]
    def __init__(self, game: _Optional[str] = ..., matchups: _Optional[_Iterable[_Union[Matchup, _Mapping]]] = ...) -> None: ...

class Matchup(_message.Message):
    __slots__ = ("hands", "board", "dead", "samples", "seed")
    HANDS_FIELD_NUMBER: _ClassVar[int]
    BOARD_FIELD_NUMBER: _ClassVar[int]
    DEAD_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    hands: _containers.RepeatedScalarFieldContainer[str]
    board: str
    dead: str
    samples: int
    seed: int
    def __init__(self, hands: _Optional[_Iterable[str]] = ..., board: _Optional[str] = ..., dead: _Optional[str] = ..., samples: _Optional[int] = ..., seed: _Optional[int] = ...) -> None: ...

class EquityResponse(_message.Message):
    __slots__ = ("equities",)
    EQUITIES_FIELD_NUMBER: _ClassVar[int]
    equities: _containers.RepeatedCompositeFieldContainer[Equities]
    def __init__(self, equities: _Optional[_Iterable[_Union[Equities, _Mapping]]] = ...) -> None: ...

class Equities(_message.Message):
    __slots__ = ("shares", "deals")
    SHARES_FIELD_NUMBER: _ClassVar[int]
    DEALS_FIELD_NUMBER: _ClassVar[int]
    shares: _containers.RepeatedScalarFieldContainer[float]
    deals: int
    def __init__(self, shares: _Optional[_Iterable[float]] = ..., deals: _Optional[int] = ...) -> None: ...

class JudgeRequest(_message.Message):
    __slots__ = ("situations",)
    SITUATIONS_FIELD_NUMBER: _ClassVar[int]
    situations: _containers.RepeatedCompositeFieldContainer[Situation]
    def __init__(self, situations: _Optional[_Iterable[_Union[Situation, _Mapping]]] = ...) -> None: ...

class Situation(_message.Message):
    __slots__ = ("rules", "stacks", "cards", "board", "actions")
    RULES_FIELD_NUMBER: _ClassVar[int]
    STACKS_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    BOARD_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    rules: _table_pb2.Rules
    stacks: _containers.RepeatedScalarFieldContainer[int]
    cards: _containers.RepeatedScalarFieldContainer[str]
    board: str
    actions: _containers.RepeatedCompositeFieldContainer[_table_pb2.Action]
    def __init__(self, rules: _Optional[_Union[_table_pb2.Rules, _Mapping]] = ..., stacks: _Optional[_Iterable[int]] = ..., cards: _Optional[_Iterable[str]] = ..., board: _Optional[str] = ..., actions: _Optional[_Iterable[_Union[_table_pb2.Action, _Mapping]]] = ...) -> None: ...

class JudgeResponse(_message.Message):
    __slots__ = ("rulings",)
    RULINGS_FIELD_NUMBER: _ClassVar[int]
    rulings: _containers.RepeatedCompositeFieldContainer[Ruling]
    def __init__(self, rulings: _Optional[_Iterable[_Union[Ruling, _Mapping]]] = ...) -> None: ...

class JudgeLinesRequest(_message.Message):
    __slots__ = ("lines",)
    LINES_FIELD_NUMBER: _ClassVar[int]
    lines: _containers.RepeatedCompositeFieldContainer[Line]
    def __init__(self, lines: _Optional[_Iterable[_Union[Line, _Mapping]]] = ...) -> None: ...

class Line(_message.Message):
    __slots__ = ("rules", "stacks", "cards", "board", "actions", "turn", "seed")
    RULES_FIELD_NUMBER: _ClassVar[int]
    STACKS_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    BOARD_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    rules: _table_pb2.Rules
    stacks: _containers.RepeatedScalarFieldContainer[int]
    cards: _containers.RepeatedScalarFieldContainer[str]
    board: str
    actions: _containers.RepeatedCompositeFieldContainer[_referee_pb2.Reply]
    turn: _table_pb2.Turn
    seed: int
    def __init__(self, rules: _Optional[_Union[_table_pb2.Rules, _Mapping]] = ..., stacks: _Optional[_Iterable[int]] = ..., cards: _Optional[_Iterable[str]] = ..., board: _Optional[str] = ..., actions: _Optional[_Iterable[_Union[_referee_pb2.Reply, _Mapping]]] = ..., turn: _Optional[_Union[_table_pb2.Turn, _Mapping]] = ..., seed: _Optional[int] = ...) -> None: ...

class JudgeLinesResponse(_message.Message):
    __slots__ = ("rulings",)
    RULINGS_FIELD_NUMBER: _ClassVar[int]
    rulings: _containers.RepeatedCompositeFieldContainer[Ruling]
    def __init__(self, rulings: _Optional[_Iterable[_Union[Ruling, _Mapping]]] = ...) -> None: ...

class Ruling(_message.Message):
    __slots__ = ("turn", "payoffs", "rules")
    TURN_FIELD_NUMBER: _ClassVar[int]
    PAYOFFS_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    turn: _table_pb2.Turn
    payoffs: _containers.RepeatedScalarFieldContainer[int]
    rules: _table_pb2.Rules
    def __init__(self, turn: _Optional[_Union[_table_pb2.Turn, _Mapping]] = ..., payoffs: _Optional[_Iterable[int]] = ..., rules: _Optional[_Union[_table_pb2.Rules, _Mapping]] = ...) -> None: ...
