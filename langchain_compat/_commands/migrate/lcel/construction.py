"""A call that makes a chain or a memory, as a rewrite sees it: its arguments, and ways to write code around it."""

from __future__ import annotations

import ast
import contextlib
import copy
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from langchain_compat._commands.export.code import Code, laid_out, literal
from langchain_compat._commands.migrate.lcel.callers import Caller, is_pure
from langchain_compat._commands.migrate.lcel.editing import Draft, StaysError
from langchain_compat._commands.migrate.usage import keywords_of, last_word

if TYPE_CHECKING:
    from langchain_compat._commands.migrate.lcel.rewrites.memory import Memory
    from langchain_compat._commands.migrate.lcel.rewriting import Rewriting

Part = TypeVar("Part")
_WITH_DEFAULTS = ("prompt", "_llm", "output_parser", "get_chat_history", "llm_kwargs")
MODULES = {
    name: module
    for module, names in {
        "ast": "ast",
        "collections": "deque",
        "collections.abc": "Callable",
        "contextlib": "contextmanager nullcontext suppress",
        "inspect": "signature",
        "itertools": "accumulate",
        "json": "json",
        "math": "math",
        "operator": "itemgetter operator",
        "re": "re",
        "time": "monotonic",
        "types": "SimpleNamespace",
        "langchain.agents": "create_agent",
        "langchain.agents.middleware": "ModelCallLimitMiddleware",
        "langchain_community.agent_toolkits": "SQLDatabaseToolkit",
        "langchain_community.agent_toolkits.sql.prompt": "SQL_FUNCTIONS_SUFFIX SQL_PREFIX SQL_SUFFIX",
        "langchain_core.agents": "AgentAction AgentFinish",
        "langchain_core.chat_history": "BaseChatMessageHistory",
        "langchain_core.documents": "Document",
        "langchain_core.language_models": "BaseChatModel",
        "langchain_core.messages": "AIMessage BaseMessage FunctionMessage HumanMessage SystemMessage ToolMessage"
        " get_buffer_string trim_messages",
        "langchain_core.output_parsers": "StrOutputParser",
        "langchain_core.output_parsers.openai_functions": "JsonOutputFunctionsParser PydanticOutputFunctionsParser",
        "langchain_core.output_parsers.openai_tools": "JsonOutputKeyToolsParser PydanticToolsParser",
        "langchain_core.prompts": "ChatPromptTemplate MessagesPlaceholder PromptTemplate format_document",
        "langchain_core.retrievers": "BaseRetriever",
        "langchain_core.runnables": "Runnable RunnableBranch RunnableLambda RunnablePassthrough",
        "langchain_core.tools": "StructuredTool render_text_description",
        "langchain_core.utils.function_calling": "convert_to_openai_function",
        "langchain_core.utils.json": "parse_and_check_json_markdown parse_json_markdown",
        "langchain_core.utils.json_schema": "dereference_refs",
        "langchain_core.vectorstores": "VectorStoreRetriever",
        "langchain_text_splitters": "RecursiveCharacterTextSplitter",
    }.items()
    for name in names.split()
}


