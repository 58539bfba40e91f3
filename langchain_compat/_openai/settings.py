"""The fields that say where a request goes and with which key, for every OpenAI class."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib.util import find_spec
from operator import attrgetter
from typing import Any, ClassVar
from urllib.parse import quote, urlsplit

from pydantic import ConfigDict, Field, PrivateAttr, model_validator
from typing_extensions import Self

from langchain_compat._openai.calls import sdk_arguments
from langchain_compat._openai.clients import LazySdkClient, SdkConnection, openai_sdk
from langchain_compat._openai.keys import assigned_key, marked_if_ambient, reveal_secret, sdk_global
from langchain_compat._openai.sdk0.as_client import is_old_client, replaced_old_client
from langchain_compat._seam import ASYNC, IO, SYNC, CompatModel, run_sync, written_before
from langchain_compat.errors import MissingKeyError

AZURE_API_TYPES = frozenset({"azure", "azure_ad", "azuread"})

# openai 0.x took these with each request, so old programs put them among the model's keywords.
_SDK_0_KEYWORDS = {
    "api_key": "openai_api_key",
    "api_base": "openai_api_base",
    "api_type": "openai_api_type",
    "api_version": "openai_api_version",
    "organization": "openai_organization",
}
_CLIENT_FIELDS = {"client": False, "async_client": True, "root_client": False, "root_async_client": True}


class OpenAIAccess(CompatModel):
    """Address, key and transport. A change to one of these fields holds from the next request."""

    model_config = ConfigDict(populate_by_name=True, hide_input_in_errors=True)
    __released_validators__ = ("validate_environment",)

    sdk_resource: ClassVar[str]
    """The part of the SDK client that serves this class."""
    environment_names: ClassVar[dict[str, tuple[str, ...]]] = {
        "openai_api_key": ("OPENAI_API_KEY",),
        "openai_api_base": ("OPENAI_API_BASE",),
        "openai_organization": ("OPENAI_ORG_ID", "OPENAI_ORGANIZATION"),
        "openai_proxy": ("OPENAI_PROXY",),
    }
    warns_of_unknown_keywords: ClassVar[bool] = True

    client: Any = Field(default=None, exclude=True, repr=False)
    async_client: Any = Field(default=None, exclude=True, repr=False)
    openai_api_key: Any = Field(default=None, alias="api_key", exclude=True, repr=False)
    openai_api_base: str | None = Field(default=None, alias="base_url")
    openai_organization: str | None = Field(default=None, alias="organization")
    openai_proxy: str | None = None
    openai_api_type: str | None = None
    openai_api_version: str | None = Field(default=None, alias="api_version")
    request_timeout: Any = Field(default=None, alias="timeout")
    """Seconds, a (connect, read) pair or an httpx timeout. None is ten minutes."""
    max_retries: int | None = 2
    default_headers: Mapping[str, str] | None = Field(default=None, repr=False)
    default_query: Mapping[str, object] | None = None
    http_client: Any = Field(default=None, exclude=True, repr=False)
    http_async_client: Any = Field(default=None, exclude=True, repr=False)
    model_kwargs: dict[str, Any] = Field(default_factory=dict)
    tiktoken_model_name: str | None = None

    _ambient_base_url: str | None = PrivateAttr(default=None)
    _connected: SdkConnection | None = PrivateAttr(default=None)

    def __init__(self, **values: Any) -> None:
        # Checked here and not in a validator, where pydantic would wrap the one clear line in several.
        super().__init__(**values)
        self._check_options()
        for name in self.environment_names.keys() & {"openai_api_key", "azure_ad_token"}:
            vars(self)[name] = marked_if_ambient(vars(self)[name], self.environment_names[name], values)
        if self.max_retries == 2 and "max_retries" not in self.model_fields_set and written_before("two_retries"):
            vars(self)["max_retries"] = 6
        self._ambient_base_url = os.environ.get("OPENAI_BASE_URL") or None
        for name in ("client", "async_client"):
            held = vars(self).get(name)
            # What a subclass's validator put there is for that subclass's own methods.
            if held is values.get(name) or type(held).__name__ == "APIRemovedInV1Proxy":
                vars(self)[name] = self._usable(held)
        given = self.client is not None or self.async_client is not None
        if not given and "openai" not in sys.modules and find_spec("openai") is None:
            openai_sdk()
        connection = self._connection()
        if not given:
            self._check_connection(connection)
        self._connect(connection)
        if not getattr(self, "streaming", True):
            # langchain-core 1.x reads an explicit False as "never stream", which `stream()` did not mean before.
            self.__pydantic_fields_set__.discard("streaming")

    @model_validator(mode="before")
    @classmethod
    def build_extra(cls, values: Any) -> Any:
        """Give each keyword its field, send the unknown ones to `model_kwargs`, and fill gaps from the environment."""
        if not isinstance(values, dict):
            return values
        fields = cls.model_fields
        spellings = {**_SDK_0_KEYWORDS, **{field.alias: name for name, field in fields.items() if field.alias}}
        extra = dict(values.get("model_kwargs") or {})
        if twice := [key for key in values if key in extra]:
            raise ValueError(f"Found {twice[0]} supplied twice.")
        known: dict[str, Any] = {}
        for key, value in [*extra.items(), *values.items()]:
            name = key if key in fields else spellings.get(key)
            if name is None:
                if key not in extra and cls.warns_of_unknown_keywords:
                    warnings.warn(f"WARNING! {key} is not default parameter; it went to model_kwargs.", stacklevel=2)
                extra[key] = value
            else:
                extra.pop(key, None)
                if name not in known or (key != name and value is not None):  # The alias wins, as in pydantic.
                    known[name] = reveal_secret(value)
        if extra or "model_kwargs" in known:
            known["model_kwargs"] = extra
        cls._read_environment(known)
        return known

    @classmethod
    def _read_environment(cls, values: dict[str, Any]) -> None:
        for name, variables in cls.environment_names.items():
            field = cls.model_fields[name]
            if not (values.get(name) or field.default_factory or (field.default and not field.is_required())):
                found: Any = next(filter(None, map(os.environ.get, variables)), None)
                if found := found or (name == "openai_api_key" and assigned_key()):
                    values[name] = found

    def _check_options(self) -> None:
        """Refuse settings that cannot go together."""

    def _usable(self, client: Any) -> Any:
        """Old releases ignored `client`, so programs passed anything to quiet their type checker."""
        if client is None or isinstance(client, LazySdkClient):
            return client
        if type(client).__name__ == "APIRemovedInV1Proxy" or is_old_client(client):
            return None
        if hasattr(client, "create"):
            return client
        return attrgetter(self.sdk_resource)(client) if hasattr(client, "embeddings") else None

    def _connection(self) -> SdkConnection:
        proxy = self.openai_proxy or sdk_global("proxy")
        base_url = self.openai_api_base or sdk_global("api_base") or sdk_global("base_url") or self._ambient_base_url
        connection = SdkConnection(
            base_url=base_url and str(base_url),
            organization=self.openai_organization or sdk_global("organization"),
            timeout=self.request_timeout,
            max_retries=self.max_retries,
            api_key=reveal_secret(self.openai_api_key) or None,
            proxy=(proxy.get("https") or proxy.get("http")) if isinstance(proxy, dict) else proxy,
            headers=dict(self.default_headers or ()),
            query=dict(self.default_query or ()),
            http_client=self.http_client,
            http_async_client=self.http_async_client,
        )
        return self._through_azure(connection) if self._is_azure() else connection

    def _api_type(self) -> str:
        return str(self.openai_api_type or os.environ.get("OPENAI_API_TYPE") or sdk_global("api_type")).lower()

    def _deployment(self) -> str | None:
        return self.model_kwargs.get("engine") or self.model_kwargs.get("deployment_id")

    def _is_azure(self) -> bool:
        # With openai 0.x the plain classes reached Azure too, given an API type and an `engine`.
        return bool(self._deployment()) and self._api_type() in AZURE_API_TYPES

    def _azure_address(self, address: str | None) -> str | None:
        if not address or "/openai" in urlsplit(address).path:
            return address
        return address.rstrip("/") + "/openai"

    def _through_azure(self, connection: SdkConnection) -> SdkConnection:
        address, deployment = self._azure_address(connection.base_url), self._deployment()
        if address and deployment and "/deployments/" not in address:
            address = f"{address.rstrip('/')}/deployments/{quote(deployment, safe='')}"
        version = self.openai_api_version or os.environ.get("OPENAI_API_VERSION") or sdk_global("api_version")
        token = connection.api_key if self._api_type() in ("azure_ad", "azuread") else None
        return replace(connection, base_url=address, azure_version=version, azure_token=token)

    def _check_connection(self, connection: SdkConnection) -> None:
        name = type(self).__name__
        providers = connection.azure_token_provider or connection.azure_async_token_provider
        if not (connection.api_key or connection.azure_token or providers):
            variables = " or ".join(self.environment_names["openai_api_key"])
            raise MissingKeyError(f"Did not find openai_api_key for {name}; set {variables}, or pass openai_api_key=.")
        if self._is_azure() and not connection.base_url:
            raise ValueError(f"{name} has no address; set AZURE_OPENAI_ENDPOINT, or pass azure_endpoint=.")
        if self._is_azure() and not connection.azure_version:
            raise ValueError(f"{name} has no API version; set OPENAI_API_VERSION, or pass openai_api_version=.")

    def _connect(self, connection: SdkConnection) -> None:
        """Put lazy clients in the fields that hold neither the user's own nor another model's."""
        built: dict[Any, Any] = {}
        fields = vars(self)
        for name, is_async in _CLIENT_FIELDS.items():
            held = fields.get(name, False)
            if held is None or (isinstance(held, LazySdkClient) and held._connection == self._connected):
                path = "" if name.startswith("root") else self.sdk_resource
                fields[name] = LazySdkClient(connection, is_async, path, built)
        self._connected = connection

    def _resource(self, io: IO) -> Any:
        name = "async_client" if io.is_async else "client"
        client = getattr(self, name)
        if client is not None and not isinstance(client, LazySdkClient) and not is_old_client(client):
            return client
        connection = self._connection()
        if replaced := replaced_old_client(self.sdk_resource, connection, is_async=io.is_async):
            return replaced
        if is_old_client(self.client):  # From a pickle, or there for a subclass's own methods.
            connection = replace(connection, base_url=connection.base_url or openai_sdk().api_base)
            return LazySdkClient(connection, io.is_async, self.sdk_resource).resolve()
        if client is None or connection != self._connected:
            self._connect(connection)
        client = getattr(self, name)
        if client._connection == connection:
            self._check_connection(connection)
        return client.resolve()

    async def _create(self, io: IO, params: dict[str, Any], resource: Any = None) -> Any:
        create = (resource or self._resource(io)).create
        return await io.wait(create(**sdk_arguments(create, params)))

    def completion_with_retry(self, run_manager: Any = None, **kwargs: Any) -> Any:
        """Send a request as it is, and return the SDK's reply. The SDK retries."""
        return run_sync(self._create(SYNC, kwargs))

    async def acompletion_with_retry(self, run_manager: Any = None, **kwargs: Any) -> Any:
        return await self._create(ASYNC, kwargs)

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        """A copy shares the clients that the user supplied, which hold locks and sockets."""
        memo = {} if memo is None else memo
        for name in (*_CLIENT_FIELDS, "http_client", "http_async_client"):
            if (held := vars(self).get(name)) is not None and not isinstance(held, LazySdkClient):
                memo.setdefault(id(held), held)
        return super().__deepcopy__(memo)

    @property
    def lc_secrets(self) -> dict[str, str]:
        return {"openai_api_key": "OPENAI_API_KEY"}

    @property
    def lc_attributes(self) -> dict[str, Any]:
        names = ("openai_organization", "openai_api_base", "openai_proxy")
        return {name: value for name in names if (value := getattr(self, name))}


