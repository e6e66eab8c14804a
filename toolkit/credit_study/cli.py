"""The commands. Their imports are lazy, so that none waits for another's libraries."""

import re
import signal
import sys
from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from credit_study.study.messages import StudyError, notice
lazy from credit_study.intake.scaffold import Answers, new_study
lazy from credit_study.operate import commands
lazy from credit_study.operate.loading import load
lazy from credit_study.report import build
lazy from credit_study.report.pages import add_pages, page_paths
lazy from credit_study.report.words import say
lazy from credit_study.report.words.entries import copy_words, report_unused_entries
lazy from credit_study.study.config import Data

app = typer.Typer(
    help="From a loan book to a narrated, priced and audited credit-risk study.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print the values of a private file
)

# Short of memory, a thread or a library fails with an error of another kind.
NO_MEMORY = "start new thread|launch worker thread|map segment|allocate memory"

Folder = Annotated[Path, Argument(metavar="DIR", help="The study's folder.")]
StudyFolder = Annotated[Path, Option("--study", metavar="DIR", help="The study's folder.")]
ModelFile = Annotated[Path | None, Option(help="An exported model, in place of a study.")]
Month = Annotated[Path, Argument(metavar="FILE", help="The month's clients.")]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON, and nothing else.")]
Many = list[str] | None
LAYOUT = {
    "encoding": Annotated[str | None, Option(help="If the file is not UTF-8, such as cp1252.")],
    "decimal": Annotated[Literal[".", ","] | None, Option(help="The decimal mark, if unclear.")],
    "date_format": Annotated[str | None, Option(help="Where it is unclear, such as %d/%m/%Y.")],
    "sheet": Annotated[str | None, Option(help="The workbook's sheet, where it is unclear.")],
    "gaps": Annotated[Many, Option("--gap", help="A value for 'unknown'. May repeat.")],
}


def reading_command(command: Callable[..., None]) -> Callable[..., None]:
    """A command whose `**layout` takes the options for what a file cannot say about itself."""
    *options, _ = signature(command).parameters.values()
    for name, kind in LAYOUT.items():
        options.append(Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind))
    command.__signature__ = Signature(options)  # type: ignore[attr-defined]
    return app.command()(command)


def _given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


@reading_command
def new(
    folder: Folder,
    data: Annotated[Path, Option(help="A CSV, TSV, Excel or Parquet file.")],
    target: Annotated[str, Option(help="The column that holds the outcome.")],
    bad: Annotated[list[str], Option(help="An outcome that is bad. May repeat.")],
    good: Annotated[Many, Option(help="An outcome that is good. May repeat.")] = None,
    open: Annotated[Many, Option(help="An outcome that is still open. May repeat.")] = None,
    inputs: Annotated[Many, Option(help="The inputs, such as 'income,late_*'. May repeat.")] = None,
    all_inputs: Annotated[bool, Option("--all-inputs", help="All that are not held back.")] = False,
    miss: Annotated[float | None, Option(help="What a miss costs, in false alarms.")] = None,
    rule: Annotated[str | None, Option(help="Today's rule, such as 'score < 600'.")] = None,
    benchmark: Annotated[str | None, Option(help="The score or grade in use today.")] = None,
    date: Annotated[str | None, Option(help="The decision's date: split in time order.")] = None,
    id: Annotated[str | None, Option(help="The column that names a row.")] = None,
    client: Annotated[str | None, Option(help="The column that names a row's client.")] = None,
    sensitive: Annotated[Many, Option(help="Columns for the audit only. May repeat.")] = None,
    known: Annotated[Many, Option(help="Held-back columns to allow. May repeat.")] = None,
    leave_out: Annotated[Many, Option(help="Columns that are no inputs. May repeat.")] = None,
    **layout: Any,
) -> None:
    """Start a study on your own file. `quarto render DIR` then builds it."""
    if miss is not None and not 0 < miss < float("inf"):
        raise StudyError(f"--miss must be a number above zero, not {miss:g}.")
    if inputs and all_inputs:
        raise StudyError("Give --inputs or --all-inputs, and not both.")
    for path in [folder] if folder.is_file() else [folder / "study.yml", *page_paths(folder)]:
        if path.exists():
            raise StudyError(f"{path} already exists, so nothing was changed. Choose a new folder.")
    keys = _given(good=good, open=open and list(filter(None, open)), **layout)
    book = Data(path=data, target=target, bad=bad, date=date, id=id, client=client, **keys)
    named = _given(inputs=inputs, sensitive=sensitive, known=known, leave_out=leave_out)
    columns = new_study(folder, Answers(book, all_inputs, miss, rule, benchmark, **named))
    add_pages(folder)
    width = min(40, max(map(len, columns)))
    for name, (role, why, _) in columns.items():
        print(f"{name:<{width}}  {role.replace('_', ' '):<8}  {why}")
    notice(f"\nCheck these roles in {folder / 'study.yml'}, then run: quarto render {folder}")


