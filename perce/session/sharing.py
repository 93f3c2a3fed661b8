"""Share's checkboxes for the data that the displayed run does not use."""

from perce.data.names import shown_names
from perce.experiment.sharing import Inclusions, count_unused_rows, get_unused_columns
from perce.session.session import Session
from perce.views.types import UnusedData


def set_inclusions(session: Session, column_indices: list[int], unused_rows: bool) -> None:
    """`column_indices` index the `columns` of `describe_unused_data`."""
    columns = get_unused_columns(session.experiment.points, session.experiment.task)
    checked_columns = frozenset(
        name for index, name in enumerate(columns) if index in column_indices
    )
    session.inclusions = Inclusions(checked_columns, unused_rows)


def describe_unused_data(session: Session) -> UnusedData | None:
    """Return None unless the user's table is displayed and has data that the run does not use."""
    experiment = session.experiment
    if session.page == "lessons" or experiment.data != "points" or not len(experiment.points):
        return None
    table, task = experiment.points, experiment.task
    columns = get_unused_columns(table, task)
    row_count = count_unused_rows(table, task)
    has_other_classes = not set(table.classes) <= set(task.classes)
    if not (columns or row_count or has_other_classes):
        return None
    return {
        "columns": shown_names(table, columns),
        "columnsChecked": [name in session.inclusions.columns for name in columns],
        "rowCount": row_count,
        "hasOtherClasses": has_other_classes,
        "rowsChecked": session.inclusions.unused_rows,
    }
