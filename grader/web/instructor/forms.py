"""Reads the instructors' forms. The templates write the fields themselves."""

from datetime import datetime
from functools import cache
from typing import Any, Self
from zoneinfo import ZoneInfo, available_timezones

import msgspec
from django import forms
from django.http import QueryDict
from msgspec import structs

from grader.course.record import Record
from grader.course.rules import revised
from grader.errors import GraderError
from grader.exercise.schema import Part, Points, Tolerance
from grader.web.homework.models import Release, Terms, Work

MOST_ATTEMPTS = 100
YEARS = range(2000, 2200)


@cache
def zones() -> list[str]:
    return sorted({"UTC", *available_timezones()} - {"localtime", "Factory"})


def _as_typed(time: datetime | None, zone: str) -> str:
    return f"{time.astimezone(ZoneInfo(zone)):%Y-%m-%dT%H:%M}" if time else ""


class _Dated(forms.Form):
    def in_zone(self, name: str, zone: str) -> None:
        """Replace a field's text by the time that it means on that zone's clocks."""
        text = self.cleaned_data.get(name)
        try:
            time = datetime.fromisoformat(text) if text else None
            if time and time.year not in YEARS:
                raise ValueError
        except ValueError:
            self.add_error(name, "Give a date and a time, such as 2030-10-31 17:00.")
            return
        if time and not time.tzinfo:
            time = time.replace(tzinfo=ZoneInfo(zone))
            if time.utcoffset() != time.replace(fold=1).utcoffset():
                self.add_error(name, "The clocks change at that time. Choose an hour earlier or later.")
                return
        self.cleaned_data[name] = time


class TermsForm(_Dated):
    title = forms.CharField(max_length=200, required=False)
    attempts = forms.IntegerField(min_value=1, max_value=MOST_ATTEMPTS)
    opens = forms.CharField(required=False)
    due = forms.CharField(required=False)
    zone = forms.ChoiceField(choices=lambda: [(zone, zone) for zone in zones()])
    shows_score = forms.BooleanField(required=False)
    release = forms.ChoiceField(choices=Release.choices)

    @classmethod
    def showing(cls, terms: Terms) -> Self:
        dates = {"opens": _as_typed(terms.opens, terms.zone), "due": _as_typed(terms.due, terms.zone)}
        return cls(initial={name: getattr(terms, name) for name in cls.base_fields} | dates)

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        for name in ("opens", "due"):
            self.in_zone(name, values.get("zone", "UTC"))
        if values.get("opens") and values.get("due") and values["due"] <= values["opens"]:
            self.add_error("due", "The due date must come after the opening date.")
        return values


class ExtensionForm(_Dated):
    extension = forms.CharField(required=False)
    extra_attempts = forms.IntegerField(min_value=0, max_value=MOST_ATTEMPTS)

    def __init__(self, work: Work, data: QueryDict | None = None) -> None:
        self._zone = work.assignment.zone
        initial = {"extension": _as_typed(work.extension, self._zone), "extra_attempts": work.extra_attempts}
        super().__init__(data, initial=initial)

    def clean(self) -> dict[str, Any]:
        self.in_zone("extension", self._zone)
        return self.cleaned_data


def number_in(text: str, what: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise GraderError(f"{what}: give a number, such as 0.5.") from None


def rule_fields(record: Record) -> dict[str, str]:
    """The regrade form as it stands before any change."""
    fields: dict[str, str] = {}
    for exercise in record.exercises:
        for part in exercise.parts:
            key, tolerance = f"{exercise.name}.{part.id}", part.tolerance or Tolerance()
            distance = "" if tolerance.absolute is None else f"{tolerance.absolute:.12g}"
            fields |= {
                f"points.{key}": f"{record.dropped.get(key, part.points):.12g}",
                f"tolerance.{key}": distance
                if tolerance.relative is None
                else f"{100 * tolerance.relative:.12g}%",
                f"drop.{key}": "on" * (key in record.dropped),
            }
    return fields


def revision(given: QueryDict, record: Record) -> Record:
    """The record under the rules in the regrade form. A field that was left alone changes nothing."""
    standing = rule_fields(record)

    def edited(key: str, part: Part) -> Part:
        points, tolerance = (
            given.get(name, standing[name]).strip() for name in (f"points.{key}", f"tolerance.{key}")
        )
        part = structs.replace(part, points=record.dropped.get(key, part.points))
        try:
            if points != standing[f"points.{key}"]:
                part = structs.replace(part, points=msgspec.convert(number_in(points, key), Points))
            if tolerance != standing[f"tolerance.{key}"]:
                part = structs.replace(part, tolerance=_tolerance(tolerance, key))
        except msgspec.ValidationError as error:
            raise GraderError(f"{key}: that number is out of range. {error}.") from None
        return part

    exercises = [
        structs.replace(each, parts=tuple(edited(f"{each.name}.{part.id}", part) for part in each.parts))
        for each in record.exercises
    ]
    drop = {f"{exercise}.{part}" for exercise, part in record.parts if given.get(f"drop.{exercise}.{part}")}
    return revised(record, exercises, drop, set(record.dropped) - drop)


def _tolerance(text: str, key: str) -> Tolerance | None:
    if not text:
        return None
    size = number_in(text.removesuffix("%"), key)
    if size == float("inf"):
        raise GraderError(f"{key}: give a finite tolerance.")
    return msgspec.convert({"relative": size / 100} if text.endswith("%") else {"absolute": size}, Tolerance)