@app.command()
def analyse(folder: Folder = Path(), as_json: AsJson = False) -> None:
    """Run the study without Quarto, and print its summary."""
    study = load(folder)
    if as_json:
        sys.stdout.buffer.write(study.results.to_json().encode())
        return
    report_unused_entries(folder)
    print(say(study, "summary.terminal"))


@app.command()
def pages(folder: Folder = Path()) -> None:
    """Add the pages that a study lacks."""
    if not (folder / "study.yml").is_file():
        raise StudyError(f"{folder} has no study.yml. Name the study's folder.")
    notice("\n".join(f"{name}: added" for name in add_pages(folder)) or "No page is missing.")


@app.command()
def words(folder: Folder = Path()) -> None:
    """Copy the report's sentences and captions into DIR/words, to be reworded there."""
    notice(f"The words are in {copy_words(folder)}. Edit any, and delete those that you keep.")


@app.command()
def export(
    out: Annotated[Path, Option(help="The model to write: .json or .sql.")],
    study: StudyFolder = Path(),
    dialect: Annotated[str | None, Option(help="For .sql, such as postgres or bigquery.")] = None,
) -> None:
    """Write the tested model as one file that needs no study."""
    commands.export(study, out, dialect)


@reading_command
def score(
    file: Month,
    out: Annotated[Path, Option(help="The list to write: .csv, .xlsx or .parquet.")],
    study: StudyFolder = Path(),
    model: ModelFile = None,
    top: Annotated[int | None, Option(help="Act on so many, whatever the threshold.")] = None,
    everybody: Annotated[bool, Option("--all", help="List everybody, with a decision.")] = False,
    **layout: Any,
) -> None:
    """Write the action list: who to act on, in order, with reasons."""
    commands.score(file, out, model or study, layout, top=top, everybody=everybody)


@reading_command
def monitor(
    file: Month,
    out: Annotated[Path, Option(help="The page to write: .html.")],
    study: StudyFolder = Path(),
    model: ModelFile = None,
    as_json: AsJson = False,
    **layout: Any,
) -> None:
    """Compare a month with the study: carry on, look, or refit."""
    commands.monitor(file, out, model or study, layout, as_json=as_json)


@app.command(hidden=True)
def hook(when: Literal["before", "after"]) -> None:
    """Run by Quarto, through a project's _build.py."""
    if when == "before":
        build.before_render()
    else:
        build.after_render()


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwind, to remove temporary files
    try:
        app()
    except StudyError as error:
        sys.exit(f"Error: {error}")
    except (OSError, MemoryError, RuntimeError, ImportError) as error:
        if isinstance(error, MemoryError) or re.search(NO_MEMORY, str(error)):
            sys.exit("Error: there is not enough memory. Allow more, or use fewer rows or columns.")
        if isinstance(error, OSError):
            sys.exit(f"Error: {error}. Check the path, its permissions and the free space.")
        raise
