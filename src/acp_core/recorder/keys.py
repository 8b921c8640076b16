"""One installation's keys. They lie apart from the database, so a copy of that opens nothing."""

from __future__ import annotations

import hmac
import os

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from acp_core.recorder import KEY_NAME, LedgerError
from acp_core.remedies import REPAIR

SIZE, _NONCE = 32, 12


class Keys:
    """The keys that sign records, wrap conversations' keys and salt fingerprints."""

    def __init__(self, folder: str, *, creates: bool = False) -> None:
        """Read the key file. Only whoever holds the database's write lock may create it."""
        self.file = os.path.join(folder, KEY_NAME)
        if creates and not os.path.exists(self.file):
            self._create()
        try:
            with open(self.file, "rb") as stream:
                seed = stream.read(SIZE + 1)
        except FileNotFoundError:
            raise LedgerError(f"{self.file} is missing", REPAIR) from None
        if len(seed) != SIZE:
            raise LedgerError(f"{self.file} is damaged: it must hold {SIZE} bytes", REPAIR)
        signing, self.wrapping, self._salt = (
            hmac.digest(seed, use, "sha256") for use in (b"sign", b"wrap", b"fingerprint")
        )
        self.signing = Ed25519PrivateKey.from_private_bytes(signing)

    def _create(self) -> None:
        draft = f"{self.file}.new"
        with open(os.open(draft, os.O_CREAT | os.O_TRUNC | os.O_WRONLY, 0o600), "wb") as stream:
            stream.write(os.urandom(SIZE))
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, self.file)  # SQLite syncs the folder before it commits

    def fingerprint(self, secret: str) -> str:
        """Return a keyed hash of a secret, which stands for it in a payload."""
        return hmac.digest(self._salt, secret.encode(errors="replace"), "sha256").hex()[:12]


def seal(key: bytes, data: bytes, label: str) -> bytes:
    """Return `data` encrypted, after its nonce. It can be unsealed only with the same `label`."""
    nonce = os.urandom(_NONCE)
    return nonce + AESGCM(key).encrypt(nonce, data, label.encode())


def unseal(key: bytes, sealed: bytes, label: str) -> bytes:
    """Return what `seal` encrypted, or raise `InvalidTag`."""
    return AESGCM(key).decrypt(sealed[:_NONCE], sealed[_NONCE:], label.encode())
