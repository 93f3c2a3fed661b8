"""The names in the built-in sets, in the visitor's language. A file's names stay as they are."""

from collections.abc import Iterable

from perce.data.dataset import Dataset
from perce.text import N_, translated

KNOWN = {
    *(N_("setosa"), N_("versicolor"), N_("virginica"), N_("malignant"), N_("benign")),
    *(N_("sepal length"), N_("sepal width"), N_("petal length"), N_("petal width")),
    *(N_("sepal length (cm)"), N_("sepal width (cm)")),
    *(N_("petal length (cm)"), N_("petal width (cm)")),
    *(N_("negative"), N_("positive"), N_("false"), N_("true"), N_("rest")),
}


def shown_names(table: Dataset, names: Iterable[str]) -> list[str]:
    ours = table.origin != "file"
    return [translated(name) if ours and name in KNOWN else name for name in names]
