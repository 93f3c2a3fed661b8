"""The counts that many sentences quote."""

from perce.text import plural


def steps(count: int) -> str:
    return plural("{count} step", "{count} steps", count)


def epochs(count: int) -> str:
    return plural("{count} epoch", "{count} epochs", count)


def errors(count: int) -> str:
    return plural("{count} error", "{count} errors", count)


def rows(count: int) -> str:
    return plural("{count} row", "{count} rows", count)
