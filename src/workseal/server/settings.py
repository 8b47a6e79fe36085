"""The server's settings, from WORKSEAL_* variables. docs/configuration.md describes each."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, PositiveInt, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from workseal.identity.actor_ids import check_actor_id
from workseal.identity.errors import IdentityError
from workseal.server.origins import read_origin
from workseal.text import meaning


def _split(value: object) -> object:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return value


CommaList = Annotated[list[str], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WORKSEAL_", env_ignore_empty=True)

    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr = SecretStr("")
    neo4j_database: str = "neo4j"
    bolt_port: Annotated[int, Field(ge=1, le=65535)] | None = None
    processes: Annotated[int, Field(ge=1, le=64)] = 1
    operators: CommaList = []
    analysts: CommaList = []
    cypher_seconds: Annotated[float, Field(ge=0.1, le=600)] = 10
    allowed_hosts: CommaList = []
    allowed_origins: CommaList = []
    public_url: str | None = None
    identity_file: Path | None = None
    actor_rate: PositiveInt = 1000
    unverified_rate: PositiveInt = 20
    unverified_burst: PositiveInt = 200
    max_reads: PositiveInt = 1024
    max_sockets: PositiveInt = 512
    metrics_token: SecretStr | None = None
    log_requests: bool = False
    embedding_model: str | None = None

    @property
    def model_name(self) -> str | None:
        """The embedding model to load, if any. With the extra installed, there is a default."""
        if self.embedding_model is None:
            return meaning.DEFAULT_MODEL if meaning.is_installed() else None
        return None if self.embedding_model.lower() == "off" else self.embedding_model

    @field_validator("operators", "analysts")
    @classmethod
    def _are_actor_ids(cls, ids: list[str]) -> list[str]:
        for actor_id in ids:
            try:
                check_actor_id(actor_id)
            except IdentityError as error:
                raise ValueError(f"{actor_id}: {error}") from error
        return ids

    @field_validator("allowed_origins")
    @classmethod
    def _are_origins(cls, origins: list[str]) -> list[str]:
        return [read_origin(origin) for origin in origins]

    @field_validator("public_url")
    @classmethod
    def _is_url(cls, url: str | None) -> str | None:
        if url and (urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname):
            raise ValueError("give a URL such as https://work.example.com")
        return url and url.rstrip("/")


# The variables that are stored for the local server's next start. An outside Neo4j's address and
# login are never among them.
KEPT_VARIABLES = tuple(
    f"WORKSEAL_{name.upper()}" for name in Settings.model_fields if not name.startswith("neo4j_")
)
