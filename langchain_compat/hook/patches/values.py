"""What old releases accepted as values, for the classes of the real core. Each patch acts only where that refuses."""

from __future__ import annotations

from functools import wraps
from typing import Any

from pydantic import ValidationError

from langchain_compat import _seam


def convert_values(serializable: Any) -> None:
    """The real validators are already built, so no setting of ours reaches them."""
    own = serializable.__init__

    @wraps(own)
    def __init__(self: Any, /, *args: Any, **kwargs: Any) -> None:
        try:
            own(self, *args, **kwargs)
        except ValidationError as error:
            _seam.retry_converted(lambda values: own(self, *args, **values), kwargs, error)

    serializable.__init__ = __init__


class DroppedField:
    """Reads as the field did. The class itself has no such attribute, so a subclass is free to declare it."""

    def __init__(self, name: str, default: Any) -> None:
        self._name, self._default = name, default

    def __get__(self, instance: Any, owner: type) -> Any:
        if instance is None:
            raise AttributeError(self._name)
        return (instance.__pydantic_extra__ or {}).get(self._name, self._default)


def patch_message(message: Any) -> None:
    own = message.__init__

    @wraps(own)
    def __init__(self: Any, /, *args: Any, **kwargs: Any) -> None:
        own(self, *args, **kwargs)
        # `type` was an abstract property in 0.0.240, and pydantic takes a subclass's property for the default.
        if isinstance(declared := self.__dict__.get("type"), property):
            self.__dict__["type"] = declared.__get__(self)

    message.__init__, message.example = __init__, DroppedField("example", False)


def patch_action(action: Any) -> None:
    """0.0.240 had a plain dataclass here, so parsers pass lists and `None` too."""
    own = action.__init__

    @wraps(own)
    def __init__(self: Any, /, tool: str, tool_input: Any, log: str, **kwargs: Any) -> None:
        checked = tool_input is not None and not isinstance(tool_input, list | tuple)
        own(self, tool, tool_input if checked else "", log, **kwargs)
        if not checked:
            self.__dict__["tool_input"] = tool_input

    action.__init__ = __init__


def patch_finish(finish: Any) -> None:
    """This was a named tuple in 0.0.240."""
    finish.__getitem__ = lambda self, position: (self.return_values, self.log)[position]


def patch_chat_generation(generation: Any) -> None:
    """Its `text` is the message's `TextAccessor`, a kind of `str` that `yaml.safe_dump` and others refuse."""
    own = generation.__setattr__

    @wraps(own)
    def __setattr__(self: Any, name: str, value: Any) -> None:  # Every model that takes it in sets the text again.
        own(self, name, str(value) if name == "text" and isinstance(value, str) else value)

    generation.__setattr__ = __setattr__
