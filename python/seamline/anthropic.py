"""A backend for Anthropic's memory tool, behind Seamline's write gate."""

import asyncio
import json
from pathlib import PurePosixPath
from typing import Any

from anthropic.lib.tools import (
    BetaAbstractMemoryTool,
    BetaAsyncBuiltinFunctionTool,
    BetaFunctionToolResultType,
    ToolError,
)
from anthropic.types.beta import (
    BetaCacheControlEphemeralParam,
    BetaMemoryTool20250818CreateCommand,
    BetaMemoryTool20250818DeleteCommand,
    BetaMemoryTool20250818InsertCommand,
    BetaMemoryTool20250818Param,
    BetaMemoryTool20250818RenameCommand,
    BetaMemoryTool20250818StrReplaceCommand,
    BetaMemoryTool20250818ViewCommand,
)

from . import Error, Memories, Memory, NotApplied, Outcome

__all__ = ["AsyncMemoryTool", "MemoryTool"]

_ROOT = PurePosixPath("/memories")
_REASON = "asked for through the memory tool"
# A memory can't be blank, so such a file is stored as an object with this one key.
_BLANK = "blank_file"


class MemoryTool(BetaAbstractMemoryTool):
    """Keeps each file as a memory whose key is its path below /memories.

    A change that waits or is blocked is an error result, so the model doesn't take it for done.
    """

    def __init__(
        self,
        memories: Memories,
        namespace: str = "files",
        *,
        cache_control: BetaCacheControlEphemeralParam | None = None,
    ) -> None:
        super().__init__(cache_control=cache_control)
        self._memories = memories
        self._namespace = namespace

    def call(self, input: object) -> BetaFunctionToolResultType:
        try:
            return super().call(input)
        except Error as error:
            raise ToolError(str(error)) from error

    def view(self, command: BetaMemoryTool20250818ViewCommand) -> str:
        key = _key_of(command.path)
        if file := self._find(key):
            lines = _text_of(file).split("\n")
            first, last = command.view_range or (1, -1)
            shown = _numbered(lines, first, len(lines) if last == -1 else last)
            return f"Here's the content of {command.path} with line numbers:\n{shown}"
        files = self._files_at(key)
        if key and not files:
            raise _missing(command.path)
        return (
            f"Here're the files and directories up to 2 levels deep in {command.path}, "
            f"excluding hidden items:\n{_listing(key, files)}"
        )

    def create(self, command: BetaMemoryTool20250818CreateCommand) -> str:
        key = self._free_key(command.path)
        _require([self._write(key, command.file_text)])
        return f"File created successfully at: {command.path}"

    def str_replace(self, command: BetaMemoryTool20250818StrReplaceCommand) -> str:
        file, old, new = self._file(command.path), command.old_str, command.new_str or ""
        pieces = _text_of(file).split(old) if old else [""]
        if len(pieces) == 1:
            raise ToolError(f"No replacement was performed: `{old}` is not in {command.path}.")
        lines = [pieces[0].count("\n") + 1]
        for piece in pieces[1:-1]:
            lines.append(lines[-1] + (old + piece).count("\n"))
        if len(lines) > 1:
            raise ToolError(
                f"No replacement was performed: `{old}` is in lines "
                f"{', '.join(map(str, lines))}. Give a text that occurs once."
            )
        text = new.join(pieces)
        _require([self._memories.change(file.id, _value_of(text), _REASON)])
        snippet = _numbered(text.split("\n"), lines[0] - 2, lines[0] + new.count("\n") + 2)
        return f"The memory file has been edited.\n{snippet}"

    def insert(self, command: BetaMemoryTool20250818InsertCommand) -> str:
        file = self._file(command.path)
        text = _text_of(file)
        lines = text.removesuffix("\n").split("\n") if text else []
        if not 0 <= command.insert_line <= len(lines):
            raise ToolError(f"`insert_line` must be from 0 to {len(lines)}.")
        lines.insert(command.insert_line, command.insert_text.removesuffix("\n"))
        _require([self._memories.change(file.id, _value_of("\n".join(lines) + "\n"), _REASON)])
        return f"The file {command.path} has been edited."

    def delete(self, command: BetaMemoryTool20250818DeleteCommand) -> str:
        files = self._existing(command.path)
        _require([self._memories.forget(file.id, _REASON) for file in files])
        return f"Successfully deleted {command.path}"

    def rename(self, command: BetaMemoryTool20250818RenameCommand) -> str:
        files, target = self._existing(command.old_path), self._free_key(command.new_path)
        depth = len(_key_of(command.old_path).split("/"))
        outcomes = []
        for file in files:
            key = "/".join([target, *file.key.split("/")[depth:]])
            # The old file goes only once the new one stands.
            copy = self._write(key, _text_of(file), copy_of=file.id)
            outcomes.append(self._memories.forget(file.id, f"renamed to {key}") if copy else copy)
        _require(outcomes, f"{command.old_path} stays for now, beside what was copied")
        return f"Successfully renamed {command.old_path} to {command.new_path}"

    def _write(self, key: str, text: str, copy_of: str = "") -> Outcome:
        return self._memories.remember(
            _value_of(text), key=key, namespace=self._namespace, reason=_REASON, copy_of=copy_of
        )

    def _find(self, key: str) -> Memory | None:
        return self._memories.find(key, self._namespace) if key else None

    def _file(self, path: str) -> Memory:
        if file := self._find(_key_of(path)):
            return file
        raise _missing(path)

    def _files_at(self, key: str) -> list[Memory]:
        """The file with that key, or those in that directory."""
        if file := self._find(key):
            return [file]
        start = f"{key}/".casefold() if key else ""
        files = self._memories.list(self._namespace)
        return [file for file in files if file.key and file.key.casefold().startswith(start)]

    def _existing(self, path: str) -> list[Memory]:
        key = _key_of(path)
        if not key:
            raise ToolError(f"{_ROOT} itself can't be deleted or renamed.")
        if files := self._files_at(key):
            return files
        raise _missing(path)

    def _free_key(self, path: str) -> str:
        key = _key_of(path)
        if not key or self._files_at(key):
            raise ToolError(f"File {path} already exists")
        for parent in PurePosixPath(key).parents[:-1]:
            if self._find(str(parent)):
                raise ToolError(f"{_ROOT / parent} is a file, not a directory.")
        return key


