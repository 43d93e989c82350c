"""The parts of protobuf's encoding that the SDK writes or reads by hand, for speed."""

VARINT = 0
LENGTH_DELIMITED = 2

BYTES = [bytes([byte]) for byte in range(256)]


def tag(field_number: int, wire_type: int) -> bytes:
    """Returns what comes before a field's value."""
    return varint(field_number << 3 | wire_type)


def varint(number: int) -> bytes:
    return BYTES[number] if number < 0x80 else BYTES[number & 0x7F | 0x80] + varint(number >> 7)
