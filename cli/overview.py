"""What `cardlog --help` prints: the four jobs first, and then the other commands by name."""

from typing import Any

from typer.core import TyperGroup

JOBS = {
    "Replay": ("replay", "show", "log"),
    "Audit": ("audit", "rank"),
    "Share": ("export", "import"),
    "Step through": ("play", "serve"),
}
OTHERS = {
    "Start": ("demo", "examples", "rules"),
    "Play": ("new", "move", "moves", "undo", "redo", "resign"),
    "Branch": ("branch", "switch", "tree", "diff", "graft", "note"),
    "Learn": ("hint", "review", "practice", "solve", "analyze", "survey"),
    "Keep": ("list", "stats", "whoami", "rename", "hide", "unhide", "backup", "reindex"),
}
_NAME_WIDTH = 6


class Overview(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(n.ljust(_NAME_WIDTH), self._first_sentence(n)) for n in names])
        with formatter.section("More (`cardlog COMMAND --help` explains each)"):
            formatter.write_dl([(group, ", ".join(names)) for group, names in OTHERS.items()])
        with formatter.section("Options"):
            formatter.write_dl([option.get_help_record(ctx) for option in self.get_params(ctx)])

    def _first_sentence(self, name: str) -> str:
        return f"{(self.commands[name].help or '').partition('.')[0]}."
