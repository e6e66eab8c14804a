"""Give a study the template's pages, which its owner may then edit."""

import shutil
from pathlib import Path

TEMPLATE = Path(__file__).parents[1] / "template"


def _template() -> dict[str, Path]:
    """Each file of the template, by its name in a study."""
    files = [path for path in TEMPLATE.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    names = {path.relative_to(TEMPLATE).as_posix(): path for path in sorted(files)}
    names[".gitignore"] = names.pop("gitignore")  # packaging tools would obey a real one
    return names


def page_paths(folder: Path) -> list[Path]:
    """Where each file of the template goes."""
    return [folder / name for name in _template()]


def add_pages(folder: Path) -> list[str]:
    """Copy in each file of the template that `folder` lacks, and return their names.

    A chapter that was deleted, and removed from an existing _quarto.yml, stays deleted.
    """
    project_file = folder / "_quarto.yml"
    project = project_file if project_file.exists() else TEMPLATE / "_quarto.yml"
    project_text, added_names = project.read_text("utf-8", "replace"), []
    for name, source in _template().items():
        is_unlisted = name.startswith("chapters/") and name not in project_text
        if not (folder / name).exists() and not is_unlisted:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / name)
            added_names.append(name)
    return added_names