class AsyncMemoryTool(BetaAsyncBuiltinFunctionTool):
    """`MemoryTool` for the tool runner of `AsyncAnthropic`."""

    def __init__(
        self,
        memories: Memories,
        namespace: str = "files",
        *,
        cache_control: BetaCacheControlEphemeralParam | None = None,
    ) -> None:
        self._tool = MemoryTool(memories, namespace, cache_control=cache_control)

    def to_dict(self) -> BetaMemoryTool20250818Param:
        return self._tool.to_dict()

    async def call(self, input: object) -> BetaFunctionToolResultType:
        return await asyncio.to_thread(self._tool.call, input)


def _key_of(path: str) -> str:
    """Empty for the root."""
    parts = PurePosixPath(path or "").parts
    if parts[:2] != _ROOT.parts or ".." in parts:
        raise ToolError(f"The path {path} must be {_ROOT} or lie below it.")
    return "/".join(parts[2:])


def _missing(path: str) -> ToolError:
    return ToolError(f"The path {path} does not exist. Please provide a valid path.")


def _require(outcomes: list[Outcome], state: str = "Not done") -> None:
    if refused := [outcome for outcome in outcomes if not outcome]:
        raise ToolError(f"{state}: {NotApplied(refused)}")


def _value_of(text: str) -> object:
    return text if text.strip() else {_BLANK: text}


def _text_of(file: Memory) -> str:
    value: Any = file.value
    if isinstance(value, dict) and list(value) == [_BLANK]:
        value = value[_BLANK]
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _numbered(lines: list[str], first: int, last: int) -> str:
    first = max(first, 1)
    shown = enumerate(lines[first - 1 : max(last, 0)], first)
    return "\n".join(f"{number:>6}\t{line}" for number, line in shown)


def _listing(key: str, files: list[Memory]) -> str:
    """Two levels, in which a directory's size is that of all its files."""
    top = _ROOT / key
    sizes = {str(top): 0}
    for file in files:
        size = len(_text_of(file).encode())
        sizes[str(top)] += size
        parts = file.key.split("/")[len(top.parts) - len(_ROOT.parts) :]
        for depth, part in enumerate(parts[:2], 1):
            if part.startswith("."):
                break
            name = str(top.joinpath(*parts[:depth])) + ("/" if depth < len(parts) else "")
            sizes[name] = sizes.get(name, 0) + size
    return "\n".join(f"{_size(size)}\t{name}" for name, size in sorted(sizes.items()))


def _size(count: int) -> str:
    return f"{count}B" if count < 1024 else f"{round(count / 1024, 1):g}K"
