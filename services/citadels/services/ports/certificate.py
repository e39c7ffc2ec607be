"""The node's TLS certificate. New connections get a renewed one, with no restart."""

import ssl
from pathlib import Path
from typing import Any

import grpc

from citadels.services.runtime.logs import log


class Certificate:
    """One port's use of the two files, which `sockets.check` has found sound."""

    def __init__(self, chain: Path, key: Path) -> None:
        self._chain, self._key = chain, key
        self._read = self._contents()

    def grpc_credentials(self) -> grpc.ServerCredentials:
        def configuration() -> grpc.ServerCertificateConfiguration:
            return grpc.ssl_server_certificate_configuration([self._read])

        def if_renewed() -> Any:  # gRPC takes None for no change, which its stubs leave out
            return configuration() if self._is_renewed() else None

        return grpc.dynamic_ssl_server_credentials(configuration(), if_renewed)

    def keep_up(self, context: ssl.SSLContext) -> None:
        if self._is_renewed():
            context.load_cert_chain(self._chain, self._key, password="")

    def _is_renewed(self) -> bool:
        """Files that do not fit together, as in the middle of a renewal, are passed over."""
        try:
            if (contents := self._contents()) == self._read:
                return False
            trial = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            trial.load_cert_chain(self._chain, self._key, password="")
        except OSError:
            return False
        self._read = contents
        log.info("certificate renewed")
        return True

    def _contents(self) -> tuple[bytes, bytes]:
        # OpenSSL skips a byte-order mark. gRPC does not.
        key, chain = (one.read_text("utf-8-sig", "ignore") for one in (self._key, self._chain))
        return key.encode(), chain.encode()
