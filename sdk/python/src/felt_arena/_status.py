"""What the status at the end of a stream means to a bot's author."""

# These are gRPC's codes. `grpcio` has names for them, but a bot starts sooner without it.
OK = 0
INVALID_ARGUMENT = 3
RESOURCE_EXHAUSTED = 8
FAILED_PRECONDITION = 9
ABORTED = 10
UNAVAILABLE = 14
UNAUTHENTICATED = 16


def explain(code: int, details: str, address: str, *, has_joined: bool) -> str:
    """Words a status other than OK. `has_joined` says whether the referee had sent anything before."""
    if code in (UNAUTHENTICATED, FAILED_PRECONDITION, INVALID_ARGUMENT, RESOURCE_EXHAUSTED):
        return f"the referee refused the bot: {details}"
    if code == ABORTED:
        return f"the referee ended the match: {details}"
    if has_joined:
        return f"lost the referee at {address}: {details}"
    if "cert" in details.lower():
        return f"cannot trust {address} ({details}); if the host gave you a PEM file, name it in ARENA_CA"
    return f"no referee answers at {address} (ARENA_ADDRESS): {details}"
