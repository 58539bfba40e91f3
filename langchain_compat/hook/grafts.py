"""What the hook adds to packages that are really installed.

The old call styles and the habits of pydantic 1 go onto the real base classes themselves, because a subclass of ours
would give a third party's model nothing. A name that the real class has is left alone, unless it is listed here.
"""

from __future__ import annotations

from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from langchain_compat import _seam
from langchain_compat.hook import prompt_grafts


def after_import(module: ModuleType) -> None:
    """Graft onto a module of the real `langchain_core` that has just been executed."""
    name, graft = _GRAFTS.get(module.__name__, ("", None))
    target = vars(module).get(name)
    if graft is not None and target is not None and "__grafted__" not in vars(target):
        target.__grafted__ = True
        graft(target)


def _add_methods(target: type, mixin: type) -> None:
    for owner in mixin.__mro__[:-1]:
        for name, method in vars(owner).items():
            if isinstance(method, FunctionType) and not any(name in vars(base) for base in target.__mro__):
                setattr(target, name, method)


def _graft_habits(serializable: Any) -> None:
    plain, waiting = type(serializable), [serializable]
    while waiting:
        cls = waiting.pop()
        if type(cls) is plain:
            cls.__class__ = _seam.HabitsMeta
        waiting += cls.__subclasses__()
    for name in ("copy", "update_forward_refs", "__setstate__"):
        setattr(serializable, name, vars(_seam.CompatModel)[name])


def _graft_callback_keyword(target: Any) -> None:
    own = vars(target).get("__init__")

    def __init__(self: Any, /, *args: Any, **kwargs: Any) -> None:
        (own.__get__(self) if own else super(target, self).__init__)(*args, **_seam.rename_callback_manager(kwargs))

    target.__init__ = __init__


def _graft_tool(tool: type) -> None:
    _graft_callback_keyword(tool)
    _add_methods(tool, _seam.OldToolCalls)


def _graft_retriever(retriever: Any) -> None:
    _add_methods(retriever, _seam.OldRetrieverCalls)
    own = vars(retriever)["__init_subclass__"].__func__

    def __init_subclass__(cls: type, /, **kwargs: Any) -> None:
        _seam.adopt_old_overrides(cls)
        own(cls, **kwargs)

    retriever.__init_subclass__ = classmethod(__init_subclass__)


_GRAFTS: dict[str, tuple[str, Callable[[Any], None]]] = {
    "langchain_core.load.serializable": ("Serializable", _graft_habits),
    "langchain_core.language_models.base": ("BaseLanguageModel", _graft_callback_keyword),
    "langchain_core.language_models.llms": ("BaseLLM", lambda cls: _add_methods(cls, _seam.OldLLMCalls)),
    "langchain_core.language_models.chat_models": ("BaseChatModel", lambda cls: _add_methods(cls, _seam.OldChatCalls)),
    "langchain_core.tools.base": ("BaseTool", _graft_tool),
    "langchain_core.retrievers": ("BaseRetriever", _graft_retriever),
    "langchain_core.prompts.prompt": ("PromptTemplate", prompt_grafts.graft_text_prompt),
    "langchain_core.prompts.chat": ("ChatPromptTemplate", prompt_grafts.graft_chat_prompt),
    "langchain_core.output_parsers.pydantic": ("PydanticOutputParser", prompt_grafts.graft_pydantic_parser),
}