class AzureAccess(OpenAIAccess):
    """Azure's address and credentials, in the spelling of any release."""

    environment_names: ClassVar[dict[str, tuple[str, ...]]] = {
        "openai_api_key": ("AZURE_OPENAI_API_KEY", "OPENAI_API_KEY"),
        "azure_ad_token": ("AZURE_OPENAI_AD_TOKEN",),
        "openai_api_version": ("OPENAI_API_VERSION",),
        "openai_api_type": ("OPENAI_API_TYPE",),
        "openai_organization": ("OPENAI_ORG_ID", "OPENAI_ORGANIZATION"),
        "openai_proxy": ("OPENAI_PROXY",),
    }

    azure_endpoint: str | None = None
    azure_ad_token: Any = Field(default=None, exclude=True, repr=False)
    azure_ad_token_provider: Callable[[], str] | None = None
    azure_ad_async_token_provider: Callable[[], Any] | None = None
    validate_base_url: bool = True
    """False takes `openai_api_base` as it is, without adding `/openai`."""

    @classmethod
    def _read_environment(cls, values: dict[str, Any]) -> None:
        super()._read_environment(values)
        values["openai_api_type"] = values.get("openai_api_type") or sdk_global("api_type") or "azure"
        addresses = {"azure_endpoint": "AZURE_OPENAI_ENDPOINT", "openai_api_base": "OPENAI_API_BASE"}
        for name, variable in addresses.items():
            if os.environ.get(variable) and not any(values.get(a) or cls.model_fields[a].default for a in addresses):
                values[name] = os.environ[variable]

    def _is_azure(self) -> bool:
        return True

    def _deployment(self) -> str | None:
        return getattr(self, "deployment_name", None) or super()._deployment()

    def _azure_address(self, address: str | None) -> str | None:
        if endpoint := self.azure_endpoint or (not self.openai_api_base and sdk_global("azure_endpoint")):
            return endpoint.rstrip("/") + "/openai"
        if not (self.openai_api_base or sdk_global("api_base")):
            return None  # OPENAI_BASE_URL names some other server, which must not get Azure's key.
        return super()._azure_address(address) if self.validate_base_url else address

    def _through_azure(self, connection: SdkConnection) -> SdkConnection:
        connection = super()._through_azure(connection)
        return replace(
            connection,
            azure_token=reveal_secret(self.azure_ad_token) or connection.azure_token,
            azure_token_provider=self.azure_ad_token_provider,
            azure_async_token_provider=self.azure_ad_async_token_provider,
        )

    @property
    def lc_secrets(self) -> dict[str, str]:
        return {"openai_api_key": "OPENAI_API_KEY", "azure_ad_token": "AZURE_OPENAI_AD_TOKEN"}

    @property
    def lc_attributes(self) -> dict[str, Any]:
        return {"openai_api_type": self.openai_api_type, "openai_api_version": self.openai_api_version}
