"""gRPC reflection, with the comments and JSON names that generated code leaves out."""

from collections.abc import AsyncIterator, Sequence
from importlib.resources import files
from typing import Any

import grpc
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc


class _Reflection:
    def __init__(self, services: Sequence[str]) -> None:
        self._plain: Any = reflection.aio.ReflectionServicer(services)
        image = FileDescriptorSet.FromString((files("citadels.v1") / "api.binpb").read_bytes())
        self._whole = {file.name: file.SerializeToString() for file in image.file}

    async def ServerReflectionInfo(self, requests: Any, context: Any) -> AsyncIterator[Any]:
        async for response in self._plain.ServerReflectionInfo(requests, context):
            found = response.file_descriptor_response.file_descriptor_proto
            for index, file in enumerate(found):
                found[index] = self._whole.get(FileDescriptorProto.FromString(file).name, file)
            yield response


def add_reflection(server: grpc.aio.Server, services: Sequence[str]) -> None:
    servicer = _Reflection([*services, reflection.SERVICE_NAME])
    reflection_pb2_grpc.add_ServerReflectionServicer_to_server(servicer, server)  # type: ignore[no-untyped-call]
