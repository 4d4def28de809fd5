"""Checks on the values of settings. They import nothing heavy, as saved models hold settings too."""

from collections.abc import Collection

from rhetoric.errors import UserError


def require(holds: bool, setting: str, value: object, rule: str) -> None:
    if not holds:
        raise UserError(f"setting {setting}={value} is not possible; it must be {rule}")


def require_one_of(setting: str, value: object, choices: Collection[str]) -> None:
    require(value in choices, setting, value, f"one of {', '.join(choices)}")


def require_counts(group: str, settings: object, *names: str, most: int = 10**9) -> None:
    for name in names:
        value = getattr(settings, name)
        require(value is None or 1 <= value <= most, group + name, value, f"between 1 and {most:,}")


def require_positive(group: str, settings: object, *names: str) -> None:
    for name in names:
        require(0 < (value := getattr(settings, name)) < float("inf"), group + name, value, "above zero")
