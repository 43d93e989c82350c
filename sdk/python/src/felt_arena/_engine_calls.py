"""The two ways to reach the engine: over gRPC, and in this process."""

from typing import Any

from google.protobuf.message import Message

from .v1 import engine_pb2


class EngineError(Exception):
    """A call that the engine refused, or never got."""

    def __init__(self, message: str, code: str = "unknown") -> None:
        super().__init__(message)
        self.code = code
        """The gRPC status: "invalid_argument" for a wrong question, "resource_exhausted" past a limit."""


class RemoteCalls:
    """Calls the `Engine` service at an address. `token` is empty if none is to be sent."""

    def __init__(self, address: str, token: str) -> None:
        # A bot on the native stream starts sooner without `grpcio`.
        from ._channel import open_channel
        from .v1 import engine_pb2_grpc

        self._address = address
        self._metadata = [("authorization", f"Bearer {token}")] if token else []
        self._channel = open_channel(address)
        self._stub = engine_pb2_grpc.EngineStub(self._channel)  # type: ignore[no-untyped-call]

    def call(self, method: str, request: Message) -> Any:
        import grpc

        try:
            return getattr(self._stub, method)(request, metadata=self._metadata)
        except grpc.RpcError as error:
            lost = error.code() is grpc.StatusCode.UNAVAILABLE
            problem = f"no engine answers at {self._address}: " if lost else ""
            raise EngineError(f"{problem}{error.details()}", error.code().name.lower()) from None

    def close(self) -> None:
        self._channel.close()


class LocalCalls:
    """Has `felt_arena_sim` answer the same calls."""

    def __init__(self) -> None:
        try:
            from felt_arena_sim._for_sdk import answer_engine_call
        except ModuleNotFoundError:
            remedy = "start `arena engine`, and give Engine() its address, or install felt-arena-sim"
            raise ValueError(f"ARENA_ADDRESS is not set; {remedy}") from None
        self._answer = answer_engine_call

    def call(self, method: str, request: Message) -> Any:
        try:
            response = self._answer(method, request.SerializeToString())
        except ValueError as error:
            raise EngineError(str(error), "invalid_argument") from None
        return getattr(engine_pb2, f"{method}Response").FromString(response)

    def close(self) -> None:
        """There is nothing to release."""