class Construction:
    def __init__(self, rewriting: Rewriting, call: ast.Call, kind: str) -> None:
        self.rewriting, self.flow, self.call, self.kind = rewriting, rewriting.flow, call, kind
        self.draft = Draft(rewriting.editor)
        self.options: list[Options] = []
        self.parts: dict[ast.expr, list[Construction]] = {}
        """The arguments that are chains or memories themselves, and where those are made."""
        self.callers: list[Caller] = []
        self.is_only_called = False
        self.memory: tuple[str, Memory] | None = None
        """The name and the kind of the memory that its code uses."""
        self.pieces: dict[str, str | ast.expr] = {}
        """Its prompts and its retriever, by the attributes that led to each: a new name, or the user's expression."""
        self.settings: dict[str, ast.expr] = {}
        self.inner_settings: dict[str, ast.expr] = {}
        """What is assigned to its attributes, and to those of the chain inside it, until a rewrite takes that."""
        self.attributes: dict[str, str] = {}
        """What its function must have, for code that reads the old attributes from afar."""
        self._spelled: dict[ast.expr, str] = {}
        """How to reach the entries of a dict of options that is made elsewhere."""
        self.result: Any = None
        """What its rewrite gave, once that has run."""
        self.stays: StaysError | None = None

    @property
    def variable(self) -> str | None:
        """The variable that it is assigned to, if that is all that its statement does."""
        match self.flow.parents[self.call]:
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                return name
        return None

    def name(self, otherwise: str) -> str:
        """A word for it: that of the place where it is stored, if there is one."""
        match self.flow.parents[self.call]:
            case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
                return last_word(target).lstrip("_") or otherwise
            case ast.keyword(arg=str(name)) if name.endswith("_chain"):
                return name
        return otherwise

    def beside(self, call: ast.Call) -> Construction:
        """The same rewrite, at another call that it replaces too."""
        other = copy.copy(self)
        other.call = call
        return other

    def arguments(self, positional: str = "") -> Options:
        keywords = keywords_of(self.call)
        names = positional.split()
        if "**" in keywords or len(self.call.args) > len(names) or ast.Starred in map(type, self.call.args):
            raise StaysError(self.call, "its arguments are not plain to see; pass each by name")
        given = dict(zip(names, self.call.args, strict=False)) | {key: it.value for key, it in keywords.items()}
        settings, self.settings = self.settings, {}
        return Options(self, given | settings)

    def inner_options(self, given: dict[str, ast.expr]) -> Options:
        """Those of the chain inside it that combines the documents."""
        settings, self.inner_settings = self.inner_settings, {}
        return Options(self, given | settings)

    def quote(self, node: ast.expr, *, operand: bool = False) -> str:
        if node not in self._spelled:
            return self.rewriting.editor.quote(node, operand=operand)
        if not self._spelled[node]:
            raise StaysError(node, "its options are made elsewhere; write the dict into the call")
        return self._spelled[node]

    def spell(self, node: ast.expr, code: str) -> None:
        """Have an expression that is out of sight quoted as `code`. Of its parts, only a list's items can be."""
        self._spelled |= {part: "" for part in ast.walk(node) if isinstance(part, ast.expr)} | {node: code}
        for place, item in enumerate(node.elts if isinstance(node, ast.List) else ()):
            self.spell(item, f"{code}[{place}]")

    def imported(self, name: str, near: ast.AST | None = None) -> str:
        return self.draft.imported(near or self.call, MODULES[name], name)

    def helper(self, source: str, *needs: str, near: ast.AST | None = None) -> str:
        for name in needs:
            self.imported(name, near)
        return self.draft.helper(near or self.call, source)

    def bind(self, wish: str, code: Code) -> str:
        """Evaluate code where the chain was made, and give its value a name."""
        name = self.rewriting.editor.fresh(self.call, wish)
        self.draft.add_step(self.call, f"{name} = {laid_out(code, 0, len(name) + 3 + self.margin)}")
        self.draft.names.add(name)
        return name

    def become(self, pipe: Code, wish: str) -> None:
        """Put a pipe in place of the call. Inside a larger expression, it reads better with a name."""
        if not isinstance(self.flow.parents[self.call], ast.stmt):
            with contextlib.suppress(StaysError):
                pipe = self.bind(self.name(wish), pipe)
        self.draft.replace(self.call, pipe)

    def keep(self, node: ast.expr, wish: str) -> str:
        """A name that has an argument's present value for good. A function would see later assignments."""
        if node in self._spelled:
            return self.bind(wish, self.quote(node))
        if isinstance(node, ast.Constant):
            return self.quote(node)
        if isinstance(node, ast.Name) and not self.flow.variables(node).may_change(node):
            self.draft.names.add(node.id)
            return node.id
        # A chain that is made in this very call has just been given a name.
        inside = (it for it in self.parts.get(node, ()) if it.call is node and "Memory" not in it.kind)
        if (name := next((it.draft.replacements.get(node, "") for it in inside), "")).isidentifier():
            self.draft.names.add(name)
            return name
        return self.bind(wish, self.quote(node))

    def part(self, node: ast.expr, kind: type[Part], agree: Callable[[Part], object] = lambda part: part) -> Part:
        """What an argument that is itself a chain or a memory has become."""
        made = self.parts[node] = self.rewriting.makers(node)
        results = [self.rewriting.result_of(it) for it in made]
        if not all(isinstance(it, kind) and agree(it) == agree(results[0]) for it in results):
            raise StaysError(
                node, f"`{last_word(node) or 'this'}` is not always one kind of thing that can be used here"
            )
        return results[0]  # type: ignore[no-any-return]

    @property
    def margin(self) -> int:
        return self.draft.statement_of(self.call).col_offset


