"""The stubs of the `arena.v1` protocol: `referee_pb2`, `referee_pb2_grpc` and `table_pb2`."""
