from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ListStandingsRequest(_message.Message):
    __slots__ = ("event", "page_size", "page_token")
    EVENT_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    event: str
    page_size: int
    page_token: str
    def __init__(self, event: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListStandingsResponse(_message.Message):
    __slots__ = ("standings", "next_page_token")
    STANDINGS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    standings: _containers.RepeatedCompositeFieldContainer[Standing]
    next_page_token: str
    def __init__(self, standings: _Optional[_Iterable[_Union[Standing, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class Standing(_message.Message):
    __slots__ = ("name", "version", "owner", "place", "hands", "chips", "bb_per_100", "ci95", "faults", "forfeits")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    CHIPS_FIELD_NUMBER: _ClassVar[int]
    BB_PER_100_FIELD_NUMBER: _ClassVar[int]
    CI95_FIELD_NUMBER: _ClassVar[int]
    FAULTS_FIELD_NUMBER: _ClassVar[int]
    FORFEITS_FIELD_NUMBER: _ClassVar[int]
    name: str
    version: str
    owner: str
    place: int
    hands: int
    chips: int
    bb_per_100: float
    ci95: _containers.RepeatedScalarFieldContainer[float]
    faults: int
    forfeits: int
    def __init__(self, name: _Optional[str] = ..., version: _Optional[str] = ..., owner: _Optional[str] = ..., place: _Optional[int] = ..., hands: _Optional[int] = ..., chips: _Optional[int] = ..., bb_per_100: _Optional[float] = ..., ci95: _Optional[_Iterable[float]] = ..., faults: _Optional[int] = ..., forfeits: _Optional[int] = ...) -> None: ...

class ListMatchesRequest(_message.Message):
    __slots__ = ("event", "page_size", "page_token", "bot")
    EVENT_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    event: str
    page_size: int
    page_token: str
    bot: str
    def __init__(self, event: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., bot: _Optional[str] = ...) -> None: ...

class ListMatchesResponse(_message.Message):
    __slots__ = ("matches", "next_page_token")
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    matches: _containers.RepeatedCompositeFieldContainer[MatchRecord]
    next_page_token: str
    def __init__(self, matches: _Optional[_Iterable[_Union[MatchRecord, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class MatchRecord(_message.Message):
    __slots__ = ("number", "players", "seed_hash", "closed", "seed", "hands", "chips", "legs", "forfeited")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    SEED_HASH_FIELD_NUMBER: _ClassVar[int]
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    CHIPS_FIELD_NUMBER: _ClassVar[int]
    LEGS_FIELD_NUMBER: _ClassVar[int]
    FORFEITED_FIELD_NUMBER: _ClassVar[int]
    number: int
    players: _containers.RepeatedScalarFieldContainer[str]
    seed_hash: str
    closed: bool
    seed: str
    hands: int
    chips: _containers.RepeatedScalarFieldContainer[int]
    legs: int
    forfeited: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, number: _Optional[int] = ..., players: _Optional[_Iterable[str]] = ..., seed_hash: _Optional[str] = ..., closed: bool = ..., seed: _Optional[str] = ..., hands: _Optional[int] = ..., chips: _Optional[_Iterable[int]] = ..., legs: _Optional[int] = ..., forfeited: _Optional[_Iterable[int]] = ...) -> None: ...

class ListHandsRequest(_message.Message):
    __slots__ = ("event", "page_size", "page_token", "match")
    EVENT_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    event: str
    page_size: int
    page_token: str
    match: int
    def __init__(self, event: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., match: _Optional[int] = ...) -> None: ...

class ListHandsResponse(_message.Message):
    __slots__ = ("hands", "next_page_token")
    HANDS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    hands: _containers.RepeatedCompositeFieldContainer[PlayedHand]
    next_page_token: str
    def __init__(self, hands: _Optional[_Iterable[_Union[PlayedHand, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class PlayedHand(_message.Message):
    __slots__ = ("hand", "players", "payoffs", "phh", "notes")
    class NotesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: str
        def __init__(self, key: _Optional[int] = ..., value: _Optional[str] = ...) -> None: ...
    HAND_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    PAYOFFS_FIELD_NUMBER: _ClassVar[int]
    PHH_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    hand: int
    players: _containers.RepeatedScalarFieldContainer[int]
    payoffs: _containers.RepeatedScalarFieldContainer[int]
    phh: str
    notes: _containers.ScalarMap[int, str]
    def __init__(self, hand: _Optional[int] = ..., players: _Optional[_Iterable[int]] = ..., payoffs: _Optional[_Iterable[int]] = ..., phh: _Optional[str] = ..., notes: _Optional[_Mapping[int, str]] = ...) -> None: ...

class ListEventsRequest(_message.Message):
    __slots__ = ("page_size", "page_token")
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListEventsResponse(_message.Message):
    __slots__ = ("events", "next_page_token")
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedScalarFieldContainer[str]
    next_page_token: str
    def __init__(self, events: _Optional[_Iterable[str]] = ..., next_page_token: _Optional[str] = ...) -> None: ...
