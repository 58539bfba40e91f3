"""Loading every file in a folder."""

from __future__ import annotations

import logging
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from langchain_compat._seam import BaseLoader, Document, map_in_threads, overrides, require
from langchain_compat.document_loaders.splitting import SplittingLoader

logger = logging.getLogger(__name__)


class DirectoryLoader(SplittingLoader):
    """Loads the files that match `glob`, in the order of their names, each with a `loader_cls` of its own.

    The default loader is `UnstructuredFileLoader`, from langchain-community. `TextLoader` needs no other package.
    """

    def __init__(
        self,
        path: str,
        glob: str | Sequence[str] = "**/[!.]*",
        silent_errors: bool = False,
        load_hidden: bool = False,
        loader_cls: Callable[..., Any] | None = None,
        loader_kwargs: dict[str, Any] | None = None,
        recursive: bool = False,
        show_progress: bool = False,
        use_multithreading: bool = False,
        max_concurrency: int = 4,
        *,
        exclude: str | Sequence[str] = (),
        sample_size: int = 0,
        randomize_sample: bool = False,
        sample_seed: int | None = None,
    ) -> None:
        self.path = path
        self.glob = glob
        self.silent_errors = silent_errors
        self.load_hidden = load_hidden
        self.loader_cls = loader_cls
        self.loader_kwargs = loader_kwargs or {}
        self.recursive = recursive
        self.show_progress = show_progress
        self.use_multithreading = use_multithreading
        self.max_concurrency = max_concurrency
        self.exclude = (exclude,) if isinstance(exclude, str) else exclude
        self.sample_size = sample_size
        self.randomize_sample = randomize_sample
        self.sample_seed = sample_seed

    def lazy_load(self) -> Iterator[Document]:
        root = Path(self.path)
        files = self._files_in(root)
        if files and self.loader_cls is None:
            self.loader_cls = _unstructured_loader()
        progress = self._progress_bar(len(files))

        def load(file: Path) -> list[Document]:
            documents: list[Document] = []
            self.load_file(file, root, documents, progress)
            return documents

        try:
            threads = self.use_multithreading
            for documents in map_in_threads(load, files, self.max_concurrency) if threads else map(load, files):
                yield from documents
        finally:
            if progress is not None:
                progress.close()

    def load_file(self, item: Path, path: Path, docs: list[Document], pbar: Any = None) -> None:
        """Add the documents of one file to `docs`."""
        loader_cls = self.loader_cls or _unstructured_loader()
        try:
            docs.extend(_documents_of(loader_cls(str(item), **self.loader_kwargs)))
        except Exception as error:
            if not self.silent_errors:
                logger.error("Error loading file %s", item)
                raise
            logger.warning("Error loading file %s: %s", item, error)
        finally:
            if pbar is not None:
                pbar.update(1)

    def _files_in(self, root: Path) -> list[Path]:
        if not root.exists():
            raise FileNotFoundError(f"Directory not found: '{self.path}'")
        if not root.is_dir():
            raise ValueError(f"Expected directory, got file: '{self.path}'")
        search = root.rglob if self.recursive else root.glob
        patterns = [self.glob] if isinstance(self.glob, str) else self.glob
        files = [
            file
            for file in dict.fromkeys(file for pattern in patterns for file in sorted(search(pattern)))
            if file.is_file()
            and not any(map(file.match, self.exclude))
            and (self.load_hidden or not any(part.startswith(".") for part in file.relative_to(root).parts))
        ]
        if self.sample_size <= 0:
            return files
        if self.randomize_sample:
            random.Random(self.sample_seed).shuffle(files)
        return files[: self.sample_size]

    def _progress_bar(self, total: int) -> Any:
        try:
            return require("tqdm", "show_progress").tqdm(total=total) if self.show_progress else None
        except ImportError as error:
            if not self.silent_errors:
                raise
            logger.warning("%s", error)
            return None


def _documents_of(loader: Any) -> Iterable[Document]:
    # Before 0.1 it was `load` that ran, so that is what subclasses of the time overrode.
    lazy = isinstance(loader, BaseLoader) and not overrides(loader, BaseLoader, "load")
    documents: Iterable[Document] = loader.lazy_load() if lazy else loader.load()
    return documents


def _unstructured_loader() -> Callable[..., Any]:
    needed_by = "DirectoryLoader, unless it is given a loader such as loader_cls=TextLoader,"
    require("unstructured", needed_by)
    loaders = require("langchain_community.document_loaders", needed_by, "langchain-community")
    loader: Callable[..., Any] = loaders.UnstructuredFileLoader
    return loader
