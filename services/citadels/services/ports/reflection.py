"""gRPC reflection, v1 and v1alpha, with the comments and JSON names that generated code omits."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from grpc_reflection.v1alpha import reflection, reflection_pb2

from citadels.services.describing.declarations import image

# The two versions differ only in their names, and the library has just the older.
SERVICES = "grpc.reflection.v1.ServerReflection", "grpc.reflection.v1alpha.ServerReflection"


class Reflection:
    def __init__(self, services: Sequence[str]) -> None:
        self._plain: Any = reflection.aio.ReflectionServicer([*services, *SERVICES])
        self._v1: Any = reflection.aio.ReflectionServicer([], _pool_of_v1())
        self._whole = {file.name: file.SerializeToString() for file in image().file}

    async def answer(self, body: bytes) -> bytes:
        request = reflection_pb2.ServerReflectionRequest.FromString(body)
        wanted = request.file_containing_symbol or request.file_by_filename.replace("/", ".")
        servicer = self._v1 if wanted.startswith("grpc.reflection.v1.") else self._plain
        [response] = [one async for one in servicer.ServerReflectionInfo(_only(request), None)]
        found = response.file_descriptor_response.file_descriptor_proto
        for index, file in enumerate(found):
            found[index] = self._whole.get(FileDescriptorProto.FromString(file).name, file)
        return bytes(response.SerializeToString())


async def _only(request: Any) -> AsyncIterator[Any]:
    yield request


def _pool_of_v1() -> DescriptorPool:
    file = FileDescriptorProto.FromString(reflection_pb2.DESCRIPTOR.serialized_pb)
    file.name, file.package = "grpc/reflection/v1/reflection.proto", "grpc.reflection.v1"
    file.ClearField("options")
    for field in (field for message in file.message_type for field in message.field):
        if field.type_name:
            field.type_name = field.type_name.replace("v1alpha", "v1")
    for method in file.service[0].method:
        method.input_type = method.input_type.replace("v1alpha", "v1")
        method.output_type = method.output_type.replace("v1alpha", "v1")
    pool = DescriptorPool()
    pool.AddSerializedFile(file.SerializeToString())
    return pool
