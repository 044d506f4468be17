"""The progress bar of builds and downloads."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """On standard error. Where that is no terminal, each step is named once."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("starting", total=1)

        def advance(step: str, fraction: float) -> None:
            if not console.is_terminal and step != bar.tasks[0].description:
                print(f"  {step}…", file=sys.stderr)
            bar.update(task, description=step, completed=min(fraction, 0.999))

        yield advance
