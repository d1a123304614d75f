"""Work in progress, on stderr if that is a terminal. It vanishes at the end."""

from collections.abc import Iterator, Mapping

from rich.console import Console, RenderableType
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from cyclescout.app.cli.views.leaders import leaders_table
from cyclescout.app.leaders import StageLeader, stage_leaders
from cyclescout.explorer.results import Row


class ProgressBars(Progress):
    """One bar a phase and, once an exploration has them, its stages' leaders."""

    def __init__(self) -> None:
        self._phases: dict[str, TaskID] = {}
        self._leaders: tuple[StageLeader, ...] = ()
        errors = Console(stderr=True, markup=False, highlight=False, emoji=False)
        super().__init__(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            console=errors,
            transient=True,
            redirect_stdout=False,
            disable=not errors.is_terminal,
        )

    def __call__(self, phase: str, done: int, total: int) -> None:
        if phase not in self._phases:
            self._phases[phase] = self.add_task(phase)
        self.update(self._phases[phase], completed=done, total=total)

    def show_leaders(self, rows: Mapping[str, Row]) -> None:
        self._leaders = stage_leaders(rows)

    def get_renderables(self) -> Iterator[RenderableType]:
        if not self._leaders:
            yield self.make_tasks_table(self.tasks)
            return
        # The screen has no room for a bar and a leader for each of a handshake's stages.
        yield self.make_tasks_table(task for task in self.tasks if task.remaining)
        yield leaders_table(self._leaders)