class Options:
    """Named arguments, or the entries of a dict of them. Any that the rewrite does not take leaves the chain alone."""

    def __init__(self, made: Construction, given: dict[str, ast.expr]) -> None:
        if "verbose" in given and is_pure(given["verbose"]) and made.rewriting.hazards.is_silenced(made.call):
            given = {key: it for key, it in given.items() if key != "verbose"}
        self._made, self.given = made, given
        self.left = {key: it for key, it in given.items() if not (is_pure(it) and made.flow.constant(it) is None)}
        made.options.append(self)

    def get(self, name: str) -> ast.expr | None:
        node = self.left.pop(name, None)
        if node and name.endswith(_WITH_DEFAULTS) and self._made.flow.may_be_none(node):
            raise StaysError(node, f"{name}= may be None, which chose the default")
        return node

    def need(self, name: str) -> ast.expr:
        if name not in self.left:
            raise StaysError(self._made.call, f"it is given no {name}=")
        return self.left.pop(name)

    def pass_over(self, *names: str) -> None:
        """Drop arguments that changed nothing, unless computing one may do something."""
        for name in names:
            if name in self.left and is_pure(node := self.left[name]):
                del self.left[name]
                with contextlib.suppress(StaysError):  # A chain or a memory that was given in vain may change too.
                    self._made.parts[node] = self._made.rewriting.makers(node)
                if isinstance(value := self._made.flow.origins(node)[0], ast.expr) and is_pure(value):
                    self._drop_if_unused(node, value)

    def fixed(self, name: str, default: Any = None) -> Any:
        """The value of an argument that decides what code is written."""
        if (node := self.get(name)) is None:
            return default
        if (value := self._made.flow.constant(node)) is ...:
            raise StaysError(node, f"{name}= is only known at run time")
        return default if value is None else value

    def verbosity(self) -> bool | str:
        """`verbose`, or else the name that has its value at run time."""
        if (node := self.get("verbose")) is None:
            return False
        value = self._made.flow.constant(node)
        return self._made.keep(node, "is_verbose") if value is ... else bool(value)

    def items(self, name: str) -> list[ast.expr]:
        node, flow = self.need(name), self._made.flow
        display, *others = flow.origins(node)
        if not others and isinstance(display, ast.List | ast.Tuple) and ast.Starred not in map(type, display.elts):
            ends = flow.uses(display).ends
            is_changed = any(isinstance(flow.parents[it], ast.Attribute | ast.Subscript) for it in ends)
            is_literal = all(isinstance(it, ast.Constant) for it in display.elts) and not is_changed
            if node is display or is_literal or (ends == [node] and self._is_at_hand(node, display, display.elts)):
                if self._made.call in (flow.parents[node], flow.parents[flow.parents[node]]):
                    self._drop_if_unused(node, display)
                return display.elts
        raise StaysError(node, f"{name}= is not written out as a list")

    def words(self, name: str) -> list[str]:
        words = [self._made.flow.constant(it) for it in self.items(name)]
        if not all(isinstance(word, str) for word in words):
            raise StaysError(self._made.call, f"{name}= is only known at run time")
        return words

    def nested(self, name: str) -> Options:
        """The options in an argument such as `chain_type_kwargs`."""
        if (node := self.get(name)) is None:
            return self._made.inner_options({})
        made, flow = self._made, self._made.flow
        display, *others = flow.origins(node)
        if others or not isinstance(display, ast.Dict):
            raise StaysError(node, f"{name}= is not written out as a dict")
        writes, _, users = flow.contents(display)
        keys: list[Any] = [flow.constant(key) if key else ... for key, _ in writes]
        is_changed = len(writes) > len(display.keys) or any(flow.call_of(flow.parents[it]) for it in users)
        if is_changed or not all(isinstance(key, str) for key in keys):
            raise StaysError(node, f"{name}= is put together at run time; write the dict into the call")
        given = dict(zip(keys, display.values, strict=True))
        if not self._is_at_hand(node, display, display.values):
            if not isinstance(node, ast.Name | ast.Attribute):
                raise StaysError(node, f"{name}= is made elsewhere; write the dict into the call")
            for key, value in given.items():
                made.spell(value, f"{made.quote(node)}[{literal(key)}]")
        else:
            self._drop_if_unused(node, display)
        return made.inner_options(given)

    def _is_at_hand(self, node: ast.expr, display: ast.expr, values: list[ast.expr]) -> bool:
        """Whether the values of a dict or a list would be the same if they were written where it is used."""
        flow, variables = self._made.flow, self._made.flow.variables(node)
        if node is display:
            return True
        if flow.usage(display) is not flow.usage(node) or variables.scope(display) is not variables.scope(node):
            return False
        is_near = flow.usage(node).cell(display) is flow.usage(node).cell(node)
        return all(self._is_steady(it) and (is_near or isinstance(it, ast.Name)) for it in values)

    def _is_steady(self, node: ast.expr) -> bool:
        match node:
            case ast.Name():
                return not self._made.flow.variables(node).may_change(node)
            case ast.List(elts=items):
                return all(map(self._is_steady, items))
            case ast.Call() if last_word(node.func) in ("MessagesPlaceholder", "SystemMessage"):
                return all(map(self._is_steady, [*node.args, *(it.value for it in node.keywords)]))
        return isinstance(node, ast.Constant)

    def _drop_if_unused(self, node: ast.expr, value: Any) -> None:
        """Delete the assignment of a value whose only use is gone."""
        flow = self._made.flow
        match flow.parents.get(value):
            case ast.Assign(targets=[_]) as statement if len(flow.block_of(statement)) > 1:
                if flow.uses(value).trail == [value, node]:
                    self._made.draft.remove(statement)
