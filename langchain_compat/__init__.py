"""The legacy LangChain API: write `langchain_compat` where you wrote `langchain`."""

from langchain_compat.hook.finders import CompatFinder as _CompatFinder
from langchain_compat.hook.installer import install as install


def load_ipython_extension(shell: object) -> None:
    """`%load_ext langchain_compat` calls this."""
    install()


_CompatFinder(__name__).activate()
