"""Stand-ins for names whose package is absent. As in old releases, the import succeeds and first use fails."""

from __future__ import annotations

from abc import ABCMeta
from typing import Any, NoReturn

from langchain_compat._seam import MissingPackageError


class Placeholder(ABCMeta):
    """The type of a stand-in. That is a class, so that annotations, `isinstance`, `except` and subclassing work."""

    __missing_package__: str
    __missing_reason__: str

    def _refuse(cls, *args: Any, **kwargs: Any) -> NoReturn:
        raise MissingPackageError(cls.__missing_reason__, name=cls.__missing_package__.replace("-", "_"))

    __call__ = __iter__ = __add__ = __radd__ = _refuse

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        # `FAISS.from_texts` may be patched, or `Strategy.COSINE` be a default, long before anything is called.
        return placeholder(cls.__module__, f"{cls.__name__}.{name}", cls.__missing_package__, cls.__missing_reason__)

    def __getitem__(cls, parameters: Any) -> Placeholder:
        return cls

    def __repr__(cls) -> str:
        return f"<{cls.__name__}, which needs {cls.__missing_package__}>"


class _ValuePlaceholder(Placeholder):
    """A stand-in for a constant, which must not pass for text in a prompt."""

    __str__ = __format__ = Placeholder._refuse


class _Missing:
    """Lets a stand-in be the type of a field, in pydantic 2 and 1."""

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> dict[str, Any]:
        return {"type": "is-instance", "cls": cls}

    @classmethod
    def __get_validators__(cls) -> tuple[()]:
        return ()


def placeholder(module: str, name: str, package: str, reason: str, *, is_value: bool = False) -> Placeholder:
    namespace = {"__module__": module, "__doc__": reason, "__missing_package__": package, "__missing_reason__": reason}
    bases = (_Missing, Exception) if name.endswith(("Error", "Exception")) else (_Missing,)
    return (_ValuePlaceholder if is_value else Placeholder)(name, bases, namespace)
